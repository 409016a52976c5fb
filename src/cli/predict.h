// The two outputs of `predict`.
#pragma once

#include "pipeline/decisions.h"

namespace novikoff {

// |w| of a two-class hyperplane. Otherwise there is no distance, and it is 0.
double NormalLength(const Model& model);
// A row's total of points for its class, on a card of bands.
double TotalPoints(const Model& model, const Predictions& predictions, size_t row);
// Where the score of a row's class stands among the scores.
size_t OwnScore(const Model& model, const Predictions& predictions, size_t row);

void PredictAsCsv(const Model& model, Decider& decider);
void PredictAsJson(const Model& model, Decider& decider);

}  // namespace novikoff
