#include "layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "novikoff/error.h"
#include "numbers.h"
#include "separator.h"
#include "text.h"

namespace novikoff {
namespace {

bool IsNumber(const std::string& cell) {
  return ParsePlainNumber(cell) || ReadNumber(cell).is_number();
}

bool NamesALabel(const std::string& cell) {
  static const std::set<std::string> names = {"label",   "class",  "target",  "y",
                                              "outcome", "result", "response"};
  return names.contains(Fold(cell));
}

// What the first row's cells say, each against the cells below it.
struct HeaderEvidence {
  size_t words_over_numbers = 0;
  size_t numbers_over_numbers = 0;
  size_t lone_words = 0;
  size_t recurring_words = 0;
  bool names_a_label = false;
  // Its numbers go up by one, as years and the default names of data frames do.
  bool counts_up = true;
  bool last_recurs = false;
};

HeaderEvidence WeighHeader(const Cells& first, const std::vector<const Cells*>& below,
                           size_t width) {
  HeaderEvidence evidence;
  std::optional<double> previous;
  for (size_t j = 0; j < width; ++j) {
    if (IsMissingWord(first[j])) continue;
    const std::string key = MatchKey(first[j]);
    size_t numbers = 0;
    size_t present = 0;
    bool recurs = false;
    for (const Cells* row : below) {
      const std::string& cell = (*row)[j];
      const bool is_number = IsNumber(cell);
      numbers += static_cast<size_t>(is_number);
      present += static_cast<size_t>(is_number || !IsMissingWord(cell));
      recurs = recurs || cell == first[j] || (!is_number && Fold(cell) == key);
    }
    evidence.last_recurs = recurs;
    const bool over_numbers = 2 * numbers > present;
    if (const std::optional<double> number = ReadNumber(first[j]).Under(DecimalMark::kPoint)) {
      evidence.numbers_over_numbers += static_cast<size_t>(over_numbers);
      evidence.counts_up = evidence.counts_up && (!previous || *number == *previous + 1);
      previous = number;
    } else if (recurs) {
      ++evidence.recurring_words;
    } else {
      ++(over_numbers ? evidence.words_over_numbers : evidence.lone_words);
      evidence.names_a_label = evidence.names_a_label || NamesALabel(first[j]);
    }
  }
  return evidence;
}

bool LooksLikeHeader(const Split& split, size_t index) {
  const Cells& first = split.rows[index].cells;
  std::vector<const Cells*> below;
  for (size_t i = index + 1; i < split.rows.size(); ++i) {
    // A header that is repeated further down must not make itself look like data.
    if (split.Fits(split.rows[i]) && split.rows[i].cells != first)
      below.push_back(&split.rows[i].cells);
  }
  const HeaderEvidence evidence = WeighHeader(first, below, split.width);
  const size_t words = evidence.words_over_numbers + evidence.lone_words;
  if (evidence.numbers_over_numbers == 0) {
    const bool has_numbers = std::any_of(first.begin(), first.end(), IsNumber);
    return evidence.words_over_numbers > 0 || (words > evidence.recurring_words && !has_numbers) ||
           (evidence.names_a_label && evidence.recurring_words == 0);
  }
  // Numbers can be names too, but the label's name is then none of its values.
  const bool counts_up =
      evidence.counts_up && evidence.numbers_over_numbers >= 2 && !evidence.last_recurs;
  return evidence.words_over_numbers > evidence.numbers_over_numbers ||
         evidence.words_over_numbers >= 2 ||
         (evidence.names_a_label && (below.size() > 2 || evidence.words_over_numbers > 0) &&
          Fold(first[split.width - 1]) != "y") ||
         (counts_up && (evidence.words_over_numbers > 0 || below.size() >= 8));
}

// What the cells of a column, or of a file, say about the decimal mark.
struct MarkEvidence {
  bool point = false;
  bool comma = false;
  bool ambiguous_point = false;
  bool whole = false;

