// The support vector machine, as the dual perceptron with the best step.
#pragma once

#include "novikoff/train.h"
#include "train/problem.h"

namespace novikoff {

// Only a run on two classes is traced.
TrainResult TrainSvm(const Problem& problem, const TrainOptions& options, const Tracer& tracer);

}  // namespace novikoff
