#include "train/fewest_errors/whitened_rows.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "matrix/moments.h"
#include "matrix/row_scaler.h"

namespace novikoff {
namespace {

constexpr size_t kSlopeBytes = size_t{512} << 10U;

void Normalize(std::vector<double>& vector) {
  const double length = std::sqrt(Cholesky<double>::Dot(vector, vector, vector.size()));
  for (double& value : vector) value = length > 0 ? value / length : 0;
}

}  // namespace

WhitenedRows::WhitenedRows(const Problem& problem, const ErrorCost& costs)
    : problem_(problem), stride_(RoundUp(problem.rows.size(), 16)) {
  Moments moments(problem.features.columns);
  moments.Add(problem.features, problem.rows, problem.job);
  scaling_ = StandardScaling(moments, problem.plan.bias);
  for (const uint32_t row : problem.rows) costs_.push_back(costs.OfRow(row));
  Factor();
  if (kept_.empty()) return;

  // As many directions as stay in cache, or else just the axes.
  directions_.assign(
      std::max(dimensions(), std::min<size_t>(16 * dimensions(), kSlopeBytes / (4 * stride_))),
      std::vector<double>(dimensions()));
  slopes_.assign(directions_.size() * stride_, 0);
  Whiten();
  Random random(problem.plan.seed, UINT64_MAX);
  for (size_t k = 0; k < directions_.size(); ++k) {
    if (k < dimensions()) {
      directions_[k][k] = 1;
      double sum = 0;
      for (size_t i = 0; i < rows(); ++i) sum += static_cast<double>(slopes(k)[i]) * costs_[i];
      start_.push_back(sum);
      continue;
    }
    for (double& value : directions_[k]) value = random.Bell();
    Normalize(directions_[k]);
    Project(directions_[k], &slopes_[k * stride_]);
  }
}

template <class Visit>
void WhitenedRows::ForEachRow(size_t begin, size_t end, const Visit& visit) const {
  const RowScaler scaler(problem_.features, scaling_);
  MatrixBuffer scaled(problem_.features.columns, false);
  for (size_t i = begin; i < end; ++i) {
    scaled.Clear();
    scaler.Append(problem_.rows.subspan(i), 1, scaled);
    scaled.values.push_back(problem_.plan.bias ? 1 : 0);
    visit(i, scaled.values.data());
  }
}

void WhitenedRows::Factor() {
  const size_t width = problem_.features.columns + 1;
  std::vector<double> products(width * width);
  ForEachRow(0, rows(), [&](size_t i, const double* x) {
    if (i % 256 == 0) problem_.job.Poll();
    for (size_t j = 0; j < width; ++j) {
      for (size_t k = 0; k <= j && x[j] != 0; ++k) products[j * width + k] += x[j] * x[k];
    }
  });
  for (size_t j = 0; j < width; ++j) {
    kept_.push_back(j);
    std::vector<double> line;
    line.reserve(kept_.size());
    for (const size_t k : kept_) line.push_back(products[j * width + k]);
    if (!factor_.Append(std::move(line), 1e-11)) kept_.pop_back();
  }
}

void WhitenedRows::Whiten() {
  problem_.job.ForRanges(rows(), 2.0 * static_cast<double>(dimensions() * dimensions()),
                         [&](size_t begin, size_t end) {
                           std::vector<double> z(dimensions());
                           ForEachRow(begin, end, [&](size_t i, const double* x) {
                             const double sign =
                                 problem_.targets.labels[problem_.rows[i]] == 1 ? 1 : -1;
                             for (size_t k = 0; k < z.size(); ++k) z[k] = sign * x[kept_[k]];
                             factor_.SolveLower(z);
                             Normalize(z);
                             for (size_t k = 0; k < z.size(); ++k)
                               slopes_[k * stride_ + i] = static_cast<float>(z[k]);
                           });
                         });
}

void WhitenedRows::Project(const std::vector<double>& vector, float* dots) const {
  std::fill_n(dots, stride_, 0.0F);
  for (size_t k = 0; k < dimensions(); ++k) {
    const auto factor = static_cast<float>(vector[k]);
    const float* axis = slopes(k);
    for (size_t i = 0; i < stride_; ++i) dots[i] += factor * axis[i];
  }
}

LinearModel WhitenedRows::Model(std::vector<double> point) const {
  factor_.SolveUpper(point);
  Normalize(point);
  std::vector<double> weights(problem_.features.columns + 1);
  for (size_t k = 0; k < dimensions(); ++k) weights[kept_[k]] = point[k];
  double bias = weights.back();
  weights.pop_back();
  Unscale(scaling_, weights, bias);
  return {weights, {bias}};
}

}  // namespace novikoff