  void Add(const std::string& cell) {
    const NumberReadings readings = ReadNumber(cell);
    point = point || (readings.with_point && !readings.with_comma);
    comma = comma || (readings.with_comma && !readings.with_point);
    ambiguous_point =
        ambiguous_point || (readings.is_ambiguous() && cell.find('.') != std::string::npos);
    whole = whole || (readings.with_point && readings.with_point == readings.with_comma);
  }
  std::optional<DecimalMark> mark() const {
    if (!point && !comma) return std::nullopt;
    return point && comma ? DecimalMark::kUnknown
                          : (point ? DecimalMark::kPoint : DecimalMark::kComma);
  }
};

std::vector<DecimalMark> FindDecimals(const Layout& layout) {
  std::vector<MarkEvidence> columns(layout.width);
  MarkEvidence file;
  for (size_t j = 0; j < layout.width; ++j) {
    for (const Cells& row : layout.sample) {
      // Once a point is proved, only a cell with a comma can add anything.
      if (!columns[j].point || row[j].find(',') != std::string::npos) columns[j].Add(row[j]);
    }
    file.point = file.point || columns[j].point;
    file.comma = file.comma || columns[j].comma;
  }
  std::vector<DecimalMark> marks;
  for (const MarkEvidence& column : columns) {
    // Without evidence, 1.234 is a thousand only where semicolons or whole numbers beside it hint
    // at that.
    const bool point_is_safe = layout.separator == ',' ||
                               (layout.separator != ';' && column.ambiguous_point && !column.whole);
    marks.push_back(column.mark().value_or(
        file.mark().value_or(point_is_safe ? DecimalMark::kPoint : DecimalMark::kUnknown)));
  }
  return marks;
}

// Excel's own way to name the separator.
std::optional<char> TakeSeparatorLine(ChunkReader& reader) {
  if (reader.sample().empty()) return std::nullopt;
  FieldCursor cursor(reader.sample(), ',');
  std::string_view line = cursor.SkipLine();
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || Fold(line.substr(0, 4)) != "sep=" || line[4] == '"') return std::nullopt;
  const char separator = line[4];
  reader.Skip(static_cast<size_t>(cursor.at() - reader.sample().data()), 1);
  return separator;
}

struct TableStart {
  size_t row = 0;
  bool has_header = false;
};

TableStart FindStart(const Split& split, const ReadOptions& options, const HeaderHint& hint) {
  const auto is_header = [&](size_t i) {
    const std::optional<bool> known =
        options.header ? options.header : (hint ? hint(split.rows[i].cells) : std::nullopt);
    return known ? *known : LooksLikeHeader(split, i);
  };
  // A title that a spreadsheet padded with separators fits the table, but fills little of it.
  size_t fullest = 0;
  for (const SampleRow& row : split.rows)
    fullest = std::max(fullest, split.Fits(row) ? row.filled : 0);
  const auto is_full = [&](const SampleRow& row) {
    return split.Fits(row) && 2 * row.filled > fullest;
  };
  size_t first = 0;
  while (first < split.rows.size() && !is_full(split.rows[first])) ++first;
  if (first == split.rows.size()) return {};
  // Between blanks, a title can have as many words as the table has columns.
  const auto has_number = [](const SampleRow& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), IsNumber);
  };
  if (first + 2 < split.rows.size() && split.rows[first + 1].line > split.rows[first].end_line &&
      is_full(split.rows[first + 1]) && !has_number(split.rows[first + 1]) && !options.header &&
      is_header(first + 1)) {
    ++first;
  }
  if (is_header(first)) return {first, true};

  // With no header, a line above that could be a row is one, and the parser will judge it.
  for (size_t i = 0; i < first; ++i) {
    const SampleRow& row = split.rows[i];
    const bool all_numbers =
        std::all_of(row.cells.begin(), row.cells.end(),
                    [](const std::string& cell) { return cell.empty() || IsNumber(cell); });
    const bool is_wide = split.separator != kBlanks && row.filled >= 2 &&
                         (split.Fits(row) || 2 * row.filled > split.width);
    if (!row.text.starts_with('#') && (all_numbers || is_wide))
      return {i, !split.Fits(row) && !has_number(row)};
  }
  return {first, false};
}

