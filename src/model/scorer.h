// A model made ready to predict, for callers with many batches of rows.
#pragma once

#include <optional>
#include <span>

#include "base/parallel.h"
#include "model/kernel/kernel_scorer.h"
#include "model/network/padded_network.h"
#include "model/scorecard/card_scorer.h"
#include "novikoff/model.h"

namespace novikoff {

class Scorer {
 public:
  // `model` must outlive the scorer, which any number of threads may then use.
  Scorer(const Model& model, Job& job);

  // As the public functions of the same names.
  void PredictInto(const Matrix& rows, std::span<int32_t> classes, std::span<double> scores,
                   Job& job) const;
  Predictions Predict(const Matrix& rows, Job& job) const;

 private:
  const Model& model_;
  std::optional<KernelScorer> kernel_scorer_;
  std::optional<CardScorer> card_scorer_;
  std::optional<PaddedNetwork> network_;
};

}  // namespace novikoff
