#include "simd/tag_kernels.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/tag_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, kTagBlock> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kWidth = hn::MaxLanes(kFloats);
constexpr size_t kParts = kTagBlock / kWidth;
// So many blocks' sums stay in registers.
constexpr size_t kGroup = kParts > 2 ? 1 : 4 / kParts;

HWY_INLINE Floats At(const float* values) { return hn::LoadU(kFloats, values); }

template <size_t kBlocks, bool kHasValues>
HWY_INLINE void ScoreBlocks(const TagBlocks weights, const TokenFeatures tokens, size_t first,
                            float* scores) {
  for (size_t t = 0; t < tokens.tokens; ++t) {
    Floats sums[kBlocks * kParts];
    for (Floats& sum : sums) sum = hn::Zero(kFloats);
    const size_t start = tokens.starts[t];
    const size_t count = tokens.starts[t + 1] - start;
    for (size_t base = 0; base < count; base += 64) {
      uint64_t mask = tokens.masks == nullptr ? UINT64_MAX : tokens.masks[t];
      mask &= UINT64_MAX >> (64 - std::min<size_t>(64, count - base));
      for (; mask != 0; mask &= mask - 1) {
        const size_t k = start + base + hwy::Num0BitsBelowLS1Bit_Nonzero64(mask);
        const uint32_t* places = weights.places + tokens.features[k] * weights.blocks + first;
        for (size_t part = 0; part < kBlocks * kParts; ++part) {
          Floats term = At(weights.weights + size_t{places[part / kParts]} * kTagBlock +
                           part % kParts * kWidth);
          if (kHasValues) term = hn::Mul(term, hn::Set(kFloats, tokens.values[k]));
          sums[part] = hn::Add(sums[part], term);
        }
      }
    }
    for (size_t part = 0; part < kBlocks * kParts; ++part)
      hn::StoreU(sums[part], kFloats,
                 scores + (t * weights.blocks + first) * kTagBlock + part * kWidth);
  }
}

void Score(const TagBlocks& weights, const TokenFeatures& tokens, float* scores) {
  // A loop with no branches lets the cache misses of many tokens overlap.
  for (size_t k = tokens.starts[0], end = tokens.starts[tokens.tokens]; k < end; ++k)
    __builtin_prefetch(weights.weights +
                       size_t{weights.places[tokens.features[k] * weights.blocks]} * kTagBlock);
  InGroups<kGroup>(0, weights.blocks, [&]<size_t kBlocks>(size_t first) HWY_ATTR {
    tokens.values == nullptr ? ScoreBlocks<kBlocks, false>(weights, tokens, first, scores)
                             : ScoreBlocks<kBlocks, true>(weights, tokens, first, scores);
  });
}

// Adds the best way to each of some tags. Two maxima hide each other's latency.
template <size_t kVectors>
HWY_INLINE void Advance(const Lattice& lattice, const float* before, size_t first, float* own) {
  Floats best[2][kVectors];
  const auto way = [&](size_t tag, size_t v) HWY_ATTR {
    return hn::Add(hn::Set(kFloats, before[tag]),
                   At(lattice.from + tag * lattice.stride + first + v * kWidth));
  };
  for (size_t v = 0; v < kVectors; ++v) best[0][v] = best[1][v] = way(lattice.tags - 1, v);
  for (size_t tag = 0; tag + 1 < lattice.tags; tag += 2) {
    for (size_t v = 0; v < kVectors; ++v) {
      best[0][v] = hn::Max(best[0][v], way(tag, v));
      best[1][v] = hn::Max(best[1][v], way(tag + 1, v));
    }
  }
  for (size_t v = 0; v < kVectors; ++v) {
    float* scores = own + first + v * kWidth;
    hn::StoreU(hn::Add(At(scores), hn::Max(best[0][v], best[1][v])), kFloats, scores);
  }
}

HWY_INLINE size_t BestOfSum(const float* a, const float* b, size_t stride) {
  Floats best = hn::Add(At(a), At(b));
  for (size_t k = kWidth; k < stride; k += kWidth)
    best = hn::Max(best, hn::Add(At(a + k), At(b + k)));
  best = hn::MaxOfLanes(kFloats, best);
  for (size_t k = 0; k < stride; k += kWidth) {
    const intptr_t lane = hn::FindFirstTrue(kFloats, hn::Eq(hn::Add(At(a + k), At(b + k)), best));
    if (lane >= 0) return k + static_cast<size_t>(lane);
  }
  return 0;
}

// It keeps no back pointers, since finding one again costs less than storing all.
void Decode(const Lattice& given, int32_t* path) {
  const Lattice lattice = given;
  const size_t stride = lattice.stride;
  for (size_t k = 0; k < stride; k += kWidth)
    hn::StoreU(hn::Add(At(lattice.scores + k), At(lattice.first + k)), kFloats, lattice.scores + k);
  for (size_t t = 1; t < lattice.tokens; ++t) {
    float* own = lattice.scores + t * stride;
    InGroups<4>(0, stride / kWidth, [&]<size_t kVectors>(size_t first) HWY_ATTR {
      Advance<kVectors>(lattice, own - stride, first * kWidth, own);
    });
  }
  const float* onward = lattice.last;
  for (size_t t = lattice.tokens; t-- > 0;) {
    const size_t tag = BestOfSum(lattice.scores + t * stride, onward, stride);
    path[t] = static_cast<int32_t>(tag);
    onward = lattice.to + tag * stride;
  }
}

constexpr TagKernels kKernels = {&Score, &Decode};

}  // namespace

const TagKernels* SelectTagKernels() { return &kKernels; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectTagKernels);

const TagKernels& GetTagKernels() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectTagKernels)();
}

}  // namespace novikoff
#endif
