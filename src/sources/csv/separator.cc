#include "sources/csv/separator.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "table/cells/numbers.h"

namespace novikoff {
namespace {

// In order of preference: a comma may be a decimal mark, and a space part of a name.
constexpr std::string_view kSeparators = ";\t,| ";
constexpr size_t kMostRows = 400;
constexpr size_t kMostCells = 20'000;
constexpr size_t kFewestRows = 30;

void ReadRow(FieldCursor& cursor, SampleRow& row) {
  do {
    row.cells.emplace_back(cursor.Field());
    if (row.cells.back().empty()) continue;
    row.extent = row.cells.size();
    ++row.filled;
  } while (cursor.NextField() && row.cells.size() <= kMostColumns);
}

std::vector<SampleRow> SplitRows(std::string_view sample, char separator) {
  std::vector<SampleRow> rows;
  FieldCursor cursor(sample, separator);
  for (size_t cells = 0; !cursor.done() && rows.size() < kMostRows &&
                         (cells < kMostCells || rows.size() < kFewestRows);) {
    if (cursor.SkipEmptyLine()) continue;
    const FieldCursor start = cursor;
    SampleRow& row = rows.emplace_back();
    try {
      ReadRow(cursor, row);
    } catch (const LineError&) {
      // The sample may end inside a quoted cell, whose lines are no rows.
      const std::string_view rest(start.at(), sample.end());
      if (rows.size() > 1 && rows[rows.size() - 2].cells.size() > 1 &&
          WholeRows(rest, separator) == 0) {
        rows.pop_back();
        break;
      }
      // Bad quotes under this separator: the line counts as one cell.
      cursor = start;
      row = {{std::string(cursor.SkipLine())}, 1, 1};
    }
    row.text = Trim({start.at(), cursor.at()});
    row.is_comment = start.AtComment();
    row.begin = static_cast<size_t>(start.at() - sample.data());
    row.line = start.line();
    row.end = static_cast<size_t>(cursor.at() - sample.data());
    row.end_line = cursor.line();
    cells += row.cells.size();
    if (cells > 2 * kMostColumns || row.cells.size() > kMostColumns) break;
  }
  return rows;
}

Split SplitWith(std::string_view sample, char separator) {
  Split split = {separator, SplitRows(sample, separator)};
  // The commonest count of cells. Of equally common ones, the first to get there.
  std::map<size_t, size_t> counts;
  size_t usual = 1;
  for (const SampleRow& row : split.rows) {
    const size_t size = row.cells.size();
    if (size > 1 && !row.text.starts_with('#') && ++counts[size] > counts[usual]) usual = size;
  }
  for (const SampleRow& row : split.rows) {
    if (row.cells.size() == usual && !row.is_comment)
      split.width = std::max(split.width, row.extent);
  }
  return split;
}

// A cell that holds another separator, or several numbers, suggests the wrong split.
bool LooksUnsplit(std::string_view cell) {
  const size_t space = cell.find(' ');
  return cell.find_first_of(";\t,") != std::string_view::npos ||
         (space != std::string_view::npos && ReadingsOf(cell.substr(0, space)).is_number() &&
          ReadingsOf(cell.substr(cell.rfind(' ') + 1)).is_number());
}

// The rows that fit the table, each less its share of cells that look unsplit; then their numbers.
std::tuple<double, size_t> Regularity(const Split& split) {
  double rows = 0;
  size_t numbers = 0;
  for (size_t i = 0; i < std::min(split.rows.size(), kFewestRows) && split.width > 1; ++i) {
    const SampleRow& row = split.rows[i];
    if (!split.Fits(row)) continue;
    const size_t looked_at = std::min<size_t>(row.extent, 100);
    size_t unsplit = 0;
    for (size_t j = 0; j < looked_at; ++j) {
      const bool is_number = ParsePlainNumber(row.cells[j]) || ReadingsOf(row.cells[j]).is_number();
      numbers += static_cast<size_t>(is_number);
      unsplit += static_cast<size_t>(!is_number && LooksUnsplit(row.cells[j]));
    }
    // A row of many lines counts for all, since under a wrong separator each of them is a row.
    rows += static_cast<double>(row.end_line - row.line) *
            (1 - 0.9 * static_cast<double>(unsplit) / static_cast<double>(looked_at));
  }
  return {rows, numbers};
}

}  // namespace

Split SplitSample(std::string_view sample, std::optional<char> separator) {
  if (separator) return SplitWith(sample, *separator);
  Split best;
  std::tuple<double, size_t> best_regularity = {0, 0};
  for (const char candidate : kSeparators) {
    if (candidate != kBlanks && !sample.contains(candidate)) continue;
    Split split = SplitWith(sample, candidate);
    const auto regularity = Regularity(split);
    if (regularity <= best_regularity) continue;
    best = std::move(split);
    best_regularity = regularity;
  }
  // A file of one column has no separator to find.
  const auto fitting = std::count_if(best.rows.begin(), best.rows.end(), [&](const SampleRow& row) {
    return best.Fits(row) || row.is_comment;
  });
  if (best.width < 2 ||
      (best.separator == kBlanks && 2 * static_cast<size_t>(fitting) <= best.rows.size())) {
    return SplitWith(sample, best.width < 2 ? ',' : kNoSeparator);
  }
  return best;
}

}  // namespace novikoff
