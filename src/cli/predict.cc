#include "cli/predict.h"

#include <cmath>

#include "cli/commands.h"
#include "cli/console.h"

namespace novikoff {

double NormalLength(const Model& model) {
  if (model.class_count > 2) return 0;
  const std::span<const double> weights = VisitPredictor(
      model, [](const LinearModel& linear) { return std::span(linear.weights); },
      [](const KernelModel&) { return std::span<const double>(); },
      [](const ScorecardModel& card) { return std::span(card.points); },
      [](const NetworkModel&) { return std::span<const double>(); });
  double peak = 0;
  for (const double weight : weights) peak = std::max(peak, std::abs(weight));
  double square = 0;
  for (const double weight : weights) square += peak > 0 ? (weight / peak) * (weight / peak) : 0;
  return peak * std::sqrt(square);
}

size_t OwnScore(const Model& model, const Predictions& predictions, size_t row) {
  if (model.class_count == 2) return row;
  return row * model.class_count + static_cast<size_t>(predictions.classes[row]);
}

double TotalPoints(const Model& model, const Predictions& predictions, size_t row) {
  const size_t at = OwnScore(model, predictions, row);
  return predictions.scores[at] + model.scorecard()->cut_offs[at % model.plane_count()];
}

void RunPredict(const Arguments& arguments, const Model& model) {
  const Context context = ConsoleContext(arguments);
  Job job(context);
  job.Begin("Scoring");
  Decider decider(model, arguments.Data(), {.with_ids = true, .keep = arguments.keep},
                  arguments.reasons, job);
  (arguments.json ? PredictAsJson : PredictAsCsv)(model, decider);
}

}  // namespace novikoff
