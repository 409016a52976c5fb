// A scorecard as its user reads it.
#include <fmt/format.h>

#include <numeric>

#include "base/text.h"
#include "model/scorecard/lines.h"
#include "novikoff/scorecard.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

std::string ValueOf(const ScorecardModel& card, const ColumnLines& lines, const Column& column,
                    uint32_t line) {
  const size_t place = line - lines.first();
  if (lines.is_category())
    return place < column.categories.size() ? CategoryLabel(column, place) : std::to_string(place);
  if (line == lines.knots_end()) return std::string(kMissingLabel);
  const auto knot = [&](uint32_t at) { return NumberText(card.layout.knots[at]); };
  if (!card.has_bands) return knot(line);
  if (line + 1 == lines.knots_end()) return place == 0 ? "any" : knot(line) + " or more";
  return place == 0 ? "under " + knot(line + 1)
                    : fmt::format("{} to under {}", knot(line), knot(line + 1));
}

}  // namespace

std::vector<CardColumn> CardOf(const Model& model, size_t most) {
  const ScorecardModel& card = RequireScorecard(model);
  std::vector<size_t> order(model.feature_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t j) { return card.importances[j]; });
  order.resize(std::min(order.size(), most));

  const FeatureMap map(model.schema, model.feature_count);
  const size_t planes = model.plane_count();
  std::vector<CardColumn> columns;
  for (const size_t j : order) {
    const Column& column = *map.blocks()[j].column;
    const ColumnLines lines(card.layout, j);
    columns.push_back({column.name, lines.is_category(), card.directions[j], card.importances[j]});
    for (uint32_t line = lines.first(); line < lines.end(); ++line) {
      columns.back().lines.push_back({ValueOf(card, lines, column, line),
                                      line < lines.knots_end() ? card.layout.knots[line] : NAN,
                                      std::span(card.points).subspan(line * planes, planes),
                                      card.rows[line]});
    }
  }
  return columns;
}

LinearModel HyperplaneOf(const Model& model) {
  const ScorecardModel& card = RequireScorecard(model);
  const size_t planes = model.plane_count();
  LinearModel linear;
  for (size_t p = 0; p < planes; ++p) {
    for (size_t at = p; at < card.points.size(); at += planes)
      linear.weights.push_back(card.points[at]);
    linear.biases.push_back(card.bias(p));
  }
  return linear;
}

std::vector<std::string> WeightNames(const Model& model) {
  const ScorecardModel* card = model.scorecard();
  if (card == nullptr) return FeatureNames(model.schema, model.feature_count);
  const FeatureMap map(model.schema, model.feature_count);
  std::vector<std::string> names;
  for (size_t j = 0; j < model.feature_count; ++j) {
    const Column& column = *map.blocks()[j].column;
    const ColumnLines lines(card->layout, j);
    for (uint32_t line = lines.first(); line < lines.end(); ++line) {
      const bool is_knot = line < lines.knots_end() && !card->has_bands;
      names.push_back(column.name + (is_knot ? "@" : "=") + ValueOf(*card, lines, column, line));
    }
  }
  return names;
}

}  // namespace novikoff
