// A search for the two-class hyperplane with the fewest training errors, and for a proof of it.
#pragma once

#include "novikoff/train.h"
#include "train/problem.h"

namespace novikoff {

// Its budget of updates counts line searches.
TrainResult SearchFewestErrors(const Problem& problem, const TrainOptions& options);

}  // namespace novikoff
