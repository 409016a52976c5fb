#include "matrix/row_scaler.h"

#include <cmath>

#include "matrix/checks.h"

namespace novikoff {

RowScaler::RowScaler(const Matrix& matrix, const Scaling& scaling)
    : matrix_(matrix), scaling_(scaling) {
  for (size_t j = 0; j < scaling.centers.size(); ++j) {
    if (scaling.centers[j] != 0) centered_.push_back(j);
  }
  centered_.push_back(matrix.columns);
}

void RowScaler::Append(RowList rows, size_t count, MatrixBuffer& out) const {
  if (!matrix_.is_sparse() && !out.sparse) {
    kernels_.gather_scaled(matrix_, rows, count, scaling_.centers.data(),
                           scaling_.empty() ? nullptr : scaling_.factors.data(),
                           out.AddRows(count));
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    constexpr size_t kAhead = 12;
    if (matrix_.is_sparse() && i + 2 * kAhead < rows.size()) {
      PrefetchOffset(matrix_, rows[i + 2 * kAhead]);
      PrefetchRow(matrix_, rows[i + kAhead]);
    }
    if (out.sparse) {
      AppendSparse(rows[i], out);
      continue;
    }
    double* dense = out.AddRows(1);
    CopyRow(matrix_, rows[i], dense);
    for (size_t j = 0; j < matrix_.columns; ++j) dense[j] = Scaled(j, dense[j]);
  }
}

// Inlined, the walks keep their counts in registers.
[[gnu::flatten]] void RowScaler::AppendSparse(uint32_t row, MatrixBuffer& out) const {
  const size_t stored =
      matrix_.is_sparse() ? matrix_.offset(row + 1) - matrix_.offset(row) : matrix_.columns;
  size_t size = out.values.size();
  out.values.resize(size + stored + centered_.size());
  out.indices.resize(out.values.size());
  double* values = out.values.data();
  int32_t* indices = out.indices.data();
  const auto add = [&](size_t column, double scaled) {
    if (scaled == 0) return;
    indices[size] = static_cast<int32_t>(column);
    values[size++] = scaled;
  };

  const size_t* centered = centered_.data();
  if (centered_.size() == 1 && !scaling_.empty()) {
    const double* factors = scaling_.factors.data();
    ForEachValue(matrix_, row,
                 [&](size_t column, double value) { add(column, value * factors[column]); });
  } else {
    ForEachValue(matrix_, row, [&](size_t column, double value) {
      for (; *centered < column; ++centered) add(*centered, Scaled(*centered, 0));
      centered += static_cast<size_t>(*centered == column);
      add(column, Scaled(column, value));
    });
    for (; *centered < matrix_.columns; ++centered) add(*centered, Scaled(*centered, 0));
  }
  out.values.resize(size);
  out.indices.resize(size);
  out.EndRow();
}

size_t RowScaler::ScaledBytes() const {
  if (!matrix_.is_sparse()) return 8 * matrix_.stored_values();
  return 12 * (matrix_.stored_values() + matrix_.rows * centered_.size());
}

void AppendRows(const Matrix& matrix, RowList rows, MatrixBuffer& out) {
  const Scaling none;
  RowScaler(matrix, none).Append(rows, out);
}

Buffer<double> SquaredLengths(const RowScaler& scaler, RowList rows, Job& job) {
  constexpr size_t kGroup = 8;
  const Matrix& matrix = scaler.matrix();
  Buffer<double> squares(matrix.rows, 0);
  // A row may be listed twice, so the threads write by its place in the list.
  Buffer<double> listed(rows.size(), 0);
  job.ForRanges(rows.size(), 2 * RowWork(matrix), [&](size_t begin, size_t end) {
    MatrixBuffer scaled(matrix.columns, matrix.is_sparse());
    for (size_t first = begin; first < end; first += kGroup) {
      scaled.Clear();
      scaler.Append(rows.subspan(first), std::min(kGroup, end - first), scaled);
      const Matrix view = scaled.view();
      for (size_t i = 0; i < scaled.rows; ++i) {
        double sum = 0;
        ForEachValue(view, i, [&](size_t, double value) { sum += value * value; });
        listed[first + i] = sum;
      }
    }
  });
  for (size_t i = 0; i < rows.size(); ++i) {
    squares[rows[i]] = listed[i];
    if (std::isfinite(listed[i])) continue;
    CheckRowIsFinite(matrix, rows[i]);
    throw DataError("a row is too long to be squared; scale the features");
  }
  return squares;
}

void Unscale(const Scaling& scaling, std::span<double> weights, double& bias) {
  for (size_t j = 0; j < scaling.factors.size(); ++j) {
    weights[j] *= scaling.factors[j];
    bias -= weights[j] * scaling.centers[j];
  }
}

void Rescale(const Scaling& scaling, std::span<double> weights, double& bias) {
  for (size_t j = 0; j < scaling.factors.size(); ++j) {
    bias += weights[j] * scaling.centers[j];
    weights[j] /= scaling.factors[j];
  }
}

}  // namespace novikoff
