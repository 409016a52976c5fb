#include "train/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "matrix/row_scaler.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

Scale ScaleOf(const TrainOptions& options) {
  return options.scale.value_or(options.kernel == KernelType::kPrecomputed
                                    ? Scale::kNone
                                    : PresetOf(options.algorithm).scale);
}

FormKind FormOf(const TrainOptions& options) {
  return options.kernel == KernelType::kLinear ? PresetOf(options.algorithm).form : FormKind::kDual;
}

Budget BudgetOf(const TrainOptions& options, const DataSummary& summary) {
  if (options.max_epochs || options.max_updates || summary.rows == 0)
    return {options.max_epochs.value_or(kNoLimit), options.max_updates.value_or(kNoLimit)};
  const size_t row_work = (summary.columns + 40) * PlaneCount(summary.class_count);
  return PresetOf(options.algorithm)
      .budget({summary.rows, static_cast<double>(summary.rows) * static_cast<double>(row_work),
               options.kernel != KernelType::kLinear});
}

bool HasGamma(KernelType kernel) {
  return kernel == KernelType::kPoly || kernel == KernelType::kRbf;
}

double GammaOf(const TrainOptions& options, const DataSummary& summary, const Scaling& scaling) {
  if (options.gamma || !HasGamma(options.kernel)) return options.gamma.value_or(1);
  if (options.kernel == KernelType::kRbf) {
    const double variance = TotalVariance(summary.moments, scaling);
    return variance > 0 ? 2 / variance : 1;
  }
  const double square = scaling.empty() ? 0 : MeanSquaredNorm(summary.moments, scaling);
  return square > 0 ? 1 / square : 1;
}

// About K(x, x) for a typical row: what one update adds to that row's own score.
double TypicalSelfProduct(const TrainOptions& options, const DataSummary& summary,
                          const Scaling& scaling) {
  if (options.kernel == KernelType::kRbf) return 1;
  if (options.kernel == KernelType::kPrecomputed)
    return std::abs(summary.total_diagonal) / static_cast<double>(summary.rows);
  const double square = MeanSquaredNorm(summary.moments, scaling);
  if (options.kernel == KernelType::kLinear) return square;
  const double gamma = GammaOf(options, summary, scaling);
  double power = 1;
  for (int i = 0; i < options.degree; ++i) power *= gamma * square + std::abs(options.coef0);
  return power;
}

std::vector<double> StartingCoefficients(const TrainOptions& options, const DataSummary& summary,
                                         const Scaling& scaling) {
  const size_t planes = PlaneCount(summary.class_count);
  const size_t columns = summary.columns;
  std::vector<double> flat(planes * (columns + 1));
  if (!options.init) return flat;
  const LinearModel& init = *options.init;
  if (init.biases.size() != planes || init.weights.size() != planes * columns) {
    throw OptionError(fmt::format("the starting weights need {} row(s) of {} weights and a bias",
                                  planes, columns));
  }
  for (size_t p = 0; p < planes; ++p) {
    const std::span<double> plane = std::span(flat).subspan(p * (columns + 1), columns + 1);
    for (size_t j = 0; j < columns; ++j) plane[j] = init.weights[p * columns + j];
    plane.back() = init.biases[p];
    Rescale(scaling, plane.first(columns), plane.back());
  }
  return flat;
}

}  // namespace

bool NeedsMoments(const TrainOptions& options) {
  if (options.kernel == KernelType::kPrecomputed) return false;
  return ScaleOf(options) == Scale::kStandard ||
         (PresetOf(options.algorithm).has_margin && !options.margin) ||
         (options.kernel == KernelType::kRbf && !options.gamma);
}

TrainState StartState(const TrainOptions& options, const DataSummary& summary) {
  TrainState state;
  if (ScaleOf(options) == Scale::kStandard) {
    state.scaling = StandardScaling(summary.moments, options.bias);
    CheckSpreads(summary.moments);
  }
  state.means = summary.moments.rows > 0 ? summary.moments.Means() : summary.mean.Values();

  // From zero, with no penalty and no fixed margin, eta only scales the result. Applying it at the
  // end keeps that true in floating point.
  const bool eta_only_scales = !options.init && options.margin.value_or(0) == 0 &&
                               !options.penalty.active() && !IsDescendant(options);
  state.unit = eta_only_scales ? options.eta : 1;
  if (options.margin) {
    state.margin = *options.margin;
  } else if (PresetOf(options.algorithm).has_margin) {
    const double mean_weight = summary.total_weight / static_cast<double>(summary.rows);
    state.margin = options.eta / state.unit * mean_weight *
                   TypicalSelfProduct(options, summary, state.scaling);
  }
  if (!std::isfinite(state.margin))
    throw DataError("the margin overflowed; scale the features or the weights");
  if (FormOf(options) != FormKind::kDual) {
    state.coefficients = StartingCoefficients(options, summary, state.scaling);
  }
  return state;
}

Plan MakePlan(const TrainOptions& options, const DataSummary& summary, const TrainState& state) {
  const Preset& preset = PresetOf(options.algorithm);
  const bool tie_is_mistake = options.zero_score == ZeroScore::kMistake;
  return {.algorithm = options.algorithm,
          .form = FormOf(options),
          .rule = preset.rule,
          .keeper = preset.keeper,
          .order = options.order.value_or(preset.order),
          .budget = BudgetOf(options, summary),
          .seed = options.seed,
          .kernel = {options.kernel, GammaOf(options, summary, state.scaling), options.degree,
                     options.coef0},
          .scale = ScaleOf(options),
          .bias = options.bias,
          .tie_is_mistake = tie_is_mistake,
          .zero_is_positive = options.zero_is_positive.value_or(tie_is_mistake),
          .step = options.eta / state.unit,
          .unit = state.unit,
          .margin = state.margin,
          .learning_rate = options.eta == 1 ? options.learning_rate : options.eta,
          .penalty = options.penalty,
          .plateau = options.plateau ? &*options.plateau : nullptr,
          .init = options.init ? &*options.init : nullptr};
}

TrainOptions AsPlanned(TrainOptions options, const Plan& plan) {
  options.order = plan.order;
  options.scale = plan.scale;
  options.margin = plan.margin * plan.unit;
  options.learning_rate = plan.learning_rate;
  if (HasGamma(plan.kernel.type)) options.gamma = plan.kernel.gamma;
  if (plan.budget.epochs != kNoLimit) options.max_epochs = plan.budget.epochs;
  if (plan.budget.updates != kNoLimit) options.max_updates = plan.budget.updates;
  return options;
}

}  // namespace novikoff
