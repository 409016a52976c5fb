// The vector kernels of a table of floats that has a line per feature and a lane per class or unit.
// No lane's sums depend on the others, so they give the same bits on every instruction set.
#pragma once

#include <cstddef>

#include "base/portable_math.h"

namespace novikoff {

// A line's width is 1, or a multiple of this.
inline constexpr size_t kTableBlock = 16;

struct TableKernels {
  // Adds to `sums` each value times the line that starts at its offset in the table, in order.
  void (*add_lines)(const float* table, const size_t* offsets, const float* values, size_t count,
                    size_t width, float* sums);
  // Turns two or more log-odds into their probabilities.
  void (*softmax)(double* values, size_t count);
};

const TableKernels& GetTableKernels();

// Turns the classes' log-odds into their probabilities. A single value is the positive class's.
inline void ToProbabilities(const TableKernels& kernels, double* values, size_t count) {
  if (count > 1) return kernels.softmax(values, count);
  values[0] = Logistic(values[0]);
}

}  // namespace novikoff
