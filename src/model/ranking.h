// The scores of labelled rows, gathered for the measures that rank them.
#pragma once

#include <array>

#include "base/buffer.h"
#include "novikoff/metrics.h"

namespace novikoff {

// It keeps nothing of several classes.
class Ranking {
 public:
  // It keeps one row in `stride`, by chance.
  explicit Ranking(uint64_t stride = 1) : stride_(stride) {}

  void Add(const Predictions& predictions, std::span<const int32_t> labels);
  void Merge(const Ranking& other);

  // Empty if a class has no rows.
  std::optional<Roc> Measure();

 private:
  uint64_t stride_;
  uint64_t offered_ = 0;
  bool has_probabilities_ = false;
  // Per class. Probabilities where there are any, since those of different models can be mixed.
  std::array<Buffer<double>, 2> values_;
};

// Evaluate, which also adds the rows to `ranking`, unless that is null.
Evaluation EvaluateAndRank(const Model& model, const Dataset& data, Ranking* ranking,
                           const Context& context);

}  // namespace novikoff
