#include "sources/csv/header.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "base/text.h"
#include "table/cells/numbers.h"
#include "table/column_names.h"

namespace novikoff {
namespace {

std::optional<double> NumberIn(const std::string& cell) {
  const std::optional<double> plain = ParsePlainNumber(cell);
  return plain ? plain : ReadingsOf(cell).Under(DecimalMark::kPoint);
}

// One cell of the first row, against the cells below it.
struct CellEvidence {
  std::optional<double> number;
  bool over_numbers = false;
  bool recurs = false;
  // There are several values below and each occurs more than once, so a new one would be a
  // surprise. Known only for the last cell.
  bool over_repeats = false;
  bool out_of_range = false;
  bool names_a_label = false;
};

CellEvidence WeighCell(const std::string& cell, const std::vector<const Cells*>& below,
                       size_t column, bool is_last) {
  CellEvidence evidence = {NumberIn(cell)};
  std::map<std::string, size_t> counts;
  std::vector<double> numbers;
  size_t present = 0;
  for (const Cells* row : below) {
    const std::optional<double> number = NumberIn((*row)[column]);
    if (!number && IsMissingWord((*row)[column])) continue;
    ++present;
    if (!number || is_last) ++counts[number ? (*row)[column] : Fold((*row)[column])];
    if (number) numbers.push_back(*number);
  }
  evidence.over_numbers = 2 * numbers.size() > present;
  evidence.recurs = evidence.number ? std::ranges::contains(numbers, *evidence.number)
                                    : counts.contains(Fold(cell));
  evidence.over_repeats =
      counts.size() >= 2 && std::none_of(counts.begin(), counts.end(),
                                         [](const auto& entry) { return entry.second == 1; });
  // Above an "n", a "y" is a yes.
  evidence.names_a_label = NamesALabel(cell) && (cell.size() > 1 || !counts.contains("n"));
  if (evidence.number && !numbers.empty()) {
    const auto [least, most] = std::ranges::minmax(numbers);
    evidence.out_of_range =
        *evidence.number > 2 * most - least || *evidence.number < 2 * least - most;
  }
  return evidence;
}

struct RowEvidence {
  size_t words_over_numbers = 0;
  size_t lone_words = 0;
  size_t recurring_words = 0;
  size_t numbers_over_numbers = 0;
  bool names_a_label = false;
  // Its numbers go up by one, as the default names of a data frame do, or are far from their
  // columns'.
  bool counts_up = true;
  bool out_of_range = true;
  CellEvidence last;
};

RowEvidence WeighRow(const Cells& first, const std::vector<const Cells*>& below, size_t width) {
  RowEvidence row;
  std::optional<double> previous;
  while (width > 0 && IsMissingWord(first[width - 1])) --width;
  for (size_t j = 0; j < width; ++j) {
    if (IsMissingWord(first[j])) continue;
    const CellEvidence cell = row.last = WeighCell(first[j], below, j, j + 1 == width);
    if (cell.number) {
      row.numbers_over_numbers += static_cast<size_t>(cell.over_numbers);
      row.counts_up = row.counts_up && (!previous || *cell.number == *previous + 1);
      row.out_of_range =
          row.out_of_range && cell.out_of_range && *cell.number == std::floor(*cell.number);
      previous = cell.number;
    } else if (cell.recurs) {
      ++row.recurring_words;
    } else {
      ++(cell.over_numbers ? row.words_over_numbers : row.lone_words);
      row.names_a_label = row.names_a_label || cell.names_a_label;
    }
  }
  return row;
}

}  // namespace

bool IsNumber(const std::string& cell) { return NumberIn(cell).has_value(); }

HeaderGuess GuessHeader(const Split& split, size_t row) {
  const Cells& first = split.rows[row].cells;
  std::vector<const Cells*> below;
  for (size_t i = row + 1; i < split.rows.size(); ++i) {
    if (split.Fits(split.rows[i])) below.push_back(&split.rows[i].cells);
  }
  // A header that is repeated further down must not make itself look like data.
  const auto repeats = static_cast<size_t>(
      std::erase_if(below, [&](const Cells* other) { return *other == first; }));
  const RowEvidence evidence = WeighRow(first, below, split.width);
  const size_t new_words = evidence.words_over_numbers + evidence.lone_words;
  // The label is usually last, and a header's cell there is none of the classes.
  const bool is_new_class = evidence.last.over_repeats && !evidence.last.recurs;

  if (evidence.words_over_numbers > evidence.numbers_over_numbers ||
      evidence.words_over_numbers >= 2)
    return {true};
  if (evidence.numbers_over_numbers > 0) {
    const bool numbers_are_names =
        (evidence.counts_up && evidence.numbers_over_numbers >= 2) || evidence.out_of_range;
    const bool is_header =
        evidence.names_a_label || (is_new_class && (numbers_are_names || new_words >= 2));
    return {is_header, is_header};
  }
  const bool is_mostly_new = is_new_class
                                 ? evidence.recurring_words <= std::max<size_t>(2, new_words)
                                 : new_words > evidence.recurring_words + repeats;
  const bool is_header = !evidence.last.recurs && (is_mostly_new || evidence.last.names_a_label);
  return {is_header, new_words > 0 && (evidence.recurring_words > 0 || !is_new_class) &&
                         !below.empty() && !(is_header && evidence.names_a_label)};
}

bool HasRowNames(const Split& split, size_t row) {
  std::set<std::string> names;
  std::optional<double> previous;
  for (const SampleRow& sampled : std::span(split.rows).subspan(row)) {
    // Bare numbers could be a feature, unless they count the rows.
    const std::optional<double> number =
        sampled.text.starts_with('"') ? std::nullopt : NumberIn(sampled.cells[0]);
    if (number && (previous ? *number != *previous + 1 : *number != 0 && *number != 1))
      return false;
    if (!names.insert(sampled.cells[0]).second) return false;
    previous = number;
  }
  return true;
}

}  // namespace novikoff
