// Finds many numbers' places among a curve's knots at once.
#pragma once

#include <cstddef>

namespace novikoff {

struct KnotKernels {
  // For each cell, the last knot that it reaches, or else the first, and its fraction of the way to
  // the next: 0 below the first knot, from the last on, and for NaN. There are at least two knots,
  // and the three other arrays have room for a multiple of 8 items. Returns whether all cells are
  // finite.
  bool (*find_knots)(const double* knots, size_t knot_count, const double* cells, size_t count,
                     double* reached, double* fractions);
};

const KnotKernels& GetKnotKernels();

}  // namespace novikoff
