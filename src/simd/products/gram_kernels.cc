#include "simd/products/gram_kernels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/products/gram_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Gram {
  using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr size_t kLanes = hn::MaxLanes(kTag);
  static constexpr size_t kRows = kPanelRows<T>;
  // A strip is the part of a line that is kept in registers: 32 of them with 64-byte vectors.
  static constexpr size_t kVectors = kLanes * sizeof(T) == 64 ? 4 : 2;
  static constexpr size_t kStrip = kVectors * kLanes;
  // The vectors whose exponentials are worked out side by side.
  static constexpr size_t kChains = 4;

  template <bool kDifferences, size_t kSources, size_t kWidth = kVectors>
  static HWY_INLINE void Tile(const T* panel, const T* sources, size_t columns, T* values) {
    Vector sums[kSources][kWidth];
    for (auto& line : sums) {
      for (Vector& sum : line) sum = hn::Zero(kTag);
    }
    for (size_t j = 0; j < columns; ++j) {
      Vector x[kWidth];
#pragma GCC unroll 4
      for (size_t v = 0; v < kWidth; ++v) x[v] = hn::Load(kTag, panel + j * kRows + v * kLanes);
#pragma GCC unroll 8
      for (size_t s = 0; s < kSources; ++s) {
        const Vector z = hn::Set(kTag, sources[s * columns + j]);
#pragma GCC unroll 4
        for (size_t v = 0; v < kWidth; ++v) {
          const Vector factor = kDifferences ? hn::Sub(x[v], z) : x[v];
          sums[s][v] = hn::MulAdd(factor, kDifferences ? factor : z, sums[s][v]);
        }
      }
    }
#pragma GCC unroll 8
    for (size_t s = 0; s < kSources; ++s) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kWidth; ++v)
        hn::Store(sums[s][v], kTag, values + s * kRows + v * kLanes);
    }
  }

  template <bool kDifferences, size_t kWidth>
  static HWY_INLINE void Strip(const T* panel, const T* sources, size_t count, size_t columns,
                               T* values) {
    constexpr size_t kTile = kWidth == 1 ? 8 : 4;
    size_t s = 0;
    for (; s + kTile <= count; s += kTile)
      Tile<kDifferences, kTile, kWidth>(panel, sources + s * columns, columns, values + s * kRows);
    for (; s < count; ++s)
      Tile<kDifferences, 1, kWidth>(panel, sources + s * columns, columns, values + s * kRows);
  }

  template <bool kDifferences>
  static void Products(const T* panel, size_t rows, const T* sources, size_t count, size_t columns,
                       T* values) {
    if (rows <= kLanes) {
      std::fill_n(values, count * kRows, T{0});
      return Strip<kDifferences, 1>(panel, sources, count, columns, values);
    }
    for (size_t strip = 0; strip < kRows; strip += kStrip)
      Strip<kDifferences, kVectors>(panel + strip, sources, count, columns, values + strip);
  }

  static size_t FindLowDot(const T* panel, const T* source, size_t columns, size_t begin, T limit) {
    HWY_ALIGN T dots[kRows];
    for (size_t strip = begin / kStrip * kStrip; strip < kRows; strip += kStrip) {
      Tile<false, 1>(panel + strip, source, columns, dots + strip);
    }
    for (size_t i = begin / kLanes * kLanes; i < kRows; i += kLanes) {
      const auto passed = hn::FirstN(kTag, begin - std::min(begin, i));
      const auto low =
          hn::Not(hn::Or(passed, hn::Gt(hn::Load(kTag, dots + i), hn::Set(kTag, limit))));
      if (!hn::AllFalse(kTag, low)) return i + hn::FindKnownFirstTrue(kTag, low);
    }
    return kRows;
  }

  static bool SparseDots(const T* panel, const uint32_t* slots, const SparseSource& source,
                         const T* norms, T* values) {
    Vector doubts = hn::Zero(kTag);
    for (size_t strip = 0; strip < kRows; strip += kStrip) {
      // Every other value goes to a second sum, which need not wait for the first.
      Vector sums[2][kVectors];
      for (size_t v = 0; v < kVectors; ++v) sums[0][v] = sums[1][v] = hn::Zero(kTag);
      const auto add = [&](size_t k, Vector(&own)[kVectors]) HWY_ATTR {
        const T* line = panel + slots[source.indices[k]] * kRows + strip;
        const Vector z = hn::Set(kTag, static_cast<T>(source.values[k]));
#pragma GCC unroll 4
        for (size_t v = 0; v < kVectors; ++v)
          own[v] = hn::MulAdd(hn::Load(kTag, line + v * kLanes), z, own[v]);
      };
      for (size_t k = 0; k + 1 < source.count; k += 2) {
        add(k, sums[0]);
        add(k + 1, sums[1]);
      }
      if (source.count % 2 == 1) add(source.count - 1, sums[0]);
#pragma GCC unroll 4
      for (size_t v = 0; v < kVectors; ++v) {
        Vector value = hn::Add(sums[0][v], sums[1][v]);
        if (norms != nullptr) {
          const Vector both = hn::Add(hn::LoadU(kTag, norms + strip + v * kLanes),
                                      hn::Set(kTag, static_cast<T>(source.norm)));
          value = hn::NegMulAdd(hn::Set(kTag, 2), value, both);
          const auto is_trusted = hn::Ge(value, hn::Mul(both, hn::Set(kTag, kTrustedDistance)));
          doubts = hn::IfThenElse(is_trusted, doubts, hn::Set(kTag, -1));
        }
        hn::Store(value, kTag, values + strip + v * kLanes);
      }
    }
    return hn::AllTrue(kTag, hn::Eq(doubts, hn::Zero(kTag)));
  }

  // v = exp(-gamma v) for kChains vectors, to within six roundings, in half the steps of hn::Exp.
  // Each step is taken for all of them before the next, so that none waits for the one before.
  static HWY_INLINE void Decay(T* strip, T gamma) {
    constexpr bool kIsFloat = std::is_same_v<T, float>;
    constexpr int kBits = std::numeric_limits<T>::digits - 1;
    // Taylor's series of 2^fraction: (ln 2)^k / k!.
    static constexpr auto kTerms = [] {
      std::array<double, kIsFloat ? 7 : 13> terms = {1};
      for (size_t k = 1; k < terms.size(); ++k)
        terms[k] = terms[k - 1] * std::numbers::ln2 / static_cast<double>(k);
      return terms;
    }();
    // Adding this leaves the nearest whole number in the lowest bits.
    const Vector rounder = hn::Set(kTag, static_cast<T>(uint64_t{3} << (kBits - 1)));
    // Below this power a float stays as it is and a double is zero, since subnormals are slow.
    const Vector cut_off = hn::Set(kTag, kIsFloat ? -100 : -995);
    Vector powers[kChains];
    Vector fractions[kChains];
    Vector values[kChains];
#pragma GCC unroll 8
    for (size_t v = 0; v < kChains; ++v) {
      powers[v] = hn::Mul(hn::Load(kTag, strip + v * kLanes),
                          hn::Set(kTag, -gamma * std::numbers::log2e_v<T>));
      if (kIsFloat) powers[v] = hn::Max(powers[v], cut_off);
      fractions[v] = hn::Sub(powers[v], hn::Sub(hn::Add(powers[v], rounder), rounder));
      values[v] = hn::Set(kTag, static_cast<T>(kTerms.back()));
    }
#pragma GCC unroll 16
    for (size_t k = 2; k <= kTerms.size(); ++k) {
      const Vector term = hn::Set(kTag, static_cast<T>(kTerms[kTerms.size() - k]));
#pragma GCC unroll 8
      for (size_t v = 0; v < kChains; ++v) values[v] = hn::MulAdd(values[v], fractions[v], term);
    }
    const hn::RebindToUnsigned<Tag> bits;
#pragma GCC unroll 8
    for (size_t v = 0; v < kChains; ++v) {
      const auto exponent = hn::ShiftLeft<kBits>(hn::BitCast(bits, hn::Add(powers[v], rounder)));
      const Vector value = hn::BitCast(kTag, hn::Add(hn::BitCast(bits, values[v]), exponent));
      hn::Store(kIsFloat ? value : hn::IfThenElseZero(hn::Gt(powers[v], cut_off), value), kTag,
                strip + v * kLanes);
    }
  }

  static void Rbf(T* values, size_t count, T gamma, T* HWY_RESTRICT totals) {
    for (T* line = values; line < values + count * kRows; line += kRows) {
      for (size_t strip = 0; strip < kRows; strip += kChains * kLanes) Decay(line + strip, gamma);
      if constexpr (std::is_same_v<T, float>) {
        for (size_t lane = 0; lane < kRows; ++lane) totals[lane] += line[lane];
      }
    }
  }

  static void Poly(T* values, size_t count, T gamma, T coef0, int degree) {
    for (T* at = values; at < values + count * kRows; at += kLanes) {
      const Vector base =
          hn::Add(hn::Mul(hn::Load(kTag, at), hn::Set(kTag, gamma)), hn::Set(kTag, coef0));
      Vector power = base;
      for (int i = 1; i < degree; ++i) power = hn::Mul(power, base);
      hn::Store(power, kTag, at);
    }
  }

  // The compiler vectorises this for the target.
  static void AddLine(const T* line, double factor, double* HWY_RESTRICT sums) {
    for (size_t lane = 0; lane < kRows; ++lane) sums[lane] += factor * line[lane];
  }

  static void Accumulate(const T* values, size_t first, std::span<const Term> terms, T* scores) {
    for (size_t strip = 0; strip < kRows; strip += kStrip) {
      for (size_t t = 0; t < terms.size();) {
        // The sums stay in registers while the plane stays the same.
        const uint32_t plane = terms[t].plane;
        T* line = scores + plane * kRows + strip;
        Vector sums[kVectors];
        for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Load(kTag, line + v * kLanes);
        for (; t < terms.size() && terms[t].plane == plane; ++t) {
          const T* source = values + (terms[t].support - first) * kRows + strip;
          const Vector coefficient = hn::Set(kTag, static_cast<T>(terms[t].coefficient));
          for (size_t v = 0; v < kVectors; ++v) {
            sums[v] = hn::Add(sums[v], hn::Mul(coefficient, hn::Load(kTag, source + v * kLanes)));
          }
        }
        for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kTag, line + v * kLanes);
      }
    }
  }

  static constexpr GramKernels<T> kKernels = {
      &Products<false>, &Products<true>, &FindLowDot, &SparseDots, &Rbf, &Poly,
      &AddLine,         &Accumulate};
};

