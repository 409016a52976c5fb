#include "train/fewest_errors/fewest_errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "lower_bound/bound_search.h"
#include "model/linear/linear_scorer.h"
#include "novikoff/error.h"
#include "novikoff/separability.h"
#include "train/error_cost.h"
#include "train/fewest_errors/annealer.h"
#include "train/fewest_errors/whitened_rows.h"
#include "train/model_of.h"

namespace novikoff {
namespace {

constexpr size_t kMostFeatures = 1000;
// About half a second on two cores.
constexpr double kDefaultBudget = 2e9;

struct Candidate {
  double errors = HUGE_VAL;
  LinearModel model;
};

// Many short chains find more than a few long ones, as long as each has time to cool.
uint64_t ChainLength(uint64_t budget, size_t dimensions) {
  const uint64_t chains = std::max<uint64_t>(2, budget / (4000 * dimensions) / 2 * 2);
  return DivideUp(budget, chains);
}

class ErrorSearch {
 public:
  ErrorSearch(const Problem& problem, const TrainOptions& options, TrainResult& result)
      : problem_(problem),
        result_(result),
        merged_(
            {problem.features, problem.rows, problem.targets.labels, 1, problem.plan.bias},
            [&](size_t row) { return problem.targets.Weight(row); }, problem.plan.zero_is_positive,
            problem.job),
        bound_(merged_, options.budget.value_or(kDefaultBudget),
               result.proof ? &*result.proof : nullptr, problem.job),
        rows_(problem, ErrorCost(problem)) {}

  Candidate Run() {
    // One class for all rows is sometimes the best there is.
    for (const double bias : {-1, 1})
      Keep(
          Judge({std::vector<double>(problem_.features.columns), {problem_.plan.bias ? bias : 0}}));
    if (problem_.plan.init != nullptr) Keep(Judge(*problem_.plan.init));
    // A few chains and a short try at a proof settle a small problem.
    RunChains(2);
    bound_.RaiseBriefly();
    for (size_t chains = 8; !bound_.is_met() && RunChains(chains);)
      chains = std::min<size_t>(4 * chains, 128);
    bound_.Raise();
    const std::vector<double>& plane = bound_.plane();
    Keep(Judge({{plane.begin(), plane.end() - 1}, {plane.back()}}));

    result_.lower_bound = bound_.bound();
    result_.optimal =
        result_.lower_bound >= best_.errors - (merged_.is_rounded ? MedianWeight() / 1000 : 0);
    if (result_.proof) {
      result_.proof->lower_bound = bound_.proof_bound();
      result_.proof->unit = merged_.unit;
    }
    return best_;
  }

 private:
  double MedianWeight() const {
    std::vector<double> weights;
    for (const uint32_t row : problem_.rows) weights.push_back(problem_.targets.Weight(row));
    const auto middle = weights.begin() + (std::ssize(weights) - 1) / 2;
    std::ranges::nth_element(weights, middle);
    return *middle;
  }

  Candidate Judge(LinearModel model) const {
    double errors = 0;
    LinearScorer(model.weights, model.biases, problem_.plan.zero_is_positive, problem_.features)
        .FindErrors(problem_.rows, problem_.targets.labels, 1, [&](size_t position) {
          errors += problem_.targets.Weight(problem_.rows[position]);
          return true;
        });
    return {errors, std::move(model)};
  }

  void Keep(Candidate candidate) {
    if (candidate.errors >= best_.errors) return;
    best_ = std::move(candidate);
    std::vector<double> plane = best_.model.weights;
    plane.push_back(best_.model.biases[0]);
    bound_.Offer(plane);
  }

  // Chains run in rounds of fixed size, so stopping early does not depend on the threads. Returns
  // whether there were line searches left for any.
  bool RunChains(size_t count) {
    const uint64_t budget = rows_.dimensions() == 0 ? 0 : problem_.plan.budget.updates;
    if (result_.updates >= budget) return false;
    const uint64_t length = ChainLength(budget, rows_.dimensions() + 1);
    std::vector<Candidate> found(
        std::min<uint64_t>(count, DivideUp(budget - result_.updates, length)));
    Job& job = problem_.job;
    const size_t threads =
        job.ThreadsFor(static_cast<double>(length * found.size() * problem_.rows.size()));
    job.ForEach(found.size(), threads, [&](size_t i, size_t) {
      const uint64_t before = result_.updates + i * length;
      job.Report(static_cast<double>(before) / static_cast<double>(budget));
      const Random random(problem_.plan.seed, before / length);
      found[i] = Judge(rows_.Model(Anneal(rows_, std::min(length, budget - before), random, job)));
    });
    result_.updates = std::min(budget, result_.updates + found.size() * length);
    for (Candidate& candidate : found) Keep(std::move(candidate));
    return true;
  }

  const Problem& problem_;
  TrainResult& result_;
  MergedRows merged_;
  BoundSearch bound_;
  WhitenedRows rows_;
  Candidate best_;
};

}  // namespace

TrainResult SearchFewestErrors(const Problem& problem, const TrainOptions& options) {
  const size_t columns = problem.features.columns;
  const Dataset data = {.features = problem.features,
                        .labels = {problem.targets.labels, problem.features.rows},
                        .subset = problem.rows};
  SeparabilityOptions asked = {.bias = problem.plan.bias};
  asked.budget = std::max(asked.budget, options.budget.value_or(0));
  const Separability verdict = CheckSeparability(data, asked, problem.job.Nested());
  if (verdict.separable != true && columns > kMostFeatures) {
    throw DataError(
        fmt::format("{}, and fewest-errors searches at most {} features, not {}; use pocket",
                    verdict.separable ? "the data is not separable"
                                      : "it is undecided whether the data is separable",
                    kMostFeatures, columns));
  }

  TrainResult result;
  result.optimal = verdict.separable == true;
  if (options.keep_proof) result.proof.emplace();
  const Candidate best = result.optimal ? Candidate{0, {verdict.weights, {verdict.bias}}}
                                        : ErrorSearch(problem, options, result).Run();
  result.errors = best.errors;
  result.stop_reason = result.optimal ? StopReason::kConverged : StopReason::kMaxUpdates;
  result.model = ModelOfPlanes(problem, best.model);
  if (result.proof) {
    result.proof->weights = best.model.weights;
    result.proof->bias = best.model.biases[0];
    result.proof->has_bias = problem.plan.bias;
    result.proof->zero_is_positive = problem.plan.zero_is_positive;
    result.proof->errors = best.errors;
  }
  return result;
}

}  // namespace novikoff
