// The vector kernels that work on the weights of a linear model. They give the same bits on every
// instruction set.
#pragma once

#include <cstddef>

#include "novikoff/data.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {

struct WeightKernels {
  // RowKernels::portable_dots down the columns of any dense matrix.
  void (*strided_dots)(const Matrix& matrix, size_t begin, size_t end, const double* const* weights,
                       size_t count, double* dots, double* l1_norms);

  // Adds the bias to each dot. The label is 1 where that score is surely positive, 0 where it is
  // surely negative, and else -1. Returns whether all were sure.
  bool (*sure_signs)(const double* l1_norms, size_t count, double bias, ErrorBound bound,
                     double* dots, int32_t* labels);

  // The largest |value|, or NaN if one is not finite.
  double (*largest_magnitude)(const double* values, size_t count);

  // Moves each weight towards zero by the L1 shrinkage that is due to it, in units of 1 / scale.
  void (*shrink_l1)(double* weights, double* applied, size_t count, double due, double scale);
};

const WeightKernels& GetWeightKernels();

}  // namespace novikoff
