// A copy of many planes' weights, turned so that a column's lie side by side. A value then meets
// them all in a few vectors, and a sparse one misses the cache a few times instead of once a plane.
#pragma once

#include <span>

#include "base/buffer.h"
#include "base/parallel.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {

class WeightTable {
 public:
  // Whether it is worth making, for one pass over the matrix.
  static bool Pays(const Matrix& matrix, size_t planes);

  // One plane per bias.
  WeightTable(const double* const* weights, std::span<const double> biases, size_t columns,
              Job& job);

  PlaneTable view() const { return {lines_.data(), planes_}; }

  // Copies the weights of a plane that an update on this row has changed.
  void Follow(const Matrix& matrix, size_t row, size_t plane, const double* weights);

 private:
  size_t planes_;
  Buffer<double> lines_;
};

}  // namespace novikoff
