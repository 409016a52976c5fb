// Scaled copies of a few rows at a time, so that scaling needs no second matrix.
#pragma once

#include <cstdint>
#include <vector>

#include "base/rows.h"
#include "matrix/matrix_buffer.h"
#include "novikoff/data.h"
#include "simd/column_kernels.h"

namespace novikoff {

class RowScaler {
 public:
  // The matrix must be row-major. `scaling` may be empty, and must outlive the scaler.
  RowScaler(const Matrix& matrix, const Scaling& scaling);

  // Appends the first `count` of `rows` to `out`, in its storage. The rest may be prefetched.
  void Append(RowList rows, size_t count, MatrixBuffer& out) const;
  void Append(RowList rows, MatrixBuffer& out) const { Append(rows, rows.size(), out); }

  const Matrix& matrix() const { return matrix_; }
  const Scaling& scaling() const { return scaling_; }
  // About how many bytes all the scaled rows would take, in the matrix's own storage.
  size_t ScaledBytes() const;

 private:
  double Scaled(size_t column, double value) const {
    if (scaling_.empty()) return value;
    return (value - scaling_.centers[column]) * scaling_.factors[column];
  }
  void AppendSparse(uint32_t row, MatrixBuffer& out) const;

  Matrix matrix_;
  const Scaling& scaling_;
  const ColumnKernels& kernels_ = GetColumnKernels();
  // The columns whose zeros do not stay zero, and then the width.
  std::vector<size_t> centered_;
};

// Appends rows of a row-major matrix as they are.
void AppendRows(const Matrix& matrix, RowList rows, MatrixBuffer& out);

// |x|^2 of each of the scaled `rows`, under its number in the matrix, the same for every storage.
// Throws DataError if one is not finite.
Buffer<double> SquaredLengths(const RowScaler& scaler, RowList rows, Job& job);

// Turns weights on scaled features into weights on the features as given, and back.
void Unscale(const Scaling& scaling, std::span<double> weights, double& bias);
void Rescale(const Scaling& scaling, std::span<double> weights, double& bias);

}  // namespace novikoff
