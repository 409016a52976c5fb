// The vector kernels of tagging. A lane is a tag, and no lane's sums depend on the others, so they
// give the same bits on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace novikoff {

// The weights of so many tags lie side by side, in one cache line.
inline constexpr size_t kTagBlock = 16;

// Each feature has a place in `weights` for each block of tags. Place 0 holds zeros.
struct TagBlocks {
  const uint32_t* places;
  const float* weights;
  size_t blocks;
};

struct TokenFeatures {
  // Token t has the features from starts[t] to starts[t + 1].
  const size_t* starts;
  const uint32_t* features;
  // Null if all are 1.
  const float* values;
  // Null, or one per token: its k-th feature counts only if bit k mod 64 is set.
  const uint64_t* masks;
  size_t tokens;
};

// Each list has lines of `stride` floats, a multiple of kTagBlock.
struct Lattice {
  // For each token, each tag's score. Decoding turns it into that of the best path to there.
  float* scores;
  size_t tokens;
  size_t tags;
  size_t stride;
  // For each tag, the weights of going from it, and of coming to it.
  const float* from;
  const float* to;
  // Those of coming to the first token's tag, and of leaving the last one's.
  const float* first;
  const float* last;
};

struct TagKernels {
  // Writes each token's line of scores.
  void (*score)(const TagBlocks& weights, const TokenFeatures& tokens, float* scores);
  // Viterbi's method. Of equal paths it takes the lower tags, from the end backwards.
  void (*decode)(const Lattice& lattice, int32_t* path);
};

const TagKernels& GetTagKernels();

}  // namespace novikoff
