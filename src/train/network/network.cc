#include "train/network/network.h"

#include <fmt/format.h>

#include <cmath>

#include "matrix/checks.h"
#include "train/model_of.h"
#include "train/network/backpropagation.h"
#include "train/order.h"

namespace novikoff {
namespace {

// With the solver's moments and the best weights so far, these take about 3 GB.
constexpr double kMostNetworkWeights = 1e8;

// Glorot and Bengio's uniform weights, which keep the signal's size from layer to layer.
NetworkModel RandomNetwork(const Problem& problem, const NetworkOptions& options) {
  std::vector<size_t> sizes = {problem.features.columns};
  sizes.append_range(options.hidden);
  sizes.push_back(problem.targets.planes);
  double count = 0;
  for (size_t index = 1; index < sizes.size(); ++index) {
    count += static_cast<double>(sizes[index - 1] + 1) *
             static_cast<double>(RoundUp(sizes[index], kLayerBlock));
  }
  if (count > kMostNetworkWeights) {
    throw DataError(Code::kOverLimit,
                    fmt::format("layers of {} units are over the limit of {:.0f} weights",
                                fmt::join(sizes, ", "), kMostNetworkWeights));
  }
  NetworkModel network = {problem.scaling, options.activation, {}};
  Random random(problem.plan.seed, kDrawStream);
  for (size_t index = 1; index < sizes.size(); ++index) {
    const double limit = std::sqrt(6 / static_cast<double>(sizes[index - 1] + sizes[index]));
    const auto draw = [&](size_t size) {
      std::vector<float> values(size);
      for (float& value : values) value = static_cast<float>(limit * (2 * random.Uniform() - 1));
      return values;
    };
    network.layers.push_back({draw(sizes[index - 1] * sizes[index]), draw(sizes[index])});
  }
  return network;
}

struct Split {
  std::vector<uint32_t> training;
  std::vector<uint32_t> validation;
};

// Each class gives its share of the held-out rows, rounded down, so none is lost to training.
Split HoldOut(const Problem& problem, double share) {
  std::vector<uint32_t> shuffled(problem.rows.size());
  Random(problem.plan.seed, kSweepStream).Permute(problem.rows, shuffled.data());
  std::vector<double> due(problem.class_count);
  std::vector<bool> is_held(problem.features.rows);
  for (const uint32_t row : shuffled) {
    double& own = due[static_cast<size_t>(problem.targets.labels[row])];
    own += share;
    // Ten tenths add up to a little less than 1.
    if (own < 1 - 1e-9) continue;
    own -= 1;
    is_held[row] = true;
  }
  Split split;
  for (const uint32_t row : problem.rows)
    (is_held[row] ? split.validation : split.training).push_back(row);
  return split;
}

}  // namespace

TrainResult TrainNetwork(const Problem& problem, const TrainOptions& options) {
  const Plan& plan = problem.plan;
  const NetworkOptions& own = options.network;
  CheckRowsAreFinite(problem.features, problem.rows, problem.job);
  NetworkModel network = RandomNetwork(problem, own);
  Split split = HoldOut(problem, own.validation_share);
  const bool stops_early =
      own.early_stopping.value_or(problem.rows.size() >= 500 && split.validation.size() >= 40 &&
                                  !options.max_epochs && !options.max_updates);
  if (!stops_early) split.training.assign(problem.rows.begin(), problem.rows.end());
  if (stops_early && split.validation.empty()) {
    throw DataError(fmt::format("no class has enough rows to hold some out for {}",
                                Mention(Option::kEarlyStopping)));
  }

  Backpropagation learner(problem, own, network);
  // An epoch of few updates cannot be expected to gain much.
  const uint64_t patience = own.patience.value_or(
      std::max<size_t>(10, 100 / DivideUp(split.training.size(), own.batch_size)));
  RowOrder order(plan.order, split.training, plan.seed, 0);
  TrainResult result;
  result.stop_reason = StopReason::kMaxEpochs;
  double best = HUGE_VAL;
  for (uint64_t idle = 0; result.epochs < plan.budget.epochs;) {
    if (learner.updates() == plan.budget.updates) {
      result.stop_reason = StopReason::kMaxUpdates;
      break;
    }
    problem.job.Report(std::max(
        static_cast<double>(result.epochs++) / static_cast<double>(plan.budget.epochs),
        static_cast<double>(learner.updates()) / static_cast<double>(plan.budget.updates)));
    double loss = result.losses.emplace_back(learner.Learn(order.Upcoming()));
    order.Advance(split.training.size(), 0);
    if (stops_early) loss = result.validation_losses.emplace_back(learner.Loss(split.validation));
    if (!std::isfinite(loss)) ThrowOverflow();
    idle = loss < best - options.tolerance.value_or(1e-4) ? 0 : idle + 1;
    if (stops_early && loss < best) network.layers = learner.Layers();
    best = std::min(best, loss);
    if (idle > patience) {
      result.stop_reason = StopReason::kNoProgress;
      break;
    }
  }
  if (!stops_early) network.layers = learner.Layers();
  result.updates = learner.updates();
  result.model = ModelOfNetwork(problem, std::move(network));
  return result;
}

}  // namespace novikoff
