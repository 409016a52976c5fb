#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/model_check.h"
#include "novikoff/error.h"
#include "novikoff/train.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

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
  Require(IsPositive(options.eta), "the learning rate eta must be above 0");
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
  Require(!has_kernel || preset.takes_kernel,
          "a kernel needs the algorithm dual, averaged or voted");
  Require(
      !options.gamma || options.kernel == KernelType::kPoly || options.kernel == KernelType::kRbf,
      "gamma needs the kernel poly or rbf");
  Require(options.kernel != KernelType::kPrecomputed || options.scale != Scale::kStandard,
          "a precomputed kernel cannot be scaled");
  Require(!options.init || (!has_kernel && preset.takes_init),
          "the dual form, kernels and voting start from zero, so they take no starting weights");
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
