#pragma once

#include <functional>

#include "lower_bound/merged_rows.h"
#include "novikoff/error_proof.h"

namespace novikoff {

// What the searches have reached, in costs beyond MergedRows::forced, and what they may still do.
struct BoundProgress {
  Incumbent best;
  uint64_t bound = 0;
  double work_left = 0;
  // Null unless a proof is wanted. It has the highest bound whose proof is small enough.
  ErrorProof* proof = nullptr;
  uint64_t proof_bound = 0;
  // Called now and then.
  std::function<void()> report = {};

  bool is_open() const { return bound < best.cost && work_left > 0; }
};

}  // namespace novikoff
