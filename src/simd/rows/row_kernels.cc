#include "simd/rows/row_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/rows/row_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/rows/dense_rows-inl.h"
#include "simd/rows/plane_table-inl.h"
#include "simd/rows/scan-inl.h"
#include "simd/rows/sparse_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

template <class Rows>
struct EstimateGroup {
  const Rows& rows;
  size_t row;
  size_t next_row;
  const double* const* weights;
  double* dots;
  double* l1_norm;

  template <size_t kPlanes>
  HWY_INLINE void operator()(size_t first) const {
    *l1_norm = rows.template Estimate<kPlanes>(row, next_row, weights + first, dots + first);
  }
};

template <class Rows>
double EstimateRow(const Matrix& matrix, size_t row, size_t next_row, const double* const* weights,
                   size_t count, double* dots) {
  const Rows rows(matrix);
  double l1_norm = 0;
  InGroups<Rows::kEstimateGroup>(0, count,
                                 EstimateGroup<Rows>{rows, row, next_row, weights, dots, &l1_norm});
  return l1_norm;
}

template <class Rows, bool kPortable>
struct RangeGroup {
  const Rows& rows;
  size_t begin;
  size_t end;
  const double* const* weights;
  size_t count;
  double* dots;
  double* l1_norms;

  template <size_t kPlanes>
  HWY_INLINE void operator()(size_t first) const {
    for (size_t row = begin; row < end; ++row) {
      double* out = dots + (row - begin) * count + first;
      if constexpr (kPortable) {
        l1_norms[row - begin] = rows.template PortableDots<kPlanes>(row, weights + first, out);
      } else {
        l1_norms[row - begin] =
            rows.template Estimate<kPlanes>(row, std::min(row + 16, end - 1), weights + first, out);
      }
    }
  }
};

template <class Rows, bool kPortable>
void RangeDots(const Matrix& matrix, size_t begin, size_t end, const double* const* weights,
               size_t count, double* dots, double* l1_norms) {
  const Rows rows(matrix);
  InGroups<kPortable ? Rows::kPortableGroup : Rows::kEstimateGroup>(
      0, count, RangeGroup<Rows, kPortable>{rows, begin, end, weights, count, dots, l1_norms});
}

template <class Rows>
double LosslessDot(const Matrix& matrix, size_t row, const double* weights) {
  return Rows(matrix).LosslessDot(row, weights);
}

template <class Rows>
void AddRow(const Matrix& matrix, size_t row, double step, double* weights) {
  Rows(matrix).Add(row, step, weights);
}

template <class Rows>
bool WellFormed(const Matrix& matrix, size_t begin, size_t end) {
  return Rows(matrix).WellFormed(begin, end);
}

template <class Rows>
constexpr RowKernels kKernels = {&ScanRows<Rows>,
                                 &ScanAndUpdateRows<Rows>,
                                 &EstimateRow<Rows>,
                                 &RangeDots<Rows, true>,
                                 &RangeDots<Rows, !Rows::kPortableIsSlow>,
                                 &ClearLeaders<Rows>,
                                 &TableScoresOfRow<Rows>,
                                 &LosslessDot<Rows>,
                                 &AddRow<Rows>,
                                 &WellFormed<Rows>};

template <class T>
const RowKernels* SelectStorage(const Matrix& matrix) {
  if (!matrix.is_sparse()) return &kKernels<DenseRows<T>>;
  return matrix.wide_indices ? &kKernels<SparseRows<T, int64_t>>
                             : &kKernels<SparseRows<T, int32_t>>;
}

}  // namespace

const RowKernels* SelectRowKernels(const Matrix& matrix) {
  return matrix.is_double ? SelectStorage<double>(matrix) : SelectStorage<float>(matrix);
}

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectRowKernels);

const RowKernels& RowKernelsFor(const Matrix& matrix) {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectRowKernels)(matrix);
}

size_t LookaheadFor(const Matrix& matrix) {
  constexpr size_t kBytesInFlight = 10000;
  const size_t bytes = matrix.stored_values() * (matrix.is_double ? 8 : 4) + 1;
  return std::clamp<size_t>(kBytesInFlight * matrix.rows / bytes, 2, 32);
}

}  // namespace novikoff
#endif