// Gives `votes` to the first plane with the highest score, in each lane of one vector.
HWY_INLINE void VoteForBest(const double* scores, size_t planes, double votes, double* tallies) {
  using G = Gram<double>;
  G::Vector best = hn::Load(G::kTag, scores);
  for (size_t p = 1; p < planes; ++p)
    best = hn::Max(best, hn::Load(G::kTag, scores + p * G::kRows));
  G::Vector uncast = hn::Set(G::kTag, votes);
  for (size_t p = 0; p < planes; ++p) {
    const auto wins = hn::Eq(hn::Load(G::kTag, scores + p * G::kRows), best);
    double* tally = tallies + p * G::kRows;
    hn::Store(hn::Add(hn::Load(G::kTag, tally), hn::IfThenElseZero(wins, uncast)), G::kTag, tally);
    uncast = hn::IfThenZeroElse(wins, uncast);
  }
}

void Vote(const double* values, const KernelModel& model, size_t planes, bool zero_is_positive,
          double* scores, double* tallies) {
  using G = Gram<double>;
  const G::Vector zero = hn::Zero(G::kTag);
  const G::Vector bias_rate = hn::Set(G::kTag, model.bias_rate);
  for (size_t t = 0; t < model.terms.size(); ++t) {
    const Term term = model.terms[t];
    const double votes = model.votes[t];
    const G::Vector coefficient = hn::Set(G::kTag, term.coefficient);
    for (size_t lane = 0; lane < G::kRows; lane += G::kLanes) {
      double* at = scores + term.plane * G::kRows + lane;
      const G::Vector value = hn::Load(G::kTag, values + term.support * G::kRows + lane);
      const G::Vector score =
          hn::Add(hn::Load(G::kTag, at), hn::Mul(coefficient, hn::Add(value, bias_rate)));
      hn::Store(score, G::kTag, at);
      if (planes == 1) {
        const auto positive = zero_is_positive ? hn::Ge(score, zero) : hn::Gt(score, zero);
        const G::Vector cast = hn::IfThenElseZero(positive, hn::Set(G::kTag, votes));
        hn::Store(hn::Add(hn::Load(G::kTag, tallies + lane), cast), G::kTag, tallies + lane);
      } else if (votes > 0) {
        VoteForBest(scores + lane, planes, votes, tallies + lane);
      }
    }
  }
}

}  // namespace

const GramKernels<float>* SelectFloatGram() { return &Gram<float>::kKernels; }
const GramKernels<double>* SelectDoubleGram() { return &Gram<double>::kKernels; }
VoteKernel SelectVote() { return &Vote; }

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "simd/instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectFloatGram);
HWY_EXPORT(SelectDoubleGram);
HWY_EXPORT(SelectVote);

template <>
const GramKernels<float>& GetGramKernels<float>() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectFloatGram)();
}

template <>
const GramKernels<double>& GetGramKernels<double>() {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectDoubleGram)();
}

VoteKernel GetVoteKernel() {
  ChooseInstructionSet();
  return HWY_DYNAMIC_DISPATCH(SelectVote)();
}

}  // namespace novikoff
#endif
