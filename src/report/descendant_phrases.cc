#include "report/descendant_phrases.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "novikoff/names.h"
#include "report/text/text_layout.h"

namespace novikoff {

std::string DescribeSteps(const TrainOptions& options) {
  if (options.algorithm == Algorithm::kSvm) return "C " + Number(options.c.value_or(1));
  const std::string eta = options.learning_rate ? "eta " + Number(*options.learning_rate) : "";
  if (options.algorithm == Algorithm::kAdaline)
    return eta.empty() ? "a safe eta that falls to zero" : eta;
  return fmt::format("{} on batches of up to {}{}{}",
                     options.network.solver == Solver::kAdam ? "Adam" : "SGD",
                     Count(options.network.batch_size, "row"), eta.empty() ? "" : ", ", eta);
}

std::vector<std::pair<std::string, std::string>> DescribeSvm(const TrainResult& result) {
  if (!result.svm) return {};
  const SvmResult& svm = *result.svm;
  const bool has_bias = result.options.bias;
  return {{"Objective",
           fmt::format("{}, with a duality gap of {}. It is {}/2 + C * the hinge losses{}{}",
                       Number(svm.objective), Number(svm.duality_gap, 2),
                       has_bias ? "(|w|^2 + b^2)" : "|w|^2",
                       has_bias ? ", so the bias is penalised like a weight" : "",
                       result.model.class_count > 2
                           ? ". Each class is trained against the rest, and these are the sums"
                           : "")},
          {"Support", Count(svm.support_rows.size(), "row") + ", on or inside the margin"}};
}

std::string AdviceOnSvm(const TrainingRun& run, const Spelling& spell) {
  const TrainResult& result = run.result;
  if (!result.svm) return "";
  if (result.stop_reason != StopReason::kConverged) {
    const bool by_updates = result.stop_reason == StopReason::kMaxUpdates;
    return fmt::format(
        "The duality gap is still open. A smaller `{}`{} would close it sooner, and a higher `{}` "
        "gives it longer.",
        spell(Option::kC, ""),
        result.options.scale == Scale::kNone ? " or standardised features" : "",
        spell(by_updates ? Option::kMaxUpdates : Option::kMaxEpochs, ""));
  }
  const Evaluation& training = run.training.evaluation;
  if (result.model.linear() != nullptr || training.errors == 0 ||
      training.accuracy() > MajorityShare(ClassRows(training)))
    return "";
  return fmt::format(
      "This is no better than always guessing the commonest class. A larger `{}` fits the rows "
      "more closely.",
      spell(Option::kC, ""));
}

std::vector<size_t> HiddenUnits(const NetworkModel& network) {
  std::vector<size_t> units;
  units.reserve(network.layers.size());
  for (const Layer& layer : network.layers) units.push_back(layer.biases.size());
  units.pop_back();
  return units;
}

std::string DescribeNetwork(const Model& model, const NetworkModel& network) {
  size_t weights = 0;
  for (const Layer& layer : network.layers) weights += layer.weights.size() + layer.biases.size();
  return fmt::format(
      "a network of {}, {} hidden {} unit{} and {}, with {} weights and biases",
      Count(model.feature_count, "input"), fmt::join(HiddenUnits(network), " and "),
      NameOf(network.activation), HiddenUnits(network) == std::vector<size_t>{1} ? "" : "s",
      model.class_count == 2 ? "a score, which is the log-odds" : "a score for each class",
      Grouped(weights));
}

std::string DescribeBestEpoch(const TrainResult& result) {
  const std::vector<double>& held_out = result.validation_losses;
  if (held_out.empty()) return "";
  return fmt::format(
      ". It kept the weights of epoch {}, which did best on the rows that it held out",
      std::ranges::min_element(held_out) - held_out.begin() + 1);
}

}  // namespace novikoff
