// The multilayer perceptron's run: its starting weights, its epochs, and when to stop.
#pragma once

#include "novikoff/train.h"
#include "train/problem.h"

namespace novikoff {

// An update is a step of the solver, on one batch.
TrainResult TrainNetwork(const Problem& problem, const TrainOptions& options);

}  // namespace novikoff
