#include "model/scorecard/card_file.h"

#include <numeric>

#include "model/scorecard/lines.h"

namespace novikoff {
namespace {

// A card of text and many classes has few points that are not zero, so it lists only those, each
// with the count of zeros before it.
void WritePoints(JsonWriter& json, const std::vector<double>& points) {
  std::vector<uint32_t> zeros;
  std::vector<double> others;
  for (size_t at = 0, after_last = 0; at < points.size() && 4 * others.size() < points.size();
       ++at) {
    if (points[at] == 0) continue;
    zeros.push_back(static_cast<uint32_t>(at - std::exchange(after_last, at + 1)));
    others.push_back(points[at]);
  }
  const bool is_sparse = 4 * others.size() < points.size();
  json.Field("points", is_sparse ? others : points);
  if (is_sparse) json.Field("zeros_before", zeros);
}

std::vector<double> ReadPoints(const JsonValue& root, size_t lines) {
  std::vector<double> listed = root["points"].Numbers();
  if (!root.Has("zeros_before")) return listed;
  const std::vector<uint32_t> zeros = root["zeros_before"].Counts<uint32_t>();
  const size_t count = lines * root["base_points"].Numbers().size();
  if (count > kMostCardPoints || zeros.size() != listed.size() ||
      std::accumulate(zeros.begin(), zeros.end(), zeros.size()) > count)
    root["zeros_before"].Fail("the places of the points among the lines");
  std::vector<double> points(count);
  for (size_t k = 0, at = 0; k < zeros.size(); ++k, ++at) points[at += zeros[k]] = listed[k];
  return points;
}

}  // namespace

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
  WritePoints(json, card.points);
  json.Field("line_rows", card.rows);
}

Predictor ReadCard(const JsonValue& root, size_t /*columns*/) {
  std::vector<double> knots;
  for (const JsonValue& knot : root["knots"].Items())
    knots.push_back(knot.is_null() ? NAN : knot.Number());
  std::vector<double> points = ReadPoints(root, knots.size());
  return ScorecardModel{.layout = {root["starts"].Counts<uint32_t>(), std::move(knots),
                                   root["is_category"].Counts<uint8_t>()},
                        .points = std::move(points),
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
