#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/model_check.h"
#include "novikoff/error.h"
#include "novikoff/names.h"
#include "novikoff/train.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

constexpr size_t kMostHiddenLayers = 100;

void Require(bool holds, std::string_view message) {
  if (!holds) throw OptionError(std::string(message));
}

bool IsPositive(double value) { return value > 0 && std::isfinite(value); }
bool IsNotNegative(double value) { return value >= 0 && std::isfinite(value); }

bool AllFinite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(),
                     [](double value) { return std::isfinite(value); });
}

void ValidateRanges(const TrainOptions& options) {
  Require(IsPositive(options.eta) && IsPositive(options.learning_rate.value_or(1)),
          "the learning rate eta must be above 0");
  Require(IsNotNegative(options.margin.value_or(0)), "the margin must be 0 or more");
  Require(IsPositive(options.gamma.value_or(1)), "gamma must be above 0");
  Require(options.degree >= 1 && options.degree <= kMaxDegree,
          fmt::format("the degree must be from 1 to {}", kMaxDegree));
  Require(std::isfinite(options.coef0), "coef0 must be finite");
  Require(options.max_epochs != 0, "the limit on epochs must be 1 or more");
  Require(std::all_of(options.class_weights.begin(), options.class_weights.end(), IsNotNegative),
          "class weights must be 0 or more");
  Require(IsNotNegative(options.penalty.l1) && IsNotNegative(options.penalty.l2),
          "a penalty must be 0 or more");
  Require(!options.plateau ||
              (IsNotNegative(options.plateau->tolerance) && options.plateau->patience > 0),
          "a plateau needs a tolerance of 0 or more and a patience of 1 or more");
  Require(!options.init || (AllFinite(options.init->weights) && AllFinite(options.init->biases)),
          "the starting weights must be finite");
}

void ValidateScorecard(const TrainOptions& options) {
  const ScorecardOptions& card = options.scorecard;
  Require(std::ranges::all_of(card.directions, [](int8_t sign) { return std::abs(sign) <= 1; }),
          "a direction must be 1, -1 or 0");
  if (!IsScorecard(options)) {
    if (card.bands || !card.directions.empty() || !card.categories.empty()) ThrowNeedsScorecard();
  } else if (options.order || options.margin || options.scale || options.init || !options.bias ||
             options.eta != 1 || options.zero_score != ZeroScore::kMistake) {
    throw OptionError(fmt::format(
        "a scorecard chooses its own order, scaling and learning rates, and takes no margin or "
        "starting weights; those options are for the plain hyperplane, such as {}",
        Mention(Option::kAlgorithm, "averaged")));
  }
}

void ValidateNetwork(const NetworkOptions& network) {
  Require(!network.hidden.empty() && network.hidden.size() <= kMostHiddenLayers &&
              std::ranges::min(network.hidden) > 0,
          fmt::format("a network needs 1 to {} hidden layers, each of 1 unit or more",
                      kMostHiddenLayers));
  Require(network.batch_size > 0, "a batch needs 1 row or more");
  Require(IsNotNegative(network.l2), "the L2 penalty must be 0 or more");
  Require(network.momentum >= 0 && network.momentum < 1, "the momentum must be from 0 to below 1");
  Require(network.validation_share > 0 && network.validation_share <= 0.5,
          "the share of rows for validation must be above 0, and at most a half");
}

void ValidateDescendant(const TrainOptions& options) {
  const bool is_svm = options.algorithm == Algorithm::kSvm;
  const bool is_network = options.algorithm == Algorithm::kNetwork;
  const auto needs = [](bool holds, const std::string& what, const char* algorithm) {
    Require(holds, fmt::format("{} needs {}", what, Mention(Option::kAlgorithm, algorithm)));
  };
  needs(is_svm || !options.c, Mention(Option::kC), "svm");
  needs(is_network || options.network == NetworkOptions(),
        "setting layers, an activation, a solver, batches, L2 or early stopping", "network");
  Require(is_svm || is_network || !options.tolerance,
          Mention(Option::kTolerance) + " needs the algorithm svm or network");
  if (!IsDescendant(options)) return;
  ValidateNetwork(options.network);
  Require(IsPositive(options.c.value_or(1)), "C must be above 0, and finite");
  Require(IsNotNegative(options.tolerance.value_or(0)), "the tolerance must be 0 or more");
  Require(!options.margin && options.order != Order::kRestart && options.order != Order::kRandom,
          fmt::format("{} takes no margin, and makes whole passes, so its order is cyclic, "
                      "random-cycle or shuffle",
                      NameOf(options.algorithm)));
  Require(!is_svm || (options.eta == 1 && !options.learning_rate),
          "svm takes the best step each time, so it has no learning rate");
  // Its dual would have no single top, and its gap would prove nothing.
  Require(!is_svm || options.kernel != KernelType::kPoly || options.coef0 >= 0,
          "svm needs a coef0 of 0 or more, or the polynomial is no kernel");
  Require(!is_network || options.bias, "each unit of a network has a bias");
}

}  // namespace

void ThrowNeedsScorecard() {
  throw OptionError(
      fmt::format("{}, {}, {}, {} and {} need {}, which has no {} and no options of the plain "
                  "hyperplane or of kernels",
                  Mention(Option::kIncreasing), Mention(Option::kDecreasing),
                  Mention(Option::kBands), Mention(Option::kThreshold), Mention(Option::kCost),
                  Mention(Option::kAlgorithm, "scorecard"), Mention(Option::kTrace)));
}

void Validate(const TrainOptions& options) {
  ValidateRanges(options);
  const Preset& preset = PresetOf(options.algorithm);
  const bool has_kernel = options.kernel != KernelType::kLinear;
  ValidateScorecard(options);
  ValidateDescendant(options);
  Require(!has_kernel || preset.takes_kernel,
          "a kernel needs the algorithm dual, averaged, voted or svm");
  Require(
      !options.gamma || options.kernel == KernelType::kPoly || options.kernel == KernelType::kRbf,
      "gamma needs the kernel poly or rbf");
  Require(options.kernel != KernelType::kPrecomputed || options.scale != Scale::kStandard,
          "a precomputed kernel cannot be scaled");
  Require(!options.init || (!has_kernel && preset.takes_init),
          "the dual form, kernels, voting, svm and network take no starting weights");
  Require(
      preset.form != FormKind::kSearch ||
          (!options.order && !options.margin && !options.max_epochs && options.eta == 1),
      "fewest-errors is a search, with no order, margin, learning rate or epochs; it has a budget "
      "and a limit on updates");
  Require(IsPositive(options.budget.value_or(1)), "the budget must be above 0");
  Require(preset.form == FormKind::kSearch || (!options.budget && !options.keep_proof),
          fmt::format("{} and a certificate need {}", Mention(Option::kBudget),
                      Mention(Option::kAlgorithm, "fewest-errors")));

  const bool has_penalty = options.penalty.active();
  if (!options.one_vs_rest && !has_penalty && !options.plateau) return;
  Require(preset.takes_penalty, "one-vs-rest, a penalty and a plateau need the algorithm pla");
  Require(
      options.order != Order::kRestart && options.order != Order::kRandom && !options.max_updates,
      "one-vs-rest, a penalty and a plateau need whole passes: no limit on updates, and neither "
      "the order restart nor random");
  Require(options.margin.value_or(0) == 0 || (!has_penalty && !options.plateau),
          "a penalty and a plateau take no margin");
}

}  // namespace novikoff
