#include "column_match.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "header.h"
#include "novikoff/error.h"
#include "numbers.h"
#include "table.h"
#include "text.h"

namespace novikoff {
namespace {

using Positions = std::vector<std::optional<size_t>>;

// Exact spellings come first, since a model may have both "a" and "A". Equal names match in order.
Positions MatchByName(const Schema& schema, const Cells& names) {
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

// The file has all the training file's columns, all but the label, or only those that give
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

std::vector<std::string> Absent(const Schema& schema, const Positions& positions) {
  std::vector<std::string> absent;
  for (size_t k = 0; k < positions.size(); ++k) {
    if (GivesFeatures(schema.columns[k]) && !positions[k]) absent.push_back(schema.columns[k].name);
  }
  return absent;
}

size_t CountFeatureColumns(const Schema& schema) {
  return static_cast<size_t>(
      std::count_if(schema.columns.begin(), schema.columns.end(), GivesFeatures));
}

}  // namespace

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
                                   (column.role == Role::kNumber && ReadNumber(cell).is_number()));
  }
  return fitting > 0 ? std::optional(false) : std::nullopt;
}

Positions MatchColumns(const Schema& schema, const Layout& layout, const std::string& file,
                       const ReadOptions& options) {
  if (layout.has_header) {
    // Without a header of its own, a model knows its columns as x1, x2 and so on.
    Positions positions = MatchByName(schema, layout.names);
    const std::vector<std::string> absent = Absent(schema, positions);
    if (absent.empty()) return positions;
    if (schema.has_header) {
      throw DataError(
          fmt::format("{} is missing the column(s) {}, which the model needs; its header has {}",
                      file, ListOf(absent), ListOf(layout.names, 30)));
    }
  }
  if (std::optional<Positions> positions = MatchByPosition(schema, layout.width)) {
    if (!layout.has_header) return *positions;
    for (size_t k = 0; k < positions->size(); ++k) {
      const size_t j = (*positions)[k].value_or(0);
      const std::string& name = layout.names[j];
      if (!GivesFeatures(schema.columns[k]) ||
          !(NamesAnId(name, j) || (name.size() > 1 && NamesALabel(name))))
        continue;
      throw DataError(
          fmt::format("{}: the model has no column names, and by position {} would be its feature "
                      "{}; remove that column, or name "
                      "the features as the model does",
                      file, layout.Place(j), Quoted(schema.columns[k].name)));
    }
    options.note(
        fmt::format("the model has no column names, so those of {} are matched by position", file));
    return *positions;
  }
  throw DataError(
      fmt::format("{} has {} column(s), but the model needs {} with the label, or {} without it; "
                  "unless both files have a header, columns are matched by position",
                  file, layout.width, schema.columns.size(), schema.columns.size() - 1));
}

}  // namespace novikoff
