#include "separability/margin_passes.h"

#include <algorithm>
#include <numeric>

namespace novikoff {

MarginPasses::MarginPasses(const SignedRows& data)
    : data_(data),
      kernels_(RowKernelsFor(data.features)),
      alphas_(data.rows.size()),
      weights_(PaddedSize(data.features.columns)) {
  for (const uint32_t row : data.rows) {
    double& square = squares_.emplace_back(1e-300);
    data.ForEach(row, [&](size_t, double value) { square += value * value; });
  }
}

// It drops from `positions` the rows that are well on their side.
double MarginPasses::Pass(std::vector<uint32_t>& positions, Budget& budget) {
  for (size_t k = positions.size(); k > 1; --k)
    std::swap(positions[k - 1], positions[random_.Below(k)]);
  budget.Spend(static_cast<double>(positions.size()) * 2 * RowWork(data_.features));
  double least = HUGE_VAL;
  const double* weights = weights_.data();
  std::erase_if(positions, [&](uint32_t i) {
    const uint32_t row = data_.rows[i];
    double dot = 0;
    double l1_norm = 0;
    kernels_.portable_dots(data_.features, row, row + 1, &weights, 1, &dot, &l1_norm);
    const double lead = data_.Sign(row) * (dot + bias_);
    least = std::min(least, lead);
    const double step = std::max((1 - lead) / squares_[i], -alphas_[i]);
    if (step == 0) return lead > 1.1;
    alphas_[i] += step;
    kernels_.add(data_.features, row, data_.Sign(row) * step, weights_.data());
    bias_ += data_.bias ? data_.Sign(row) * step : 0;
    return false;
  });
  return least;
}

NearestPoint MarginPasses::Run(double work, double work_if_separated, Budget& budget) {
  NearestPoint found;
  const double start = budget.left;
  for (double least = 0; least < 1 - 1e-9 && start - budget.left < work && !budget.spent();) {
    std::vector<uint32_t> positions(alphas_.size());
    std::iota(positions.begin(), positions.end(), 0);
    least = Pass(positions, budget);
    for (int pass = 0; pass < 7; ++pass) Pass(positions, budget);
    std::vector<double> plane(weights_.data(), weights_.data() + data_.features.columns);
    plane.push_back(bias_);
    if (!std::ranges::all_of(plane, [](double value) { return std::abs(value) < 1e100; }))
      return {};
    if (std::ranges::min(Leads(data_, plane, budget.job)) <= 0) continue;
    found.separator = std::move(plane);
    work = work_if_separated;
  }
  const double total = std::accumulate(alphas_.begin(), alphas_.end(), 0.0);
  for (size_t i = 0; i < alphas_.size(); ++i) {
    if (alphas_[i] > 0) found.rows.push_back({data_.rows[i], alphas_[i] / total});
  }
  return found;
}

}  // namespace novikoff
