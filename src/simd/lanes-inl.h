// Loads and sums that the kernels share. Included once per Highway target.
#if defined(NOVIKOFF_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NOVIKOFF_LANES_INL_H
#undef NOVIKOFF_LANES_INL_H
#else
#define NOVIKOFF_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A portable dot adds column j into lane j mod 8, then folds the lanes by halves.
inline constexpr size_t kPortableLanes = 8;

using DoubleTag = hn::CappedTag<double, kPortableLanes>;
using Doubles = hn::Vec<DoubleTag>;
inline constexpr DoubleTag kDoubles;
inline constexpr size_t kLanes = hn::MaxLanes(kDoubles);
inline constexpr size_t kPortableParts = kPortableLanes / kLanes;

// Products of multiples of 2^-10 are multiples of 2^-20, so their sums are exact below 2^32.
inline constexpr double kGridUnits = 0x1p10;
inline constexpr double kGridRange = 0x1p32;

HWY_INLINE Doubles LoadDoubles(const double* values) { return hn::LoadU(kDoubles, values); }

HWY_INLINE Doubles LoadDoubles(const float* values) {
  return hn::PromoteTo(kDoubles, hn::LoadU(hn::Rebind<float, DoubleTag>(), values));
}

// Fused where that is one instruction, so only for sums whose rounding does not matter.
HWY_INLINE double QuickMulAdd(double a, double b, double sum) {
  return HWY_NATIVE_FMA ? std::fma(a, b, sum) : a * b + sum;
}

// Reads at most `count` values. The other lanes are zero.
template <class T>
HWY_INLINE Doubles LoadFirst(const T* values, size_t count) {
  HWY_ALIGN double lanes[kLanes];
  for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = lane < count ? values[lane] : 0;
  return hn::Load(kDoubles, lanes);
}

// Adds the upper half to the lower until `kLeft` lanes are left.
template <size_t kLeft, class Tag>
HWY_INLINE auto FoldHalves([[maybe_unused]] Tag tag, hn::Vec<Tag> lanes) {
  if constexpr (hn::MaxLanes(Tag()) <= kLeft) {
    return lanes;
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<Tag> half;
    return FoldHalves<kLeft>(half, hn::Add(hn::LowerHalf(half, lanes), hn::UpperHalf(half, lanes)));
#endif
  }
}

HWY_INLINE double Sum(Doubles lanes) { return hn::GetLane(FoldHalves<1>(kDoubles, lanes)); }

// Two sums for little more than the price of one.
HWY_INLINE void SumPair(Doubles a, Doubles b, double& a_sum, double& b_sum) {
#if HWY_TARGET == HWY_SCALAR
  a_sum = Sum(a);
  b_sum = Sum(b);
#else
  const auto pair = FoldHalves<2>(
      kDoubles, hn::Add(hn::InterleaveLower(kDoubles, a, b), hn::InterleaveUpper(kDoubles, a, b)));
  a_sum = hn::GetLane(pair);
  b_sum = hn::GetLane(hn::UpperHalf(hn::Half<hn::DFromV<decltype(pair)> >(), pair));
#endif
}

HWY_INLINE double PortableSum(Doubles (&parts)[kPortableParts]) {
  for (size_t half = kPortableParts / 2; half > 0; half /= 2) {
    for (size_t part = 0; part < half; ++part)
      parts[part] = hn::Add(parts[part], parts[part + half]);
  }
  return Sum(parts[0]);
}

// first, first + 1 and so on. Given `counting`, hn::Iota(tag, 0), this avoids a trip through
// memory.
template <class Tag>
HWY_INLINE hn::Vec<Tag> CountFrom(Tag tag, hn::Vec<Tag> counting, size_t first) {
  return hn::Add(counting, hn::Set(tag, static_cast<uint32_t>(first)));
}

// Stores the chosen lanes side by side, and returns how many they are.
template <class Tag>
HWY_INLINE size_t StoreChosen(Tag tag, hn::Vec<Tag> lanes, hn::Mask<Tag> chosen, uint32_t* out) {
  hn::StoreU(hn::Compress(lanes, chosen), tag, out);
  return hn::CountTrue(tag, chosen);
}

// Calls action.template operator()<size>(first) on groups of planes that fit in registers.
template <size_t kLargest, class Action>
HWY_INLINE void InGroups(size_t first, size_t count, const Action& action) {
  for (; first + kLargest <= count; first += kLargest) action.template operator()<kLargest>(first);
  if constexpr (kLargest > 1) {
    if (first < count) InGroups<kLargest - 1>(first, count, action);
  }
}

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
