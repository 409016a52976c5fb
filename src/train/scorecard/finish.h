// From trained weights to the card that a user reads.
#pragma once

#include "novikoff/train.h"
#include "train/scorecard/survey.h"

namespace novikoff {

inline bool IsTerm(const TrainOptions& options, size_t feature) {
  const std::vector<uint8_t>& is_term = options.scorecard.is_term;
  return feature < is_term.size() && is_term[feature] != 0;
}

// The survey is the last round's. Knots that change little are dropped, or with
// `options.scorecard.bands` the curves become steps of whole points.
Model FinishCard(const CardState& state, const Survey& survey, const TrainOptions& options);

// Gives a finished card its cut-offs.
Model ModelOfCard(ScorecardModel card, const TrainOptions& options);

}  // namespace novikoff
