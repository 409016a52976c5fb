// Row primitives for dense storage. Included once per Highway target.
#if defined(NOVIKOFF_DENSE_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NOVIKOFF_DENSE_ROWS_INL_H
#undef NOVIKOFF_DENSE_ROWS_INL_H
#else
#define NOVIKOFF_DENSE_ROWS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <limits>

#include "novikoff/data.h"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {

template <class T>
class DenseRows {
 public:
  static constexpr size_t kEstimateGroup = kLanes > 1 ? 5 : 2;
  static constexpr bool kPortableIsSlow = false;
  static constexpr size_t kPortableGroup = kLanes >= 4 ? 5 * kLanes / 8 : 1;

  explicit DenseRows(const Matrix& matrix)
      : values_(static_cast<const T*>(matrix.values)),
        stride_(matrix.row_stride),
        columns_(matrix.columns),
        whole_(columns_ / kLanes * kLanes),
        end_(values_ + (matrix.rows - 1) * stride_ + columns_),
        in_tail_(hn::FirstN(kDoubles, columns_ - whole_)) {}

  HWY_INLINE void PrefetchPlace(size_t /*row*/) const {}

  template <size_t kPlanes>
  HWY_INLINE double Estimate(size_t row, size_t next_row, const double* const* weights,
                             double* dots) const {
    // One plane needs two chains of sums to hide their latency.
    constexpr size_t kChains = kPlanes == 1 ? 2 : 1;
    constexpr size_t kStep = 2 * kLanes;
    const T* x = values_ + row * stride_;
    const T* next = values_ + next_row * stride_;
    Doubles sums[kPlanes * kChains];
    for (Doubles& sum : sums) sum = hn::Zero(kDoubles);
    Doubles l1_norm = hn::Zero(kDoubles);

    size_t j = 0;
    for (; j + kStep <= columns_; j += kStep) {
      for (size_t k = 0; k < kStep; k += kPerCacheLine) __builtin_prefetch(next + j + k);
      const Doubles low = LoadDoubles(x + j);
      const Doubles high = LoadDoubles(x + j + kLanes);
      l1_norm = hn::Add(l1_norm, hn::Add(hn::Abs(low), hn::Abs(high)));
      for (size_t p = 0; p < kPlanes; ++p) {
        Doubles& other = sums[p + (kChains - 1)];
        sums[p] = hn::MulAdd(low, LoadDoubles(weights[p] + j), sums[p]);
        other = hn::MulAdd(high, LoadDoubles(weights[p] + j + kLanes), other);
      }
    }
    __builtin_prefetch(next + j);
    __builtin_prefetch(next + columns_ - 1);
    const auto add = [&](Doubles value, size_t column, size_t chain) HWY_ATTR {
      l1_norm = hn::Add(l1_norm, hn::Abs(value));
      for (size_t p = 0; p < kPlanes; ++p) {
        sums[p + chain] = hn::MulAdd(value, LoadDoubles(weights[p] + column), sums[p + chain]);
      }
    };
    if (j < whole_) add(LoadDoubles(x + j), j, 0);
    if (whole_ < columns_) add(LoadTail(x), whole_, kChains - 1);

    if constexpr (kPlanes == 1) {
      // Apart, the norm is ready before the dot, which may be waiting for an update.
      dots[0] = Sum(hn::Add(sums[0], sums[1]));
      return Sum(l1_norm);
    }
    double total_norm = 0;
    SumPair(sums[0], l1_norm, dots[0], total_norm);
    for (size_t p = 1; p + 1 < kPlanes; p += 2) SumPair(sums[p], sums[p + 1], dots[p], dots[p + 1]);
    if constexpr (kPlanes % 2 == 0) dots[kPlanes - 1] = Sum(sums[kPlanes - 1]);
    return total_norm;
  }

