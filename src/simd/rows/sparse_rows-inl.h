// Row primitives for CSR storage. Included once per Highway target.
#if defined(NOVIKOFF_SPARSE_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NOVIKOFF_SPARSE_ROWS_INL_H
#undef NOVIKOFF_SPARSE_ROWS_INL_H
#else
#define NOVIKOFF_SPARSE_ROWS_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <limits>

#include "base/rows.h"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {

template <class T, class I>
class SparseRows {
 public:
  static constexpr size_t kEstimateGroup = 3;
  static constexpr bool kPortableIsSlow = true;
  static constexpr size_t kPortableGroup = kLanes >= 4 ? 3 : 1;

  explicit SparseRows(const Matrix& matrix)
      : matrix_(matrix),
        values_(static_cast<const T*>(matrix.values)),
        indices_(static_cast<const I*>(matrix.indices)) {}

  HWY_INLINE void PrefetchPlace(size_t row) const { PrefetchOffset(matrix_, row); }

  // Loads weights one by one: gather instructions are no faster, and on many processors slower.
  template <size_t kPlanes>
  HWY_INLINE double Estimate(size_t row, size_t next_row, const double* const* weights,
                             double* dots) const {
    constexpr size_t kStep = 8;
    constexpr size_t kChains = kPlanes == 1 ? 4 : 2;
    const size_t end = matrix_.offset(row + 1);
    size_t k = matrix_.offset(row);
    size_t next = matrix_.offset(next_row);
    double sums[kPlanes][kChains] = {};
    const auto add = [&](size_t count) HWY_ATTR {
#pragma GCC unroll 8
      for (size_t i = 0; i < count; ++i) {
        for (size_t p = 0; p < kPlanes; ++p) {
          double& sum = sums[p][i % kChains];
          sum = QuickMulAdd(values_[k + i], weights[p][indices_[k + i]], sum);
        }
      }
    };
    Doubles l1_norms = hn::Zero(kDoubles);
    for (; k + kStep <= end; k += kStep, next += kStep) {
      __builtin_prefetch(values_ + next);
      __builtin_prefetch(indices_ + next);
      for (size_t lane = 0; lane < kStep; lane += kLanes) {
        l1_norms = hn::Add(l1_norms, hn::Abs(LoadDoubles(values_ + k + lane)));
      }
      add(kStep);
    }
    for (const size_t at : {next, next + kStep}) {
      __builtin_prefetch(values_ + at);
      __builtin_prefetch(indices_ + at);
    }
    double l1_norm = Sum(l1_norms);
    const auto size = [&](size_t i) -> double { return std::abs(values_[k + i]); };
    if (k + 4 <= end) {
      l1_norm += (size(0) + size(1)) + (size(2) + size(3));
      add(4);
      k += 4;
    }
    for (; k < end; ++k) {
      l1_norm += size(0);
      add(1);
    }
    for (size_t p = 0; p < kPlanes; ++p) {
      dots[p] = sums[p][0] + sums[p][1];
      if constexpr (kChains == 4) dots[p] += sums[p][2] + sums[p][3];
    }
    return l1_norm;
  }

  template <size_t kPlanes>
  HWY_INLINE double PortableDots(size_t row, const double* const* weights, double* dots) const {
    // A window on this masks all lanes but one, so the sums can stay in registers.
    static constexpr uint64_t kOneLane[2 * kPortableLanes] = {0, 0, 0, 0, 0, 0, 0, UINT64_MAX};
    const hn::RebindToUnsigned<DoubleTag> bits;
    Doubles sums[kPlanes][kPortableParts];
    for (auto& parts : sums) {
      for (Doubles& part : parts) part = hn::Zero(kDoubles);
    }
    double l1_norm = 0;
    const size_t end = matrix_.offset(row + 1);
    for (size_t k = matrix_.offset(row); k < end; ++k) {
      const auto column = static_cast<size_t>(indices_[k]);
      const uint64_t* window = kOneLane + ~column % kPortableLanes;
      l1_norm += std::abs(values_[k]);
      for (size_t p = 0; p < kPlanes; ++p) {
        const Doubles product = hn::Set(kDoubles, values_[k] * weights[p][column]);
        for (size_t part = 0; part < kPortableParts; ++part) {
          const Doubles mask = hn::BitCast(kDoubles, hn::LoadU(bits, window + part * kLanes));
          sums[p][part] = hn::Add(sums[p][part], hn::And(product, mask));
        }
      }
    }
    for (size_t p = 0; p < kPlanes; ++p) dots[p] = PortableSum(sums[p]);
    return l1_norm;
  }

  HWY_INLINE double LosslessDot(size_t row, const double* weights) const {
    double sum = 0;
    double magnitude = 0;
    bool on_grid = true;
    const size_t end = matrix_.offset(row + 1);
    for (size_t k = matrix_.offset(row); k < end; ++k) {
      const double x = values_[k];
      const double w = weights[indices_[k]];
      sum += x * w;
      magnitude += std::abs(x * w);
      on_grid &= (OnGrid(x) && OnGrid(w)) || x == 0 || w == 0;
    }
    return on_grid && magnitude < kGridRange ? sum : std::numeric_limits<double>::quiet_NaN();
  }

  HWY_INLINE void Add(size_t row, double step, double* HWY_RESTRICT weights) const {
    const size_t end = matrix_.offset(row + 1);
#pragma GCC unroll 4
    for (size_t k = matrix_.offset(row); k < end; ++k) weights[indices_[k]] += step * values_[k];
  }

  template <class Visit>
  HWY_INLINE void ForEach(size_t row, const Visit& visit) const {
    const size_t end = matrix_.offset(row + 1);
    for (size_t k = matrix_.offset(row); k < end; ++k)
      visit(static_cast<size_t>(indices_[k]), values_[k]);
  }

  // Indices may fall, or repeat, only where a row starts. Counting such places in one long run
  // keeps the loop free of branches.
  HWY_INLINE bool WellFormed(size_t begin, size_t end) const {
    const size_t first = matrix_.offset(begin);
    const size_t last = matrix_.offset(end);
    if (first > last || last > matrix_.offset(matrix_.rows)) return false;
    size_t falls = 0;
    // A narrow count fills a vector's lanes as the indices do.
    for (size_t k = first + 1; k < last;) {
      uint32_t own = 0;
      for (const size_t stop = std::min(last, k + UINT32_MAX); k < stop; ++k)
        own += static_cast<uint32_t>(indices_[k] <= indices_[k - 1]);
      falls += own;
    }
    for (size_t row = begin; row < end; ++row) {
      const size_t from = matrix_.offset(row);
      const size_t to = matrix_.offset(row + 1);
      if (from > to || to > last) return false;
      if (from == to) continue;
      if (indices_[from] < 0 || static_cast<size_t>(indices_[to - 1]) >= matrix_.columns)
        return false;
      if (from > first) falls -= static_cast<size_t>(indices_[from] <= indices_[from - 1]);
    }
    return falls == 0;
  }

 private:
  static HWY_INLINE bool OnGrid(double value) {
    return value * kGridUnits == std::rint(value * kGridUnits);
  }

  Matrix matrix_;
  const T* values_;
  const I* indices_;
};

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
