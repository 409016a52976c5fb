// Collins's structured perceptron (EMNLP 2002), averaged, with a margin and with dropout.
#pragma once

#include "base/random.h"
#include "novikoff/sequence.h"

namespace novikoff {

// A longer sequence is learnt in pieces, so that it gets many updates in a pass.
inline constexpr size_t kMostLearntTokens = 256;

uint64_t EpochsFor(const TaggerOptions& options, size_t tokens);

// Which of a token's features count in this visit: three in four.
inline uint64_t DropoutMask(Random& random) {
  const uint64_t bits = random.Next();
  return bits | random.Next();
}

// Throws DataError for sentences to be segmented that are each one word.
void RequireWordEnds(const Sequences& sequences, const std::string& name);

}  // namespace novikoff
