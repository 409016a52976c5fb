// The penalty on a scorecard's weights, which is their Gaussian prior, and the constraints.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "train/scorecard/card_state.h"
#include "train/scorecard/prior/smoother.h"

namespace novikoff {

// Applies the penalty that is due for some visits all at once, as an implicit (proximal) step,
// which is stable however stiff a curve is. It also enforces the constraints.
class PriorPull {
 public:
  // `share` is the visits' share of a pass.
  PriorPull(const CardState& state, double share);

  void Apply(CardState& state);

 private:
  struct Curve {
    uint32_t column;
    Smoother smoother;
  };

  void Centre(CardState& state, uint32_t column, bool into_bias);

  // What each line's weights are multiplied by.
  Buffer<double> factors_;
  std::vector<Curve> curves_;
  // The columns without an anchor, and the share that each of their lines has in the column's mean.
  std::vector<uint32_t> centred_;
  Buffer<double> shares_;
  std::vector<uint32_t> constrained_;
};

}  // namespace novikoff
