// The last step of predicting, for the models whose scores are not exact.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "novikoff/error.h"
#include "novikoff/model.h"

namespace novikoff {

// Stores the results of a row whose scores lie `stride` apart. Either output may be empty.
template <Real T>
void StoreDecision(const Model& model, size_t row, const T* score, size_t stride,
                   std::span<int32_t> classes, std::span<double> scores) {
  const size_t planes = model.plane_count();
  size_t best = 0;
  for (size_t p = 0; p < planes; ++p) {
    if (!std::isfinite(score[p * stride])) {
      throw DataError(
          fmt::format("the score of row {} overflows; its values are too large", row + 1));
    }
    if (score[p * stride] > score[best * stride]) best = p;
    if (!scores.empty()) scores[row * planes + p] = score[p * stride];
  }
  if (planes == 1)
    best = static_cast<size_t>(*score > 0 || (*score == 0 && model.zero_is_positive));
  if (!classes.empty()) classes[row] = static_cast<int32_t>(best);
}

}  // namespace novikoff