  template <size_t kPlanes>
  HWY_INLINE double PortableDots(size_t row, const double* const* weights, double* dots) const {
    const T* x = values_ + row * stride_;
    Doubles sums[kPlanes][kPortableParts];
    for (auto& parts : sums) {
      for (Doubles& part : parts) part = hn::Zero(kDoubles);
    }
    Doubles l1_norm = hn::Zero(kDoubles);

    size_t j = 0;
    for (; j + kPortableLanes <= columns_; j += kPortableLanes) {
      __builtin_prefetch(x + j + 32 * kPerCacheLine);
      for (size_t part = 0; part < kPortableParts; ++part) {
        const size_t at = j + part * kLanes;
        const Doubles value = LoadDoubles(x + at);
        l1_norm = hn::Add(l1_norm, hn::Abs(value));
        for (size_t p = 0; p < kPlanes; ++p) {
          sums[p][part] = hn::Add(sums[p][part], hn::Mul(value, LoadDoubles(weights[p] + at)));
        }
      }
    }
    for (size_t part = 0; part < kPortableParts; ++part) {
      const size_t at = j + part * kLanes;
      if (at >= columns_) break;
      const Doubles value = LoadAt(x, at);
      l1_norm = hn::Add(l1_norm, hn::Abs(value));
      for (size_t p = 0; p < kPlanes; ++p) {
        sums[p][part] = hn::Add(sums[p][part], hn::Mul(value, LoadDoubles(weights[p] + at)));
      }
    }
    for (size_t p = 0; p < kPlanes; ++p) dots[p] = PortableSum(sums[p]);
    return Sum(l1_norm);
  }

  HWY_INLINE double LosslessDot(size_t row, const double* weights) const {
    const Doubles zero = hn::Zero(kDoubles);
    Doubles sum = zero;
    Doubles magnitude = zero;
    Doubles off_grid = zero;
    for (size_t j = 0; j < columns_; j += kLanes) {
      const Doubles x = LoadAt(values_ + row * stride_, j);
      const Doubles w = LoadDoubles(weights + j);
      const Doubles product = hn::Mul(x, w);
      sum = hn::Add(sum, product);
      magnitude = hn::Add(magnitude, hn::Abs(product));
      const auto vanishes = hn::Or(hn::Eq(x, zero), hn::Eq(w, zero));
      off_grid = hn::Add(off_grid, hn::IfThenZeroElse(vanishes, hn::Add(OffGrid(x), OffGrid(w))));
    }
    if (Sum(off_grid) == 0 && Sum(magnitude) < kGridRange) return Sum(sum);
    return std::numeric_limits<double>::quiet_NaN();
  }

  HWY_INLINE void Add(size_t row, double step, double* HWY_RESTRICT weights) const {
    const T* x = values_ + row * stride_;
    const Doubles steps = hn::Set(kDoubles, step);
#pragma GCC unroll 2
    for (size_t j = 0; j < whole_; j += kLanes) {
      const Doubles sum = hn::Add(LoadDoubles(weights + j), hn::Mul(steps, LoadDoubles(x + j)));
      hn::StoreU(sum, kDoubles, weights + j);
    }
    if (whole_ < columns_) {
      const Doubles sum = hn::Add(LoadDoubles(weights + whole_), hn::Mul(steps, LoadTail(x)));
      hn::StoreU(sum, kDoubles, weights + whole_);
    }
  }

  template <class Visit>
  HWY_INLINE void ForEach(size_t row, const Visit& visit) const {
    for (size_t j = 0; j < columns_; ++j) visit(j, values_[row * stride_ + j]);
  }

  static bool WellFormed(size_t /*begin*/, size_t /*end*/) { return true; }

 private:
  static constexpr size_t kPerCacheLine = 64 / sizeof(T);

  // Lanes past the row's end are zero. It reads into the next row, but never past the matrix.
  HWY_INLINE Doubles LoadTail(const T* x) const {
    if (HWY_UNLIKELY(end_ - x < static_cast<ptrdiff_t>(whole_ + kLanes)))
      return LoadFirst(x + whole_, columns_ - whole_);
    return hn::IfThenElseZero(in_tail_, LoadDoubles(x + whole_));
  }

  HWY_INLINE Doubles LoadAt(const T* x, size_t column) const {
    return column < whole_ ? LoadDoubles(x + column) : LoadTail(x);
  }

  static HWY_INLINE Doubles OffGrid(Doubles value) {
    const Doubles units = hn::Mul(value, hn::Set(kDoubles, kGridUnits));
    return hn::Abs(hn::Sub(units, hn::Round(units)));
  }

  const T* values_;
  size_t stride_;
  size_t columns_;
  size_t whole_;
  const T* end_;
  hn::Mask<DoubleTag> in_tail_;
};

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
