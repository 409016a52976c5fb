// The weighted training errors of a linear model, as whole numbers, so that their sum does not
// depend on the order of the rows or on the threads.
#pragma once

#include <cstdint>
#include <vector>

#include "train/problem.h"

namespace novikoff {

class ErrorCost {
 public:
  // The heaviest row costs at most this.
  static constexpr int32_t kLargest = 1 << 22;

  explicit ErrorCost(const Problem& problem);

  // 1 if no row is weighted.
  int32_t OfRow(size_t row) const;
  // Over `rows`, about in their order. It stops counting once the sum exceeds `limit`.
  uint64_t OfModel(const LinearModel& model, RowList rows, uint64_t limit = UINT64_MAX) const;

 private:
  const Problem& problem_;
  bool weighted_;
  int exponent_ = 0;
};

}  // namespace novikoff
