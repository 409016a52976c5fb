// The vector kernels of the search over boxes. They work on integers, and so give the same results
// on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace novikoff {

inline constexpr size_t kMostBoxAxes = 16;

// The rows that are undecided in a box. It has a line of `stride` integers for their tops, their
// costs, their numbers, and their slopes along each axis. A row's top is at least its greatest lead
// in the box, so it is surely wrong once that is negative.
struct BoxRows {
  static constexpr size_t kTops = 0;
  static constexpr size_t kCosts = 1;
  static constexpr size_t kNumbers = 2;
  static constexpr size_t kSlopes = 3;
  // Each line needs room for this many more than `count`.
  static constexpr size_t kPadding = 16;

  int32_t* values = nullptr;
  size_t stride = 0;
  size_t axes = 0;
  size_t count = 0;

  int32_t* line(size_t k) const { return values + k * stride; }
  // Fills the room after the rows with ones that cost nothing and are surely right.
  void Pad() const {
    for (size_t k = 0; k < kSlopes + axes; ++k) {
      for (size_t i = 0; i < kPadding; ++i) line(k)[count + i] = k == kTops ? 1 << 30 : 0;
    }
  }
};

// The costs of the rows that are surely wrong in each half of a box.
struct HalfCosts {
  uint32_t low;
  uint32_t high;
};

struct BoxKernels {
  // Halves a box, whose half-width along `axis` is 2^-level. Writes the tops in each half.
  HalfCosts (*halve)(const BoxRows& rows, const int32_t* tops, size_t axis, int level,
                     int32_t* low_tops, int32_t* high_tops);
  // Copies the rows that are still undecided, and sets `to.count`. Gives each axis the sum of the
  // sizes of their slopes, roughly. Returns the cost of those that are wrong at the centre.
  uint32_t (*narrow)(const BoxRows& rows, const int32_t* tops, const uint8_t* levels, BoxRows& to,
                     uint32_t* steepness);
};

const BoxKernels& GetBoxKernels();

}  // namespace novikoff
