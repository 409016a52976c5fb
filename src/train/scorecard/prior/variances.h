// Chooses the variances of a scorecard's prior from the data (empirical Bayes).
//
// A curve has the CurvePrior of smoother.h, with its steps in CardState::variances. There a
// category, or the line for missing numbers, has the variance of its own weight, which is shrunk
// towards its column's mean.
#pragma once

#include "train/scorecard/prior/smoother.h"
#include "train/scorecard/survey.h"

namespace novikoff {

// Those of the first round, in which every curve is straight.
void StartVariances(CardState& state);

// Those under which the survey is most probable.
void ChooseVariances(const Survey& survey, CardState& state, Job& job);

CurvePrior PriorOf(const CardState& state, size_t column);

}  // namespace novikoff
