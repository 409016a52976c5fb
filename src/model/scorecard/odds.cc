// A scorecard's probabilities and its cut-off.
#include <fmt/format.h>

#include "base/portable_math.h"
#include "base/text.h"
#include "model/scorecard/lines.h"
#include "novikoff/error.h"
#include "novikoff/scorecard.h"
#include "simd/table_kernels.h"
#include "table/feature_map.h"

namespace novikoff {

double EvenPoints(const ScorecardModel& card) { return card.has_bands ? kPointsAtEvenOdds : 0; }

const ScorecardModel& RequireScorecard(const Model& model) {
  if (model.scorecard() != nullptr) return *model.scorecard();
  throw OptionError(
      fmt::format("only a model of {} has a cut-off, and only it and a network have probabilities",
                  Mention(Option::kAlgorithm, "scorecard")));
}

double LogOddsPerPoint(const ScorecardModel& card) {
  return card.has_bands ? std::numbers::ln2 / kPointsToDoubleOdds : 1;
}

std::vector<double> Probabilities(const Model& model, std::vector<double> scores) {
  const size_t planes = model.plane_count();
  // A network's scores are log-odds, as are those of a card that has no cut-off.
  const ScorecardModel plain = {.cut_offs = std::vector<double>(planes)};
  const ScorecardModel& card = model.network() != nullptr ? plain : RequireScorecard(model);
  if (scores.size() % planes != 0) throw DataError("the scores are not those of whole rows");
  const double per_point = LogOddsPerPoint(card);
  const double even = EvenPoints(card);
  if (planes == 1) {
    const double cut_off = card.cut_offs[0] - even;
    for (double& score : scores) score = Logistic((score + cut_off) * per_point);
    return scores;
  }
  const TableKernels& kernels = GetTableKernels();
  for (double* row = scores.data(); row != scores.data() + scores.size(); row += planes) {
    for (size_t p = 0; p < planes; ++p) row[p] = (row[p] + (card.cut_offs[p] - even)) * per_point;
    kernels.softmax(row, planes);
  }
  return scores;
}

// The cheapest prediction is the class whose probability times its cost is the largest.
void SetCosts(Model& model, std::span<const double> costs) {
  RequireScorecard(model);
  const auto is_cost = [](double cost) { return cost >= 0 && std::isfinite(cost); };
  if (costs.size() != model.class_count || !std::ranges::all_of(costs, is_cost) ||
      std::ranges::max(costs) == 0)
    throw OptionError("each class needs a cost of 0 or more, and one of them above 0");
  auto& card = std::get<ScorecardModel>(model.predictor);
  const auto log_cost = [&](size_t label) { return Log(std::max(costs[label], 1e-300)); };
  for (size_t p = 0; p < model.plane_count(); ++p) {
    const double log_odds = model.class_count == 2 ? log_cost(0) - log_cost(1) : -log_cost(p);
    const double points = log_odds / LogOddsPerPoint(card);
    // The least whole total that reaches it, though rounding may have raised it a little.
    card.cut_offs[p] = EvenPoints(card) + (card.has_bands ? std::ceil(points - 1e-9) : points);
  }
}

std::vector<double> CostsOf(const CutOff& cut_off, const std::vector<std::string>& classes) {
  CheckCutOff(cut_off);
  if (!cut_off.threshold) return ValuesByClass(classes, cut_off.costs, Option::kCost);
  if (classes.size() > 2) {
    throw OptionError(fmt::format("{} needs two classes; with several, give {}",
                                  Mention(Option::kThreshold), Mention(Option::kCost)));
  }
  return {*cut_off.threshold, 1 - *cut_off.threshold};
}

void SetCutOff(Model& model, const CutOff& cut_off) {
  if (!cut_off.empty())
    SetCosts(model, CostsOf(cut_off, ClassNames(model.schema, model.class_count)));
}

void CheckCutOff(const CutOff& cut_off) {
  for (const auto& [label, cost] : cut_off.costs) {
    if (!(cost > 0)) throw OptionError(Mention(Option::kCost) + " needs costs above 0");
  }
  if (!cut_off.threshold) return;
  if (!(*cut_off.threshold > 0 && *cut_off.threshold < 1))
    throw OptionError(Mention(Option::kThreshold) + " is a probability, above 0 and below 1");
  if (!cut_off.costs.empty()) {
    throw OptionError(fmt::format("{} and {} both set the cut-off; give one of them",
                                  Mention(Option::kThreshold), Mention(Option::kCost)));
  }
}

double ThresholdOf(const Model& model) { return Probabilities(model, {0.0})[0]; }

}  // namespace novikoff
