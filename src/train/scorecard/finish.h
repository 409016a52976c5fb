// From trained weights to the card that a user reads.
#pragma once

#include "novikoff/train.h"
#include "train/scorecard/survey.h"

namespace novikoff {

// The survey is the last round's. Knots that change little are dropped, or with
// `options.scorecard.bands` the curves become steps of whole points.
Model FinishCard(const CardState& state, const Survey& survey, const TrainOptions& options);

}  // namespace novikoff
