#include "simd/card_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/card_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "base/buffer.h"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

void Score(PlacedRow row, const double* weights, size_t planes, double* scores) {
  InGroups<4>(0, DivideUp(planes, kLanes), [&]<size_t kVectors>(size_t first) HWY_ATTR {
    Doubles sums[kVectors];
    for (size_t v = 0; v < kVectors; ++v) sums[v] = LoadDoubles(scores + (first + v) * kLanes);
    row.ForEachPosition([&](size_t line, double fraction) HWY_ATTR {
      const double* own = weights + line * planes + first * kLanes;
      const double* next = own + (fraction > 0 ? planes : 0);
      for (size_t v = 0; v < kVectors; ++v) {
        const Doubles low = LoadDoubles(own + v * kLanes);
        const Doubles rise = hn::Sub(LoadDoubles(next + v * kLanes), low);
        sums[v] = hn::Add(sums[v], hn::Add(low, hn::Mul(hn::Set(kDoubles, fraction), rise)));
      }
    });
    for (size_t v = 0; v < kVectors; ++v)
      hn::StoreU(sums[v], kDoubles, scores + (first + v) * kLanes);
  });
}

void Update(PlacedRow row, const double* steps, const double* rates, size_t planes,
            double* weights) {
  InGroups<4>(0, DivideUp(planes, kLanes), [&]<size_t kVectors>(size_t first) HWY_ATTR {
    Doubles sizes[kVectors];
    for (size_t v = 0; v < kVectors; ++v) sizes[v] = LoadDoubles(steps + (first + v) * kLanes);
    const auto move = [&](const double* own, double rate, Doubles* moved) HWY_ATTR {
      for (size_t v = 0; v < kVectors; ++v)
        moved[v] =
            hn::Add(LoadDoubles(own + v * kLanes), hn::Mul(sizes[v], hn::Set(kDoubles, rate)));
    };
    const auto store = [&](const Doubles* moved, double* own) HWY_ATTR {
      for (size_t v = 0; v < kVectors; ++v) hn::StoreU(moved[v], kDoubles, own + v * kLanes);
    };
    row.ForEachPosition([&](size_t line, double fraction) HWY_ATTR {
      double* own = weights + line * planes + first * kLanes;
      Doubles low[kVectors];
      Doubles high[kVectors];
      move(own, (1 - fraction) * rates[line], low);
      if (fraction == 0) return store(low, own);
      // A line's last vector reaches into the next line, and loading what was just stored is slow.
      move(own + planes, fraction * rates[line + 1], high);
      store(low, own);
      store(high, own + planes);
    });
  });
}

void AddTerms(PlacedRow row, const double* terms, size_t width, double* sums) {
  const Doubles half = hn::Set(kDoubles, static_cast<double>(width));
  for (size_t k = 0; k < 2 * width; k += kLanes) {
    const Doubles own = LoadDoubles(terms + k);
    const auto is_whole = hn::Lt(hn::Iota(kDoubles, k), half);
    row.ForEachPosition([&](size_t line, double fraction) HWY_ATTR {
      double* at = sums + 2 * line * width + k;
      const Doubles added =
          hn::IfThenElse(is_whole, own, hn::Mul(hn::Set(kDoubles, fraction), own));
      hn::StoreU(hn::Add(LoadDoubles(at), added), kDoubles, at);
    });
  }
}

constexpr CardKernels kKernels = {&Score, &Update, &AddTerms};

}  // namespace

const CardKernels* SelectCardKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectCardKernels);

const CardKernels& GetCardKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectCardKernels)();
}

}  // namespace novikoff
#endif
