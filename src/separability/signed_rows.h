// The vectors z_i = y_i (x_i, 1) of a two-class problem, and passes over all of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "base/rows.h"
#include "novikoff/data.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {

struct SignedRows {
  // Row-major.
  Matrix features;
  RowList rows;
  const int32_t* labels;
  int32_t positive;
  // Without a bias the last element of z is 0.
  bool bias = true;

  double Sign(size_t row) const { return PlusOrMinus(labels[row] == positive); }

  // Calls visit(column, value) for the stored values of z.
  template <class Visit>
  void ForEach(size_t row, const Visit& visit) const {
    const double sign = Sign(row);
    ForEachValue(features, row, [&](size_t column, double value) { visit(column, sign * value); });
    if (bias) visit(features.columns, sign);
  }
};

// u.z for each of the rows, in their order. `plane` is the weights and then the bias. Each has the
// exact sign, and is the same on every machine.
std::vector<double> Leads(const SignedRows& data, std::span<const double> plane, Job& job);

double Radius(const SignedRows& data, Job& job);

// The same for equal rows, however they are stored.
uint64_t HashOfRow(const Matrix& matrix, size_t row);

// For each position, the first that has an equal row.
std::vector<uint32_t> FirstEqualRows(const SignedRows& data, Job& job);

// The first row that repeats an earlier one with the opposite label, and that one.
std::optional<std::pair<uint32_t, uint32_t>> FindContradiction(const SignedRows& data, Job& job);

}  // namespace novikoff
