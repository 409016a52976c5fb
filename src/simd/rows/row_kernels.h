// The vector kernels that work on one row at a time. A table of them is chosen once for a matrix's
// storage and the machine's instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "novikoff/data.h"

namespace novikoff {

// Bounds the rounding error of w.x + b - margin, summed in any order, with or without FMA.
//
// A sum of n products is off by at most about n 2^-53 sum |w_j x_j|, and that sum is at most
// max |w_j| times the row's L1 norm, sum |x_j|. The bound doubles this, which pays for its own
// rounding, and has a floor that covers underflow. Overflow shows as a score that is not finite.
struct ErrorBound {
  double per_l1_norm = 0;
  double constant = 0;

  ErrorBound() = default;
  ErrorBound(size_t columns, double largest_weight, double largest_offset)
      : per_l1_norm(static_cast<double>(columns + 8) * 0x1p-52 * largest_weight + kFloor),
        constant(0x1p-50 * largest_offset + kFloor) {}

  double For(double l1_norm) const { return per_l1_norm * l1_norm + constant; }

 private:
  static constexpr double kFloor = 0x1p-960;
};

// At least as large as every |weight| and every |bias|.
struct Magnitudes {
  double weight = 0;
  double bias = 0;

  // No weight has moved by more than `change`.
  void Cover(double change, double new_bias) {
    weight += change;
    bias = std::max(bias, std::abs(new_bias));
  }
  ErrorBound Bound(size_t columns, double margin) const { return {columns, weight, bias + margin}; }
};

// True if a value that is off by at most `bound` surely has the sign that it shows.
inline bool SignIsSure(double value, double bound) {
  return std::abs(value) > bound && std::abs(value) < std::numeric_limits<double>::infinity();
}

// 1 or -1, from a table. A compiler would use a branch, which labels send the wrong way half the
// time.
inline double PlusOrMinus(bool plus) {
  static constexpr double kSigns[] = {-1, 1};
  return kSigns[static_cast<size_t>(plus)];
}

// Rows to check against one plane.
struct Scan {
  // The matrix row at each position, and where its label is. They differ for staged rows.
  const uint32_t* rows = nullptr;
  const uint32_t* label_rows = nullptr;
  size_t count = 0;
  // May be set if both lists are one run of consecutive rows.
  bool consecutive = false;
  // How many positions ahead to prefetch. `rows` may be read up to `readable`.
  size_t lookahead = 0;
  size_t readable = 0;
  const int32_t* labels = nullptr;
  int32_t positive = 1;
  const double* weights = nullptr;
  double bias = 0;
  double margin = 0;
  ErrorBound bound;

  double Sign(size_t position) const {
    return PlusOrMinus(labels[label_rows[position]] == positive);
  }
};

struct Estimate {
  double dot = 0;
  double l1_norm = 0;
};

// Updates that a scan makes by itself, on rows that are mistakes beyond doubt: w += y step x and
// b += y bias_step. That spares each of them the way out to the training loop and back.
struct FusedUpdates {
  static constexpr size_t kMostUpdates = 128;

  double* weights = nullptr;
  double* bias = nullptr;
  double step = 0;
  double bias_step = 0;
  Magnitudes* largest = nullptr;
  // Unless null, it gains each mistake's portable |w.x + b|.
  double* loss = nullptr;
  size_t most_updates = 0;

  size_t updates = 0;
  std::array<uint32_t, kMostUpdates> positions{};
};

// Weights for a dense matrix are read and written in whole vectors, so each must be followed by
// zeros up to this size.
constexpr size_t PaddedSize(size_t columns) { return (columns + 7) / 8 * 8; }

// The weights of many planes, a line per column and then one of biases, so that a value meets all
// the planes at once. A line has PaddedSize(planes) entries. The spare biases are -infinity.
struct PlaneTable {
  const double* lines = nullptr;
  size_t planes = 0;
};

// All need a row-major matrix.
struct RowKernels {
  // The first position, starting at `from`, where y (w.x + b) > margin is not certain, or
  // scan.count. A row that holds NaN or infinity is never certain.
  size_t (*scan)(const Matrix& matrix, const Scan& scan, size_t from, Estimate& found);

  // A scan that goes on past sure mistakes. Returns the first position that it has not dealt with.
  size_t (*scan_and_update)(const Matrix& matrix, const Scan& scan, size_t from,
                            FusedUpdates& fused);

  // Rounded dots of a row with `count` weight vectors. Returns its L1 norm, and prefetches
  // `next_row`.
  double (*estimate)(const Matrix& matrix, size_t row, size_t next_row,
                     const double* const* weights, size_t count, double* dots);

  // Dots that are the same on every machine, dense or sparse: rounded products, summed in eight
  // lanes by column. Writes `count` dots and an L1 norm for each row from `begin` to `end`.
  void (*portable_dots)(const Matrix& matrix, size_t begin, size_t end,
                        const double* const* weights, size_t count, double* dots, double* l1_norms);

  // The same, summed in whichever order is quickest.
  decltype(portable_dots) quick_dots;

  // For rows `begin` to `end`, the plane whose score is surely the highest, or -1.
  void (*clear_leaders)(const Matrix& matrix, size_t begin, size_t end, const PlaneTable& table,
                        const ErrorBound& bound, int32_t* leaders);

  // A row's rounded scores, PaddedSize(planes) of them. Returns its L1 norm.
  double (*table_scores)(const Matrix& matrix, size_t row, const PlaneTable& table, double* scores);

  // The dot if it can be had without rounding, as on small integers; else NaN.
  double (*lossless_dot)(const Matrix& matrix, size_t row, const double* weights);

  // weights += step * row, each product and each sum rounded once.
  void (*add)(const Matrix& matrix, size_t row, double step, double* weights);

  // Whether rows `begin` to `end` have ascending indices within the width.
  bool (*well_formed)(const Matrix& matrix, size_t begin, size_t end);
};

const RowKernels& RowKernelsFor(const Matrix& matrix);

// A Scan::lookahead that suits the size of the rows.
size_t LookaheadFor(const Matrix& matrix);

}  // namespace novikoff
