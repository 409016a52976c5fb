// The few rows that an angle screen cannot skip, copied as floats of unit length and side by side.
// A panel of them is scored for the price of a few rows of the data.
#pragma once

#include <vector>

#include "simd/products/gram_kernels.h"
#include "train/primal/screen.h"

namespace novikoff {

class NearRows {
 public:
  explicit NearRows(const ScreenedPlane& plane);

  // Takes the rows whose slack is at most `radius`, unless they are too many. `scales` are y / |z|.
  void Pack(const float* slacks, const float* scales, float radius);
  // Whether all other rows are right while the weights have turned this far.
  bool Covers(float turn) const { return turn <= radius_; }
  size_t size() const { return rows_.size(); }

  // The weights have changed, and have 1 / `inverse` as their length.
  void SetWeights(double inverse);
  // The first of rows `begin` to `end` that is not surely right, or `end`.
  size_t NextSuspect(size_t begin, size_t end);

 private:
  static constexpr size_t kRows = kPanelRows<float>;

  ScreenedPlane plane_;
  const GramKernels<float>& kernels_ = GetGramKernels<float>();
  // The features and the bias.
  size_t width_;
  float radius_ = -1;
  std::vector<uint32_t> rows_;
  Buffer<float> panels_;
  Buffer<float> weights_;
  // Where the last search stopped in `rows_`.
  size_t next_ = 0;
};

}  // namespace novikoff
