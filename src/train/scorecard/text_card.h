// Trains a scorecard that has nothing but the terms of text.
#pragma once

#include "base/parallel.h"
#include "novikoff/train.h"

namespace novikoff {

// Rows with weights, and a budget of updates, are left to the rounds of any other card.
bool SuitsTextCard(const Dataset& data, const TrainOptions& options);

TrainResult TrainTextCard(const Dataset& data, const TrainOptions& options, Job& job);

}  // namespace novikoff
