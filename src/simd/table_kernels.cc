#include "simd/table_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/table_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, kTableBlock> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kWidth = hn::MaxLanes(kFloats);

void AddLines(const float* table, const size_t* offsets, const float* values, size_t count,
              size_t width, float* sums) {
  if (width == 1) {
    for (size_t k = 0; k < count; ++k) sums[0] += values[k] * table[offsets[k]];
    return;
  }
  InGroups<8>(0, width / kWidth, [&]<size_t kVectors>(size_t first) HWY_ATTR {
    Floats own[kVectors];
    for (size_t v = 0; v < kVectors; ++v) own[v] = hn::LoadU(kFloats, sums + (first + v) * kWidth);
    for (size_t k = 0; k < count; ++k) {
      const Floats value = hn::Set(kFloats, values[k]);
      const float* line = table + offsets[k] + first * kWidth;
      for (size_t v = 0; v < kVectors; ++v)
        own[v] = hn::Add(own[v], hn::Mul(value, hn::LoadU(kFloats, line + v * kWidth)));
    }
    for (size_t v = 0; v < kVectors; ++v) hn::StoreU(own[v], kFloats, sums + (first + v) * kWidth);
  });
}

void Softmax(double* values, size_t count) {
  Doubles tops = hn::Set(kDoubles, values[0]);
  size_t k = 0;
  for (; k + kLanes <= count; k += kLanes) tops = hn::Max(tops, LoadDoubles(values + k));
  double top = hn::GetLane(hn::MaxOfLanes(kDoubles, tops));
  for (; k < count; ++k) top = std::max(top, values[k]);
  // The compiler makes vector code of the first and the last of these loops.
  for (k = 0; k < count; ++k) values[k] = Exp(values[k] - top);
  double sum = 0;
  for (k = 0; k < count; ++k) sum += values[k];
  const double factor = 1 / sum;
  for (k = 0; k < count; ++k) values[k] *= factor;
}

constexpr TableKernels kKernels = {&AddLines, &Softmax};

}  // namespace

const TableKernels* SelectTableKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectTableKernels);

const TableKernels& GetTableKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectTableKernels)();
}

}  // namespace novikoff
#endif
