#include "model/linear/weight_table.h"

#include <algorithm>
#include <cmath>

#include "base/rows.h"

namespace novikoff {

bool WeightTable::Pays(const Matrix& matrix, size_t planes) {
  if (!IsRowMajor(matrix) || planes < 6 || matrix.stored_values() < 4 * matrix.columns)
    return false;
  // On long dense rows the dots are quicker, and a large table would not stay in cache.
  return matrix.is_sparse() ||
         (matrix.rows >= 16 && matrix.columns <= 2 * planes && matrix.columns * planes <= 16'384);
}

WeightTable::WeightTable(const double* const* weights, std::span<const double> biases,
                         size_t columns, Job& job)
    : planes_(biases.size()), lines_((columns + 1) * PaddedSize(planes_)) {
  const size_t stride = PaddedSize(planes_);
  job.ForRanges(columns, 4.0 * static_cast<double>(stride), [&](size_t begin, size_t end) {
    for (size_t j = begin; j < end; ++j) {
      for (size_t p = 0; p < stride; ++p) lines_[j * stride + p] = p < planes_ ? weights[p][j] : 0;
    }
  });
  std::fill(std::copy(biases.begin(), biases.end(), lines_.end() - stride), lines_.end(),
            -HUGE_VAL);
}

void WeightTable::Follow(const Matrix& matrix, size_t row, size_t plane, const double* weights) {
  double* own = &lines_[plane];
  const size_t stride = PaddedSize(planes_);
  ForEachValue(matrix, row, [=](size_t column, double) { own[column * stride] = weights[column]; });
}

}  // namespace novikoff
