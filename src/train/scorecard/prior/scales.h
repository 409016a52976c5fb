// The scales that a curve is measured along, for CurvePrior::lengths.
#pragma once

#include "train/scorecard/survey.h"

namespace novikoff {

// Sets CardState::lengths and log_lengths, from the first survey.
void MeasureScales(const Survey& survey, CardState& state);

}  // namespace novikoff
