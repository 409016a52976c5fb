// The rows as the proofs count them: with whole costs, and each set of equal rows as one.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "separability/signed_rows.h"

namespace novikoff {

// The best hyperplane so far: its weights and then its bias, and the cost of its errors.
struct Incumbent {
  uint64_t cost = UINT64_MAX;
  std::vector<double> plane = {};

  void Offer(const Incumbent& other) {
    if (other.cost < cost) *this = other;
  }
};

struct MergedRows {
  MergedRows(const SignedRows& all, const std::function<double(size_t)>& weight_of,
             bool zero_is_positive, Job& job);

  size_t size() const { return rows.size(); }
  // The length of z.
  size_t width() const { return data.features.columns + (data.bias ? 1 : 0); }
  // -1, 0 or 1, exactly.
  int SignOfLead(size_t i, std::span<const double> plane) const;
  bool IsRight(size_t i, std::span<const double> plane) const {
    return SignOfLead(i, plane) + is_lenient[i] > 0;
  }
  // Of the wrong ones among some of the rows.
  uint64_t CostOf(std::span<const double> plane, RowList some) const;

  SignedRows data;
  // A cost is a weight in these units, rounded down. All costs add up to less than 2^31.
  double unit = 1;
  bool is_rounded = false;
  // What every hyperplane pays: for equal rows with opposite labels, the lighter label's cost.
  uint64_t forced = 0;
  // For each set, the first row of its heavier label, and what that label costs beyond the other.
  std::vector<uint32_t> rows;
  std::vector<uint32_t> costs;
  // Whether a score of zero counts as right. With a bias it never needs to, since a small shift
  // takes a hyperplane off its rows and changes no prediction.
  std::vector<uint8_t> is_lenient;
  // 0, 1, 2 and so on: the places of all the rows.
  std::vector<uint32_t> places;
};

}  // namespace novikoff
