// The parts of the text reports that only a scorecard has.
#pragma once

#include <string>

#include "novikoff/pipeline.h"

namespace novikoff {

// The card, as `explain` prints it.
std::string CardText(const Model& model, const Spelling& spell);

// The table by decile, and what other cut-offs would do. Empty for a model without probabilities.
std::string ProbabilitiesText(const EvalResult& result, const Model& model);

}  // namespace novikoff
