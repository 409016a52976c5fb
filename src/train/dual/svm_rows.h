// What the SVM knows of each row, and which rows are worth its next passes.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "train/problem.h"

namespace novikoff {

struct alignas(32) SvmRow {
  double alpha = 0;
  // The most that alpha may be. It is zero for a row that takes no part.
  double cap = 0;
  // K(x, x), and 1 more for a bias: what a unit of alpha adds to the row's own lead.
  double self_product = 1;
  double sign = 0;

  // The alpha that makes up the lead's shortfall from the margin, as far as its limits allow.
  double Best(double shortfall) const {
    return std::clamp(alpha + shortfall / self_product, 0.0, cap);
  }
  // How far the lead is off the margin, if alpha can move to mend that. Otherwise it is negative,
  // by as much as the lead must change first.
  double Misfit(double shortfall) const {
    constexpr double kNever = std::numeric_limits<double>::lowest();
    return std::max(alpha < cap ? shortfall : kNever, alpha > 0 ? -shortfall : kNever);
  }
};

// One for each row of the matrix, without its sign. A row that is listed twice has twice the cap.
std::vector<SvmRow> SvmRowsOf(const Problem& problem, double c);

// The misfits, and the rows that are near enough to the margin to become ones.
Buffer<uint32_t> RowsNearMargin(std::span<const SvmRow> rows, std::span<const double> shortfalls);

// With a kernel an update costs a kernel value for every row. So a few hundred of the worst misfits
// are first settled among themselves, on their Gram matrix. Returns those whose alpha is to change,
// and writes it to `wanted`.
Buffer<uint32_t> SettleWorstRows(const Problem& problem, std::span<const SvmRow> rows,
                                 std::span<const double> shortfalls, std::span<double> wanted);

}  // namespace novikoff
