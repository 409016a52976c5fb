#include "simd/knot_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/knot_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

// A curve has few knots, so comparing a vector with each is quicker than a search in each lane.
bool FindKnots(const double* knots, size_t knot_count, const double* cells, size_t count,
               double* reached, double* fractions) {
  const Doubles one = hn::Set(kDoubles, 1);
  // x - x is zero unless x is NaN or infinite.
  Doubles poison = hn::Zero(kDoubles);
  for (size_t i = 0; i < count; i += kLanes) {
    const Doubles cell = LoadDoubles(cells + i);
    poison = hn::Add(poison, hn::Sub(cell, cell));
    Doubles place = hn::Zero(kDoubles);
    Doubles low = hn::Set(kDoubles, knots[0]);
    Doubles high = hn::Set(kDoubles, knots[1]);
    for (size_t k = 1; k + 1 < knot_count; ++k) {
      const auto reaches = hn::Ge(cell, hn::Set(kDoubles, knots[k]));
      place = hn::IfThenElse(reaches, hn::Add(place, one), place);
      low = hn::IfThenElse(reaches, hn::Set(kDoubles, knots[k]), low);
      high = hn::IfThenElse(reaches, hn::Set(kDoubles, knots[k + 1]), high);
    }
    const auto is_between = hn::And(hn::Gt(cell, low), hn::Lt(cell, high));
    const Doubles fraction = hn::Div(hn::Sub(cell, low), hn::Sub(high, low));
    hn::StoreU(hn::Add(place, hn::IfThenElseZero(hn::Ge(cell, high), one)), kDoubles, reached + i);
    hn::StoreU(hn::IfThenElseZero(is_between, fraction), kDoubles, fractions + i);
  }
  return Sum(poison) == 0;
}

constexpr KnotKernels kKernels = {&FindKnots};

}  // namespace

const KnotKernels* SelectKnotKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectKnotKernels);

const KnotKernels& GetKnotKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectKnotKernels)();
}

}  // namespace novikoff
#endif
