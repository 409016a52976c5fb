#pragma once

#include "base/parallel.h"
#include "novikoff/pipeline.h"

namespace novikoff {

// Takes the proof of a search for the fewest errors out of its result.
Certificate CertificateOf(TrainResult& result, const Dataset& data, std::string weight_column,
                          Job& job);

}  // namespace novikoff
