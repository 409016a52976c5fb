#include "train/error_cost.h"

#include <algorithm>
#include <cmath>

#include "model/linear/linear_scorer.h"

namespace novikoff {

ErrorCost::ErrorCost(const Problem& problem)
    : problem_(problem), weighted_(problem.targets.weighted()) {
  if (!weighted_) return;
  double heaviest = 0;
  for (const uint32_t row : problem.rows)
    heaviest = std::max(heaviest, problem.targets.Weight(row));
  // A power of two keeps whole weights in their exact ratios.
  exponent_ = std::ilogb(kLargest) - 2 - std::ilogb(heaviest);
}

int32_t ErrorCost::OfRow(size_t row) const {
  if (!weighted_) return 1;
  return std::max(
      1, static_cast<int32_t>(std::lround(std::ldexp(problem_.targets.Weight(row), exponent_))));
}

uint64_t ErrorCost::OfModel(const LinearModel& model, RowList rows, uint64_t limit) const {
  const LinearScorer scorer(model.weights, model.biases, problem_.plan.zero_is_positive,
                            problem_.features);
  const double row_work = static_cast<double>(model.biases.size()) * RowWork(problem_.features);
  std::atomic<uint64_t> total = 0;
  problem_.job.ForRanges(rows.size(), row_work / 4, [&](size_t begin, size_t end) {
    const uint64_t before = total;
    if (before > limit) return;
    uint64_t cost = 0;
    scorer.FindErrors(rows.subspan(begin, end - begin), problem_.targets.labels, 1,
                      [&](size_t position) {
                        cost += static_cast<uint64_t>(OfRow(rows[begin + position]));
                        return before + cost <= limit;
                      });
    total += cost;
  });
  return total;
}

}  // namespace novikoff
