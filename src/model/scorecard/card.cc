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

// The places of the `most` greatest values, in that order.
std::vector<size_t> Greatest(std::span<const double> values, size_t most) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto end = order.begin() + static_cast<ptrdiff_t>(std::min(order.size(), most));
  std::ranges::partial_sort(order, end, {}, [&](size_t k) { return std::pair(-values[k], k); });
  order.erase(end, order.end());
  return order;
}

}  // namespace

std::vector<CardColumn> CardOf(const Model& model, size_t most, size_t most_terms) {
  const ScorecardModel& card = RequireScorecard(model);
  const FeatureMap map(model.schema, model.feature_count);
  const auto importances_of = [&](const FeatureBlock& block) {
    return std::span(card.importances).subspan(block.first, block.count);
  };
  std::vector<double> importances;
  for (const FeatureBlock& block : map.blocks()) {
    const std::span own = importances_of(block);
    importances.push_back(std::accumulate(own.begin(), own.end(), 0.0));
  }
  const auto points_of = [&](size_t line) {
    return std::span(card.points).subspan(line * model.plane_count(), model.plane_count());
  };
  std::vector<CardColumn> columns;
  for (const size_t k : Greatest(importances, most)) {
    const FeatureBlock& block = map.blocks()[k];
    const Column& column = *block.column;
    if (block.encoding == Encoding::kTerms) {
      columns.push_back({column.name, true, 0, importances[k], {}, true});
      // By importance alone, words such as "the" would lead.
      std::vector<double> telling;
      for (const double importance : importances_of(block))
        telling.push_back(importance / std::sqrt(column.term_rows[telling.size()] + 1));
      for (const size_t term : Greatest(telling, most_terms)) {
        columns.back().lines.push_back({column.terms[term], NAN,
                                        points_of(card.layout.starts[block.first + term + 1] - 1),
                                        static_cast<double>(column.term_rows[term])});
      }
      continue;
    }
    const ColumnLines lines(card.layout, block.first);
    columns.push_back(
        {column.name, lines.is_category(), card.directions[block.first], importances[k]});
    for (uint32_t line = lines.first(); line < lines.end(); ++line) {
      columns.back().lines.push_back({ValueOf(card, lines, column, line),
                                      line < lines.knots_end() ? card.layout.knots[line] : NAN,
                                      points_of(line), card.rows[line]});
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
  for (const FeatureBlock& block : map.blocks()) {
    for (size_t k = 0; k < block.count; ++k) {
      const ColumnLines lines(card->layout, block.first + k);
      for (uint32_t line = lines.first(); line < lines.end(); ++line) {
        const bool is_knot = line < lines.knots_end() && !card->has_bands;
        names.push_back(FeatureName(block, k) + (is_knot ? "@" : "=") +
                        ValueOf(*card, lines, *block.column, line));
      }
    }
  }
  return names;
}

}  // namespace novikoff