void NameColumns(const ChunkReader& reader, const SampleRow* header, size_t first_line,
                 Layout& layout) {
  for (size_t j = 0; j < layout.width; ++j) {
    std::string name = header != nullptr ? header->cells[j] : fmt::format("x{}", j + 1);
    if (!IsText(name))
      reader.Fail(first_line + header->line, fmt::format("column {}", j + 1), NotUtf8(name));
    // NumPy writes its header as a comment.
    if (j == 0 && name.starts_with("# ")) name.erase(0, 2);
    layout.names.push_back(std::move(name));
  }
}

}  // namespace

std::string Layout::Place(size_t column) const {
  if (!has_header || names[column].empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, Quoted(names[column]));
}

Layout FindLayout(ChunkReader& reader, const ReadOptions& options, const HeaderHint& hint) {
  const std::optional<char> declared = TakeSeparatorLine(reader);
  const size_t first_line = declared ? 2 : 1;
  const Split split =
      SplitSample(reader.sample(), options.separator ? options.separator : declared);
  if (split.width == 0) throw DataError(fmt::format("{} has no rows", reader.name()));
  if (split.width > kMostColumns)
    throw DataError(
        fmt::format("{} has more columns than the limit of {}", reader.name(), kMostColumns));

  const TableStart start = FindStart(split, options, hint);
  const SampleRow& top = split.rows[start.row];
  if (start.has_header && !split.Fits(top)) {
    reader.Fail(
        first_line + top.line, "",
        fmt::format("the header has {} names, but the rows have {} cells; name every column",
                    top.extent, split.width));
  }
  if (start.row > 0) {
    options.note(fmt::format("skipped {} line(s) above the table in {}, from {}", start.row,
                             reader.name(), Quoted(split.rows[0].text)));
  }
  Layout layout = {
      .separator = split.separator, .width = split.width, .has_header = start.has_header};
  NameColumns(reader, start.has_header ? &top : nullptr, first_line, layout);
  for (size_t i = start.row + static_cast<size_t>(start.has_header); i < split.rows.size(); ++i) {
    if (split.Fits(split.rows[i])) layout.sample.push_back(split.rows[i].cells);
  }
  layout.decimals = options.decimal == DecimalMark::kUnknown
                        ? FindDecimals(layout)
                        : std::vector(layout.width, options.decimal);
  reader.Skip(start.has_header ? top.end : top.begin, start.has_header ? top.end_line : top.line);
  return layout;
}

size_t FindColumn(const Layout& layout, const std::string& name, std::string_view option) {
  const std::string key = MatchKey(name);
  std::vector<size_t> matches;
  for (size_t j = 0; j < layout.width; ++j) {
    if (MatchKey(layout.names[j]) == key) matches.push_back(j);
  }
  if (matches.size() > 1) std::erase_if(matches, [&](size_t j) { return layout.names[j] != name; });
  if (matches.size() == 1) return matches[0];
  const double position = ParsePlainNumber(name).value_or(0);
  if (position >= 1 && position <= static_cast<double>(layout.width) &&
      position == std::floor(position)) {
    return static_cast<size_t>(position) - 1;
  }
  throw DataError(
      fmt::format("{} {} does not name one column; give a position from 1 to {} or one of {}",
                  option, Quoted(name), layout.width, ListOf(layout.names, 30)));
}

std::vector<size_t> FindColumns(const Layout& layout, const std::vector<std::string>& names,
                                std::string_view option) {
  std::vector<size_t> columns;
  for (const std::string& item : names) {
    const bool is_one_name =
        std::find(layout.names.begin(), layout.names.end(), item) != layout.names.end();
    for (size_t begin = 0; begin <= item.size();) {
      const size_t end = is_one_name ? item.size() : std::min(item.find(',', begin), item.size());
      columns.push_back(
          FindColumn(layout, std::string(Trim(item.substr(begin, end - begin))), option));
      begin = end + 1;
    }
  }
  return columns;
}

std::string ListOf(const std::vector<std::string>& words, size_t most) {
  std::string list;
  for (size_t i = 0; i < std::min(words.size(), most); ++i)
    list += (i > 0 ? ", " : "") + Quoted(words[i]);
  return words.size() > most ? fmt::format("{} and {} more", list, words.size() - most) : list;
}

}  // namespace novikoff
