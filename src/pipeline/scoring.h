// Scores a source a chunk at a time.
#pragma once

#include <functional>

#include "novikoff/pipeline.h"
#include "table/scoring.h"

namespace novikoff {

// `observe`, if set, sees each chunk in the source's order.
EvalResult MeasureSource(const Model& model, const TableSource& source, const std::string& label,
                         Job& job, const std::function<void(const ScoringChunk&)>& observe);

EvalResult MeasureRows(const Model& model, const Dataset& data, const Context& context);

}  // namespace novikoff
