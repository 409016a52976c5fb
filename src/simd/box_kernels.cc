#include "simd/box_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/box_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<int32_t, BoxRows::kPadding> kIntegers;
using Integers = hn::Vec<decltype(kIntegers)>;

HWY_INLINE Integers At(const int32_t* values) { return hn::LoadU(kIntegers, values); }

HWY_INLINE uint32_t Total(Integers lanes) {
  return static_cast<uint32_t>(hn::GetLane(hn::SumOfLanes(kIntegers, lanes)));
}

// The shift rounds down, so a top never falls by too much.
HalfCosts Halve(const BoxRows& rows, const int32_t* tops, size_t axis, int level, int32_t* low_tops,
                int32_t* high_tops) {
  const int32_t* slopes = rows.line(BoxRows::kSlopes + axis);
  const int32_t* costs = rows.line(BoxRows::kCosts);
  const Integers zero = hn::Zero(kIntegers);
  Integers low_cost = zero;
  Integers high_cost = zero;
  for (size_t i = 0, count = rows.count; i < count; i += hn::Lanes(kIntegers)) {
    const Integers slope = At(slopes + i);
    const Integers top = At(tops + i);
    const Integers lowered = hn::Sub(top, hn::ShiftRightSame(hn::Abs(slope), level));
    const auto rises = hn::Gt(slope, zero);
    const Integers low = hn::IfThenElse(rises, lowered, top);
    const Integers high = hn::IfThenElse(rises, top, lowered);
    hn::StoreU(low, kIntegers, low_tops + i);
    hn::StoreU(high, kIntegers, high_tops + i);
    low_cost = hn::Add(low_cost, hn::IfThenElseZero(hn::Lt(low, zero), At(costs + i)));
    high_cost = hn::Add(high_cost, hn::IfThenElseZero(hn::Lt(high, zero), At(costs + i)));
  }
  return {Total(low_cost), Total(high_cost)};
}

uint32_t Narrow(const BoxRows& given, const int32_t* tops, const uint8_t* levels, BoxRows& narrowed,
                uint32_t* steepness) {
  const BoxRows rows = given;
  BoxRows to = narrowed;
  // More than all the rounding that a top can have gathered. To drop a row is sound in any case.
  const Integers rounding = hn::Set(kIntegers, 32 * static_cast<int32_t>(rows.axes + 1));
  const Integers zero = hn::Zero(kIntegers);
  Integers centre_cost = zero;
  to.count = 0;
  for (size_t i = 0; i < rows.count; i += hn::Lanes(kIntegers)) {
    Integers reach = zero;
    for (size_t j = 0; j < rows.axes; ++j) {
      const Integers size = hn::Abs(At(rows.line(BoxRows::kSlopes + j) + i));
      reach = hn::Add(reach, hn::ShiftRightSame(size, levels[j]));
    }
    const Integers top = At(tops + i);
    const Integers centre = hn::Sub(top, reach);
    const auto is_kept = hn::AndNot(hn::Lt(top, zero), hn::Lt(hn::Sub(centre, reach), rounding));
    centre_cost = hn::Add(centre_cost, hn::IfThenElseZero(hn::And(is_kept, hn::Lt(centre, zero)),
                                                          At(rows.line(BoxRows::kCosts) + i)));
    hn::StoreU(hn::Compress(top, is_kept), kIntegers, to.line(BoxRows::kTops) + to.count);
    for (size_t k = BoxRows::kCosts; k < BoxRows::kSlopes + rows.axes; ++k)
      hn::StoreU(hn::Compress(At(rows.line(k) + i), is_kept), kIntegers, to.line(k) + to.count);
    to.count += hn::CountTrue(kIntegers, is_kept);
  }
  to.Pad();
  narrowed.count = to.count;
  for (size_t j = 0; j < rows.axes; ++j) {
    Integers sum = zero;
    // A sample will do, and cannot overflow.
    for (size_t i = 0; i < to.count && i < 512; i += hn::Lanes(kIntegers))
      sum = hn::Add(sum, hn::ShiftRight<8>(hn::Abs(At(to.line(BoxRows::kSlopes + j) + i))));
    steepness[j] = Total(sum);
  }
  return Total(centre_cost);
}

constexpr BoxKernels kKernels = {&Halve, &Narrow};

}  // namespace

const BoxKernels* SelectBoxKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectBoxKernels);

const BoxKernels& GetBoxKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectBoxKernels)();
}

}  // namespace novikoff
#endif
