#include "simd/weight_kernels.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/weight_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

template <class T>
void StridedDotsAs(const Matrix& matrix, size_t begin, size_t end, const double* const* weights,
                   size_t count, double* dots, double* HWY_RESTRICT l1_norms) {
  constexpr size_t kBlock = 512;
  const size_t stride = matrix.row_stride;
  const size_t lanes = std::min(matrix.columns, kPortableLanes);
  for (size_t first = begin; first < end; first += kBlock, l1_norms += kBlock) {
    const size_t size = std::min(kBlock, end - first);
    for (size_t p = 0; p < count; ++p) {
      double sums[kPortableLanes][kBlock];
      for (size_t lane = 0; lane < lanes; ++lane) std::fill_n(sums[lane], size, 0.0);
      std::fill_n(l1_norms, size, 0.0);
      for (size_t j = 0; j < matrix.columns; ++j) {
        const T* x =
            static_cast<const T*>(matrix.values) + first * stride + j * matrix.column_stride;
        for (size_t i = 0; i < size; i += 64 / sizeof(T))
          __builtin_prefetch(x + 2 * matrix.column_stride + i);
        double* line = sums[j % kPortableLanes];
        const double weight = weights[p][j];
        for (size_t i = 0; i < size; ++i) {
          line[i] += weight * x[i * stride];
          l1_norms[i] += std::abs(x[i * stride]);
        }
      }
      // As PortableSum, but for the lanes that no column has.
      for (size_t half = kPortableLanes / 2; half > 0; half /= 2) {
        for (size_t lane = 0; lane < half && lane + half < lanes; ++lane) {
          for (size_t i = 0; i < size; ++i) sums[lane][i] += sums[lane + half][i];
        }
      }
      for (size_t i = 0; i < size; ++i) dots[(first - begin + i) * count + p] = sums[0][i];
    }
  }
}

void StridedDots(const Matrix& matrix, size_t begin, size_t end, const double* const* weights,
                 size_t count, double* dots, double* l1_norms) {
  const auto compute = matrix.is_double ? &StridedDotsAs<double> : &StridedDotsAs<float>;
  compute(matrix, begin, end, weights, count, dots, l1_norms);
}

bool SureSigns(const double* l1_norms, size_t count, double bias, ErrorBound bound, double* dots,
               int32_t* labels) {
  size_t sure = 0;
  const auto decide = [&](auto tag, size_t i) HWY_ATTR {
    const auto all = [&](double value) HWY_ATTR { return hn::Set(tag, value); };
    const auto score = hn::Add(hn::LoadU(tag, dots + i), all(bias));
    const auto error =
        hn::MulAdd(all(bound.per_l1_norm), hn::LoadU(tag, l1_norms + i), all(bound.constant));
    const auto is_sure =
        hn::And(hn::Gt(hn::Abs(score), error), hn::Lt(hn::Abs(score), all(HUGE_VAL)));
    const auto label =
        hn::IfThenElse(is_sure, hn::IfThenElseZero(hn::Gt(score, all(0)), all(1)), all(-1));
    const hn::Rebind<int32_t, decltype(tag)> integers;
    hn::StoreU(hn::DemoteTo(integers, label), integers, labels + i);
    hn::StoreU(score, tag, dots + i);
    sure += hn::CountTrue(tag, is_sure);
  };
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) decide(kDoubles, i);
  for (; i < count; ++i) decide(hn::CappedTag<double, 1>(), i);
  return sure == count;
}

double LargestMagnitude(const double* values, size_t count) {
  Doubles largest = hn::Zero(kDoubles);
  // x - x is zero unless x is NaN or infinite.
  Doubles poison = hn::Zero(kDoubles);
  for (size_t j = 0; j < count; j += kLanes) {
    const Doubles value =
        j + kLanes <= count ? LoadDoubles(values + j) : LoadFirst(values + j, count - j);
    largest = hn::Max(largest, hn::Abs(value));
    poison = hn::Add(poison, hn::Sub(value, value));
  }
  return hn::GetLane(hn::MaxOfLanes(kDoubles, largest)) + Sum(poison);
}

void ShrinkL1(double* HWY_RESTRICT weights, double* HWY_RESTRICT applied, size_t count, double due,
              double scale) {
  // The compiler vectorises this for the target.
  for (size_t j = 0; j < count; ++j) {
    const double before = weights[j];
    const double shift = (before > 0 ? -(due + applied[j]) : due - applied[j]) / scale;
    const double lowered = std::max(0.0, before + shift);
    const double raised = std::min(0.0, before + shift);
    weights[j] = before > 0 ? lowered : (before < 0 ? raised : before);
    applied[j] += scale * (weights[j] - before);
  }
}

constexpr WeightKernels kKernels = {&StridedDots, &SureSigns, &LargestMagnitude, &ShrinkL1};

}  // namespace

const WeightKernels* SelectWeightKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectWeightKernels);

const WeightKernels& GetWeightKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectWeightKernels)();
}

}  // namespace novikoff
#endif
