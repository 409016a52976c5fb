// Reading a Matrix without caring how it is stored.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "novikoff/data.h"

namespace novikoff {

// Row numbers, in the order in which to take them.
using RowList = std::span<const uint32_t>;

// Calls visit(column, value) for each stored value of a row, in ascending order of column.
template <class Visit>
void ForEachValue(const Matrix& matrix, size_t row, const Visit& visit) {
  const size_t begin = matrix.offset(row);
  const auto walk = [&](const auto* values) {
    const auto walk_sparse = [&](const auto* indices) {
      const size_t end = matrix.offset(row + 1);
      for (size_t k = begin; k < end; ++k) {
        visit(static_cast<size_t>(indices[k]), static_cast<double>(values[k]));
      }
    };
    if (!matrix.is_sparse()) {
      for (size_t j = 0; j < matrix.columns; ++j) {
        visit(j, static_cast<double>(values[begin + j * matrix.column_stride]));
      }
    } else if (matrix.wide_indices) {
      walk_sparse(static_cast<const int64_t*>(matrix.indices));
    } else {
      walk_sparse(static_cast<const int32_t*>(matrix.indices));
    }
  };
  if (matrix.is_double) {
    walk(static_cast<const double*>(matrix.values));
  } else {
    walk(static_cast<const float*>(matrix.values));
  }
}

// NaN counts.
inline size_t CountNonZeros(const Matrix& matrix, size_t row) {
  size_t count = 0;
  ForEachValue(matrix, row,
               [&](size_t, double value) { count += static_cast<size_t>(value != 0); });
  return count;
}

inline double DenseValue(const Matrix& matrix, size_t row, size_t column) {
  const size_t at = row * matrix.row_stride + column * matrix.column_stride;
  return matrix.is_double ? static_cast<const double*>(matrix.values)[at]
                          : static_cast<const float*>(matrix.values)[at];
}

// Writes all of a row's columns, zeros included.
inline void CopyRow(const Matrix& matrix, size_t row, double* dense) {
  if (matrix.is_sparse()) std::fill_n(dense, matrix.columns, 0.0);
  ForEachValue(matrix, row, [&](size_t column, double value) { dense[column] = value; });
}

// The vector kernels need each row's values side by side.
inline bool IsRowMajor(const Matrix& matrix) {
  return matrix.is_sparse() || matrix.column_stride == 1 || matrix.columns == 1;
}

// A view of rows `begin` to `end`.
inline Matrix SliceRows(Matrix matrix, size_t begin, size_t end) {
  if (matrix.is_sparse()) {
    matrix.offsets =
        static_cast<const char*>(matrix.offsets) + begin * (matrix.wide_offsets ? 8 : 4);
  } else {
    matrix.values =
        static_cast<const char*>(matrix.values) + matrix.offset(begin) * (matrix.is_double ? 8 : 4);
  }
  matrix.rows = end - begin;
  return matrix;
}

// Asks for where a sparse row starts. It must be inlined, as GCC drops a call to a function that
// does nothing but prefetch.
[[gnu::always_inline]] inline void PrefetchOffset(const Matrix& matrix, size_t row) {
  __builtin_prefetch(static_cast<const char*>(matrix.offsets) +
                     row * (matrix.wide_offsets ? 8 : 4));
}

// Asks for the first values of a row of a row-major matrix.
[[gnu::always_inline]] inline void PrefetchRow(const Matrix& matrix, size_t row) {
  constexpr size_t kLine = 64;
  constexpr size_t kMostValues = 256;
  const size_t begin = matrix.offset(row);
  const size_t stored = matrix.is_sparse() ? matrix.offset(row + 1) - begin : matrix.columns;
  const auto prefetch = [&](const void* array, size_t size) __attribute__((always_inline)) {
    const char* first = static_cast<const char*>(array) + begin * size;
    const size_t bytes = std::min(stored, kMostValues) * size;
    // Short rows take no turn of the loop, and so no branch that is hard to foresee.
    for (const size_t byte : {size_t{0}, bytes / 2, bytes}) __builtin_prefetch(first + byte);
    for (size_t byte = kLine; byte < bytes && bytes > 2 * kLine; byte += kLine)
      __builtin_prefetch(first + byte);
  };
  prefetch(matrix.values, matrix.is_double ? 8 : 4);
  if (matrix.is_sparse()) prefetch(matrix.indices, matrix.wide_indices ? 8 : 4);
}

// The cost of a pass over one row, in multiply-adds. It guides threading, never a result.
inline double RowWork(const Matrix& matrix) {
  const double values = static_cast<double>(matrix.stored_values()) /
                        static_cast<double>(std::max<size_t>(matrix.rows, 1));
  return (matrix.is_sparse() ? 4 * values : values) + 24;
}

}  // namespace novikoff
