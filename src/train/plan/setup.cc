#include "train/plan/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "matrix/checks.h"
#include "novikoff/names.h"
#include "train/model_of.h"

namespace novikoff {
namespace {

// Weights and their bookkeeping then stay within a few gigabytes.
constexpr double kMostWeights = 5e8;

void CheckCardFitsData(const ScorecardOptions& card, const Dataset& data) {
  for (const size_t size : {card.categories.size(), card.directions.size()}) {
    if (size != 0 && size != data.features.columns)
      throw OptionError("a scorecard's categories and directions need an item for each feature");
  }
  for (size_t j = 0; j < card.directions.size(); ++j) {
    if (card.directions[j] == 0) continue;
    const std::string option =
        Mention(card.directions[j] > 0 ? Option::kIncreasing : Option::kDecreasing);
    if (data.class_count > 2) {
      throw DataError(fmt::format("{} needs two classes, not {}; name the positive one with {}",
                                  option, data.class_count, Mention(Option::kPositive)));
    }
    if (!card.categories.empty() && card.categories[j] > 0) {
      throw DataError(fmt::format("{} needs a column of numbers, but {} holds categories", option,
                                  j < card.names.size() ? Quoted(card.names[j]) : "one of them"));
    }
  }
}

}  // namespace

void CheckOptionsFitData(const TrainOptions& options, const Dataset& data) {
  CheckCardFitsData(options.scorecard, data);
  const Matrix& features = data.features;
  if (!options.class_weights.empty() && options.class_weights.size() != data.class_count) {
    throw OptionError(fmt::format("there are {} classes but {} class weights", data.class_count,
                                  options.class_weights.size()));
  }
  if (options.kernel == KernelType::kPrecomputed &&
      (features.columns != features.rows || features.is_sparse())) {
    throw DataError(fmt::format(
        "a precomputed kernel must be a dense square matrix of shape ({0}, {0}), not {2}({0}, {1})",
        features.rows, features.columns, features.is_sparse() ? "a sparse one of shape " : ""));
  }
  if (data.class_count > 2 &&
      static_cast<double>(data.class_count * features.columns) > kMostWeights) {
    throw DataError(fmt::format("{} classes times {} features is over the limit of {:.0f} weights",
                                data.class_count, features.columns, kMostWeights));
  }
  if (PresetOf(options.algorithm).needs_two_classes && data.class_count > 2) {
    throw DataError(fmt::format("{} needs two classes, not {}; train one against the rest",
                                NameOf(options.algorithm), data.class_count));
  }
  const bool has_penalty = options.penalty.active();
  if ((has_penalty || options.plateau) && data.class_count > 2 && !options.one_vs_rest) {
    throw OptionError("with several classes, a penalty and a plateau need one-vs-rest");
  }
  if (options.plateau &&
      std::any_of(options.plateau->validation_rows.begin(), options.plateau->validation_rows.end(),
                  [&](uint32_t row) { return row >= features.rows; })) {
    throw OptionError("a validation row lies outside the matrix");
  }
}

void CheckResumable(const TrainOptions& options) {
  if (!PresetOf(options.algorithm).can_resume || options.kernel != KernelType::kLinear) {
    throw OptionError(
        "only pla and the linear averaged perceptron can learn in batches, and only they and the "
        "scorecard can stream their rows");
  }
}

Targets MakeTargets(const Dataset& data, const TrainOptions& options) {
  Targets targets;
  targets.labels = data.labels.data();
  targets.row_weights = data.weights;
  targets.class_weights = options.class_weights;
  if (data.class_count == 2) {
    targets.positives = {1};
    return targets;
  }
  targets.planes = data.class_count;
  if (options.one_vs_rest) {
    targets.weigh_positives_only = true;
    targets.positives.resize(targets.planes);
    std::iota(targets.positives.begin(), targets.positives.end(), 0);
  }
  return targets;
}

Buffer<uint32_t> RowsThatCount(const Dataset& data, const Targets& targets,
                               const TrainOptions& options, Job& job) {
  Buffer<uint32_t> rows = ListRows(data);
  if (!targets.weighted()) return rows;
  const auto is_weightless = [&](uint32_t row) { return targets.Weight(row, false) == 0; };
  std::vector<uint32_t> weightless;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(weightless), is_weightless);
  if (weightless.empty()) return rows;
  CheckRowsAreFinite(data.features, weightless, job);
  // A penalty shrinks the weights at every visit, so there such rows still take their turns.
  const bool has_penalty = options.penalty.active();
  if (has_penalty && weightless.size() < rows.size()) return rows;
  rows.resize(
      static_cast<size_t>(std::remove_if(rows.begin(), rows.end(), is_weightless) - rows.begin()));
  return rows;
}

void AddToSummary(const Dataset& data, RowList rows, const Targets& targets,
                  const TrainOptions& options, bool measure, Job& job, DataSummary& summary) {
  summary.rows += rows.size();
  summary.columns = data.features.columns;
  summary.class_count = data.class_count;
  if (!measure) return;
  if (!targets.weighted()) {
    summary.total_weight += static_cast<double>(rows.size());
  } else {
    for (const uint32_t row : rows) summary.total_weight += targets.Weight(row);
  }
  if (NeedsMoments(options)) {
    summary.moments.Widen(summary.columns);
    summary.moments.Add(data.features, rows, job);
  } else if (options.measure_means) {
    summary.mean.Add(data.features, rows, job);
  }
  if (options.kernel == KernelType::kPrecomputed) {
    CheckRowsAreFinite(data.features, rows, job);
    for (const uint32_t row : rows) summary.total_diagonal += DenseValue(data.features, row, row);
  }
}

uint64_t EpochsCounted(const Budget& budget, uint64_t converged_after, size_t rows) {
  return std::min(budget.epochs == kNoLimit ? converged_after : budget.epochs,
                  UINT64_MAX / 4 / rows);
}

Model ModelOfState(const TrainState& state, const TrainOptions& options, size_t columns,
                   size_t class_count) {
  std::vector<double> flat = MeanCoefficients(state.coefficients, state.lag, state.visits);
  flat.resize(PlaneCount(class_count) * (columns + 1));
  const Context context;
  Job job(context);
  const Plan plan = MakePlan(options, {}, state);
  const Problem problem = {{.columns = columns}, {}, class_count, {}, plan, state.scaling, job};
  Model model = TimesUnit(problem, ModelOfCoefficients(problem, flat));
  model.schema.means = state.means;
  return model;
}

std::vector<double> BalancedClassWeights(const Dataset& data) {
  const Context context;
  Job job(context);
  CheckDataset(data, job);
  std::vector<double> totals;
  AddClassTotals(data, totals);
  return BalanceTotals(totals);
}

void AddClassTotals(const Dataset& data, std::vector<double>& totals) {
  totals.resize(data.class_count);
  for (const uint32_t row : ListRows(data)) ++totals[static_cast<size_t>(data.labels[row])];
}

std::vector<double> BalanceTotals(std::vector<double> totals) {
  const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
  const auto present = static_cast<double>(
      std::count_if(totals.begin(), totals.end(), [](double total) { return total > 0; }));
  for (double& total : totals) total = total > 0 ? sum / (present * total) : 1;
  return totals;
}

}  // namespace novikoff
