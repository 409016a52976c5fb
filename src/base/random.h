// The project's random numbers. The standard distributions differ between libraries, so a model
// that used them would differ between machines.
#pragma once

#include <cstdint>
#include <span>

namespace novikoff {

// SplitMix64.
class Random {
 public:
  // Each (seed, stream) pair gives a sequence of its own.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(Mix(Mix(seed) + stream)) {}

  uint64_t Next() { return Mix(state_ += 0x9E3779B97F4A7C15U); }

  // Uniform below `count`, to within count / 2^64.
  uint64_t Below(uint64_t count) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(Next()) * count) >> 64U);
  }

  // Uniform in [0, 1).
  double Uniform() { return static_cast<double>(Next() >> 11U) * 0x1p-53; }

  // Bell-shaped, with mean 0 and variance 1. It avoids libm, whose results vary.
  double Bell() {
    const uint64_t bits = Next();
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 64; shift += 16) sum += (bits >> shift) & 0xFFFFU;
    return (static_cast<double>(sum) - 131070.0) * (1.7320508075688772 / 65536);
  }

  // Fills `shuffled` with a uniformly random permutation of `items`.
  void Permute(std::span<const uint32_t> items, uint32_t* shuffled) {
    for (size_t i = 0; i < items.size(); ++i) {
      const size_t place = Below(i + 1);
      if (place != i) shuffled[i] = shuffled[place];
      shuffled[place] = items[i];
    }
  }

  static uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

 private:
  uint64_t state_;
};

}  // namespace novikoff
