#include "table/column_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/cells/numbers.h"
#include "table/feature_map.h"
#include "table/inference/classes.h"

namespace novikoff {
namespace {

// Exact spellings come first, since a model may have both "a" and "A". Equal names match in order.
Positions MatchByName(const Schema& schema, const std::vector<std::string>& names) {
  Positions positions(schema.columns.size());
  std::vector<bool> taken(names.size());
  for (const bool exact : {true, false}) {
    std::multimap<std::string, size_t> free;
    for (size_t j = 0; j < names.size(); ++j) {
      if (!taken[j]) free.emplace(exact ? names[j] : MatchKey(names[j]), j);
    }
    for (size_t k = 0; k < positions.size(); ++k) {
      const std::string key = exact ? schema.columns[k].name : MatchKey(schema.columns[k].name);
      const auto found = free.lower_bound(key);
      if (positions[k] || found == free.end() || found->first != key) continue;
      positions[k] = found->second;
      taken[found->second] = true;
      free.erase(found);
    }
  }
  return positions;
}

// The table has all the training table's columns, all but the label, or only those that give
// features.
std::optional<Positions> MatchByPosition(const Schema& schema, size_t width) {
  const auto all = [](const Column&) { return true; };
  const auto unlabelled = [](const Column& column) { return column.role != Role::kLabel; };
  for (bool (*is_present)(const Column&) : {+all, +unlabelled, &GivesFeatures}) {
    Positions positions;
    size_t count = 0;
    for (const Column& column : schema.columns)
      positions.push_back(is_present(column) ? std::optional(count++) : std::nullopt);
    if (count == width) return positions;
  }
  return std::nullopt;
}

// The columns that give features and have no position.
std::vector<std::string> Absent(const Schema& schema, const Positions& positions) {
  std::vector<std::string> absent;
  for (size_t k = 0; k < positions.size(); ++k) {
    if (GivesFeatures(schema.columns[k]) && !positions[k]) absent.push_back(schema.columns[k].name);
  }
  return absent;
}

// A column that is named like an ID or a label must not become a feature by its position alone.
void CheckNamesFit(const Schema& schema, const Positions& positions, const SourceReader& source) {
  const Layout& layout = source.layout();
  for (size_t k = 0; k < positions.size(); ++k) {
    if (!GivesFeatures(schema.columns[k])) continue;
    const size_t j = positions[k].value_or(0);
    const std::string& name = layout.names[j];
    if (!NamesAnId(name, j) && (name.size() == 1 || !NamesALabel(name))) continue;
    throw DataError(
        Code::kColumnMismatch,
        fmt::format("{}: the model has no column names, and by position {} would be its feature "
                    "{}; remove that column, or name the features as the model does",
                    source.name(), layout.ColumnName(j), Quoted(schema.columns[k].name)),
        source.PlaceOf(0, j));
  }
}

// "RowNumber", "row_number" and "Row No." have two words each.
std::vector<std::string> WordsOf(const std::string& name) {
  std::string spaced;
  for (const char c : name) {
    const bool follows_lower = !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z';
    if (c >= 'A' && c <= 'Z' && follows_lower) spaced += ',';
    spaced += std::string_view(" _-.").contains(c) ? ',' : c;
  }
  std::vector<std::string> words;
  for (const std::string_view word : SplitAtCommas(spaced)) {
    if (!word.empty()) words.push_back(Fold(word));
  }
  return words;
}

// Without names, a table with an ID in front and no label has as many columns as training had.
void CheckLabelsFit(const Schema& schema, const Positions& positions, const SourceReader& source) {
  const auto label = std::ranges::find(schema.columns, Role::kLabel, &Column::role);
  if (label == schema.columns.end() || schema.classes.empty()) return;
  const std::optional<size_t> position =
      positions[static_cast<size_t>(label - schema.columns.begin())];
  if (!position) return;
  const ClassFinder classes(schema);
  const MissingWords missing(schema.missing);
  const std::vector<Cells>& sample = source.layout().sample;
  std::set<std::string> strangers;
  size_t fitting = 0;
  for (const Cells& row : sample) {
    const std::string& cell = row[*position];
    const bool fits =
        missing.Has(cell) || classes.Find(cell) >= 0 || classes.Find(CategoryKey(cell)) >= 0;
    fitting += static_cast<size_t>(fits);
    if (!fits) strangers.insert(cell);
  }
  // One word or a zero only holds the label's place, and so does an ID where the label comes first.
  const auto is_placeholder = [&](const std::string& cell) {
    const auto has_it = [&](const Column& column) {
      return std::ranges::contains(column.categories, cell);
    };
    return ReadingsOf(cell).is_number() ? sample.size() > 2 && (cell == "0" || cell == "-1")
                                        : std::ranges::none_of(schema.columns, has_it);
  };
  const bool holds_place =
      fitting == 0 && ((strangers.size() == 1 && is_placeholder(*strangers.begin())) ||
                       (*position == 0 && sample.size() > 2 && strangers.size() == sample.size()));
  if (4 * fitting >= 3 * sample.size() || holds_place) return;
  throw DataError(
      Code::kColumnMismatch,
      fmt::format("{}: by position, column {} would be the label, but it holds {}, and the model "
                  "never saw the label; it knows {}. If the table has an extra column, such as an "
                  "ID, remove it, or give the table a header",
                  source.name(), *position + 1, Quoted(*strangers.begin()),
                  ListOf(classes.known(), 30)),
      source.PlaceOf(0, position));
}

}  // namespace

bool HintsAtALabel(const std::string& name) {
  static const std::set<std::string> hints = {
      "label", "class",    "target", "outcome",  "result",    "response", "default", "bad",
      "churn", "survived", "fraud",  "approved", "diagnosis", "species",  "spam",    "标签"};
  const std::vector<std::string> words = WordsOf(name);
  return NamesALabel(name) ||
         std::ranges::any_of(words, [](const std::string& word) { return hints.contains(word); });
}

bool HintsAtAnId(const std::string& name) {
  static const std::set<std::string> hints = {"no",  "nr",  "number", "code",
                                              "key", "idx", "seq",    "#"};
  const std::vector<std::string> words = WordsOf(name);
  return !words.empty() && (hints.contains(words.back()) || words.back().ends_with("号"));
}

bool NamesALabel(const std::string& name) {
  static const std::set<std::string> names = {"label",   "class",  "target",  "y",
                                              "outcome", "result", "response"};
  return names.contains(Fold(name));
}

bool NamesAnId(const std::string& name, size_t column) {
  static const std::set<std::string> names = {
      "id", "uuid", "guid", "identifier", "rowid", "rownames", "row number", "编号", "序号"};
  // Spreadsheets and data frames put their row numbers first.
  static const std::set<std::string> first_names = {"",   "#",   "index", "row",
                                                    "no", "no.", "nr",    "nr."};
  const std::string key = Fold(name);
  if (names.contains(key) || key.starts_with("unnamed: 0") ||
      (column == 0 && first_names.contains(key)))
    return true;
  const std::vector<std::string> words = WordsOf(name);
  return std::ranges::contains(words, "id") && words[0] != "has";
}

size_t CountFeatureColumns(const Schema& schema) {
  return static_cast<size_t>(std::ranges::count_if(schema.columns, GivesFeatures));
}

std::optional<bool> IsHeaderFor(const Schema& schema, const Cells& row) {
  if (schema.has_header &&
      2 * Absent(schema, MatchByName(schema, row)).size() <= CountFeatureColumns(schema))
    return true;
  const std::optional<Positions> positions = MatchByPosition(schema, row.size());
  if (!positions) return std::nullopt;
  size_t fitting = 0;
  for (size_t k = 0; k < positions->size(); ++k) {
    const Column& column = schema.columns[k];
    if (!GivesFeatures(column)) continue;
    const std::string& cell = row[(*positions)[k].value_or(0)];
    const std::string key = CategoryKey(cell);
    const bool is_category =
        std::any_of(column.categories.begin(), column.categories.end(),
                    [&](const std::string& known) { return CategoryKey(known) == key; });
    fitting += static_cast<size_t>(is_category ||
                                   (column.role == Role::kNumber && ReadingsOf(cell).is_number()));
  }
  return fitting > 0 ? std::optional(false) : std::nullopt;
}

Positions MatchColumns(const Schema& schema, const SourceReader& source, Job& job) {
  const Layout& layout = source.layout();
  const std::string& name = source.name();
  if (layout.has_header) {
    // Without a header of its own, a model knows its columns as x1, x2 and so on.
    Positions positions = MatchByName(schema, layout.names);
    const std::vector<std::string> absent = Absent(schema, positions);
    if (absent.empty()) return positions;
    if (schema.has_header) {
      throw DataError(
          Code::kColumnMismatch,
          fmt::format("{} is missing the column(s) {}, which the model needs; its header has {}",
                      name, ListOf(absent), ListOf(layout.names, 30)),
          {name});
    }
  }
  std::optional<Positions> positions = MatchByPosition(schema, layout.width());
  if (!positions) {
    throw DataError(
        Code::kColumnMismatch,
        fmt::format("{} has {} column(s), but the model needs {} with the label, or {} without it; "
                    "unless both tables have a header, columns are matched by position",
                    name, layout.width(), schema.columns.size(), schema.columns.size() - 1),
        {name});
  }
  if (!layout.has_header) {
    CheckLabelsFit(schema, *positions, source);
  } else {
    CheckNamesFit(schema, *positions, source);
    job.Note(
        Code::kLayout,
        fmt::format("the model has no column names, so those of {} are matched by position", name),
        {name});
  }
  return std::move(*positions);
}

}  // namespace novikoff
