#include "model/scorecard/card_file.h"

#include "model/scorecard/lines.h"

namespace novikoff {

void WriteCard(JsonWriter& json, const ScorecardModel& card) {
  json.Field("has_bands", card.has_bands);
  json.Field("base_points", card.base_points);
  json.Field("cut_offs", card.cut_offs);
  json.Field("is_category", card.layout.is_category);
  json.Field("typical", card.typical);
  json.Field("importances", card.importances);
  json.Field("directions", card.directions);
  json.Field("starts", card.layout.starts);
  json.Field("knots", card.layout.knots);
  json.Field("points", card.points);
  json.Field("line_rows", card.rows);
}

Predictor ReadCard(const JsonValue& root, size_t /*columns*/) {
  std::vector<double> knots;
  for (const JsonValue& knot : root["knots"].Items())
    knots.push_back(knot.is_null() ? NAN : knot.Number());
  return ScorecardModel{.layout = {root["starts"].Counts<uint32_t>(), std::move(knots),
                                   root["is_category"].Counts<uint8_t>()},
                        .points = root["points"].Numbers(),
                        .rows = root["line_rows"].Numbers(),
                        .typical = root["typical"].Numbers(),
                        .importances = root["importances"].Numbers(),
                        .directions = root["directions"].Numbers(),
                        .base_points = root["base_points"].Numbers(),
                        .cut_offs = root["cut_offs"].Numbers(),
                        .has_bands = root["has_bands"].Flag()};
}

const char* FaultOfCard(const Model& model, const ScorecardModel& card) {
  const auto& [starts, knots, is_category] = card.layout;
  const size_t columns = model.feature_count;
  const size_t planes = model.plane_count();
  if (card.base_points.size() != planes || card.cut_offs.size() != planes)
    return "it needs base points and a cut-off per plane";
  if (is_category.size() != columns || card.typical.size() != columns ||
      card.importances.size() != columns || card.directions.size() != columns ||
      starts.size() != columns + 1)
    return "its lists do not match its columns";
  if (starts[0] != 0 || starts[columns] != knots.size() ||
      std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end() ||
      card.rows.size() != knots.size() || card.points.size() != knots.size() * planes)
    return "its lists do not match its lines";
  for (size_t j = 0; j < columns; ++j) {
    const ColumnLines lines(card.layout, j);
    if (!lines.is_category() && lines.knots_end() == lines.first()) return "a curve has no knot";
    for (uint32_t line = lines.first(); line < lines.knots_end(); ++line) {
      if (!(std::abs(knots[line]) <= kLargestKnot)) return "a knot is out of range";
      if (line > lines.first() && knots[line] <= knots[line - 1]) return "its knots must ascend";
    }
  }
  return nullptr;
}

}  // namespace novikoff
