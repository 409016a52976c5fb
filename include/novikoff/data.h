// Views of the caller's rows and labels. A view copies nothing and must not outlive its arrays.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace novikoff {

inline constexpr size_t kMaxRows = 2'000'000'000;
inline constexpr size_t kMaxFeatures = 2'000'000'000;
inline constexpr size_t kMaxClasses = 10'000;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept Index = std::same_as<T, int32_t> || std::same_as<T, int64_t>;

// Rows of features, dense or compressed sparse (CSR). Build one with Dense, Strided or Csr.
struct Matrix {
  size_t rows = 0;
  size_t columns = 0;
  const void* values = nullptr;
  bool is_double = true;
  // Dense storage, counted in values.
  size_t row_stride = 0;
  size_t column_stride = 1;
  // CSR storage. Within a row the indices must ascend strictly.
  const void* indices = nullptr;
  const void* offsets = nullptr;
  bool wide_indices = false;
  bool wide_offsets = false;

  template <Real T>
  static Matrix Strided(const T* values, size_t rows, size_t columns, size_t row_stride,
                        size_t column_stride) {
    return {.rows = rows,
            .columns = columns,
            .values = values,
            .is_double = std::same_as<T, double>,
            .row_stride = row_stride,
            .column_stride = column_stride};
  }

  template <Real T>
  static Matrix Dense(const T* values, size_t rows, size_t columns) {
    return Strided(values, rows, columns, columns, 1);
  }

  // Row i is values[offsets[i]] up to values[offsets[i + 1]].
  template <Real T, Index I, Index O>
  static Matrix Csr(const T* values, const I* indices, const O* offsets, size_t rows,
                    size_t columns) {
    return {.rows = rows,
            .columns = columns,
            .values = values,
            .is_double = std::same_as<T, double>,
            .indices = indices,
            .offsets = offsets,
            .wide_indices = std::same_as<I, int64_t>,
            .wide_offsets = std::same_as<O, int64_t>};
  }

  bool is_sparse() const { return offsets != nullptr; }

  // Where a row starts in `values`.
  size_t offset(size_t row) const {
    if (!is_sparse()) return row * row_stride;
    return wide_offsets ? static_cast<size_t>(static_cast<const int64_t*>(offsets)[row])
                        : static_cast<size_t>(static_cast<const int32_t*>(offsets)[row]);
  }

  size_t stored_values() const { return is_sparse() ? offset(rows) - offset(0) : rows * columns; }
};

// A matrix that keeps its arrays alive. Copies share them.
struct OwnedMatrix {
  Matrix view;
  std::shared_ptr<const void> storage;
};

struct Dataset {
  Matrix features;
  // One per row, from 0 to class_count - 1. With two classes, 1 is the positive one.
  std::span<const int32_t> labels;
  size_t class_count = 2;
  // Empty, or one weight per row. A row of weight 0 is left out.
  std::span<const double> weights = {};
  // Empty, or the only rows to use, in their order.
  std::span<const uint32_t> subset = {};
};

// Feature j is used as (x - centers[j]) * factors[j]. Both are empty for features as given.
struct Scaling {
  std::vector<double> centers;
  std::vector<double> factors;

  bool empty() const { return factors.empty(); }
  bool operator==(const Scaling&) const = default;
};

}  // namespace novikoff
