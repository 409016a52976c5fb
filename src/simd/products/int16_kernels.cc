#include "simd/products/int16_kernels.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/products/int16_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<int32_t, 16>;
using Wide = hn::Vec<WideTag>;
constexpr WideTag kWide;
constexpr size_t kRowsPerVector = hn::MaxLanes(kWide);
constexpr size_t kVectors = kRowsPerVector == 16 ? 4 : 2;

// A running dot per row. Arm keeps it in two vectors.
struct Dots {
  // A constructor that the compiler writes would not be for the target.
  HWY_INLINE Dots() : first(hn::Zero(kWide)), second(hn::Zero(kWide)) {}

  Wide first;
  Wide second;
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void AddPair(const int16_t* rows, const int16_t* weights, Dots& dots) {
  dots.first = hn::Add(dots.first, hn::Set(kWide, rows[0] * weights[0] + rows[1] * weights[1]));
}

HWY_INLINE Wide Finish(const Dots& dots) { return dots.first; }
#else
HWY_INLINE void AddPair(const int16_t* rows, const int16_t* weights, Dots& dots) {
  const hn::Repartition<int16_t, WideTag> narrow;
  int32_t pair = 0;
  std::memcpy(&pair, weights, sizeof(pair));
  dots.first = hn::ReorderWidenMulAccumulate(kWide, hn::Load(narrow, rows),
                                             hn::BitCast(narrow, hn::Set(kWide, pair)), dots.first,
                                             dots.second);
}

HWY_INLINE Wide Finish(const Dots& dots) {
  return hn::RearrangeToOddPlusEven(dots.first, dots.second);
}
#endif

void CountBelow(const int16_t* panels, const int32_t* costs, size_t panel_count,
                size_t column_pairs, const int16_t* const* candidates, int32_t threshold,
                uint64_t* totals) {
  const Wide zero = hn::Zero(kWide);
  const Wide limit = hn::Set(kWide, -threshold);
  Wide counts[kInt16Candidates];
  for (Wide& count : counts) count = zero;

  for (size_t panel = 0; panel < panel_count; ++panel) {
    for (size_t row = 0; row < kInt16PanelRows; row += kVectors * kRowsPerVector) {
      const int16_t* values = panels + 2 * (panel * column_pairs * kInt16PanelRows + row);
      Dots dots[kInt16Candidates][kVectors];
#pragma GCC unroll 4
      for (size_t pair = 0; pair < column_pairs; ++pair, values += 2 * kInt16PanelRows) {
#pragma GCC unroll 4
        for (size_t c = 0; c < kInt16Candidates; ++c) {
#pragma GCC unroll 4
          for (size_t v = 0; v < kVectors; ++v) {
            AddPair(values + 2 * v * kRowsPerVector, candidates[c] + 2 * pair, dots[c][v]);
          }
        }
      }
#pragma GCC unroll 4
      for (size_t v = 0; v < kVectors; ++v) {
        const Wide cost =
            hn::Load(kWide, costs + panel * kInt16PanelRows + row + v * kRowsPerVector);
#pragma GCC unroll 4
        for (size_t c = 0; c < kInt16Candidates; ++c) {
          counts[c] =
              hn::Add(counts[c], hn::IfThenElseZero(hn::Lt(Finish(dots[c][v]), limit), cost));
        }
      }
    }
  }
  for (size_t c = 0; c < kInt16Candidates; ++c) {
    totals[c] += static_cast<uint64_t>(hn::GetLane(hn::SumOfLanes(kWide, counts[c])));
  }
}

}  // namespace

CountBelowKernel SelectCountBelow() { return &CountBelow; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectCountBelow);

CountBelowKernel GetCountBelowKernel() {
  ChooseInstructionSet();
  return HWY_DYNAMIC_DISPATCH(SelectCountBelow)();
}

}  // namespace novikoff
#endif
