#include "lower_bound/merged_rows.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <numeric>

#include "simd/rows/exact_sum.h"

namespace novikoff {
namespace {

// Sets the unit, and returns each row's cost.
std::vector<uint32_t> WholeCosts(RowList rows, const std::function<double(size_t)>& weight_of,
                                 MergedRows& merged) {
  int exponent = INT_MIN;
  for (const uint32_t row : rows) exponent = std::max(exponent, std::ilogb(weight_of(row)));
  double total = 0;
  for (const uint32_t row : rows) total += std::ldexp(weight_of(row), -exponent);
  // A power of two, so that the division is exact. Whole weights stay whole, if they fit.
  merged.unit = std::ldexp(1.0, std::max(std::ilogb(total * (1 + 1e-6)) + exponent - 30, -1074));
  std::vector<uint32_t> costs;
  uint32_t divisor = 0;
  for (const uint32_t row : rows) {
    const double units = weight_of(row) / merged.unit;
    costs.push_back(static_cast<uint32_t>(units));
    merged.is_rounded = merged.is_rounded || costs.back() != units;
    divisor = std::gcd(divisor, costs.back());
  }
  if (merged.is_rounded) return costs;
  for (uint32_t& cost : costs) cost /= divisor;
  merged.unit *= divisor;
  return costs;
}

}  // namespace

MergedRows::MergedRows(const SignedRows& all, const std::function<double(size_t)>& weight_of,
                       bool zero_is_positive, Job& job)
    : data(all) {
  const std::vector<uint32_t> own_costs = WholeCosts(all.rows, weight_of, *this);
  const std::vector<uint32_t> firsts = FirstEqualRows(all, job);
  struct Side {
    uint32_t cost = 0;
    uint32_t row = UINT32_MAX;
  };
  std::vector<std::array<Side, 2>> sets(firsts.size());
  for (size_t i = 0; i < firsts.size(); ++i) {
    Side& side = sets[firsts[i]][all.Sign(all.rows[i]) > 0 ? 1 : 0];
    side = {side.cost + own_costs[i], std::min(side.row, all.rows[i])};
  }
  for (const auto& [negative, positive] : sets) {
    const uint32_t both = std::min(negative.cost, positive.cost);
    const bool is_positive = positive.cost > both;
    const auto [cost, row] = is_positive ? positive : negative;
    forced += both;
    if (cost == both) continue;
    const bool zero_is_right = !all.bias && is_positive == zero_is_positive;
    bool is_zero = true;
    all.ForEach(row, [&](size_t, double value) { is_zero = is_zero && value == 0; });
    if (is_zero) {
      forced += zero_is_right ? 0 : cost - both;
      continue;
    }
    places.push_back(static_cast<uint32_t>(rows.size()));
    rows.push_back(row);
    costs.push_back(cost - both);
    is_lenient.push_back(static_cast<uint8_t>(zero_is_right));
  }
}

int MergedRows::SignOfLead(size_t i, std::span<const double> plane) const {
  double lead = 0;
  double size = 0x1p-1000;
  data.ForEach(rows[i], [&](size_t column, double value) {
    lead += plane[column] * value;
    size += std::abs(plane[column] * value);
  });
  if (std::abs(lead) > size * static_cast<double>(width()) * 0x1p-51) return lead > 0 ? 1 : -1;
  ExactSum sum;
  data.ForEach(rows[i], [&](size_t column, double value) { sum.AddProduct(plane[column], value); });
  return sum.Sign();
}

uint64_t MergedRows::CostOf(std::span<const double> plane, RowList some) const {
  if (!std::ranges::all_of(plane, [](double value) { return std::isfinite(value); }))
    return UINT64_MAX;
  uint64_t cost = 0;
  for (const uint32_t i : some) cost += IsRight(i, plane) ? 0 : costs[i];
  return cost;
}

}  // namespace novikoff
