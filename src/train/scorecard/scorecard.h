// Trains a scorecard, on rows in memory or in batches. docs/algorithms.md has the method.
#pragma once

#include "train/batches.h"
#include "train/scorecard/survey.h"

namespace novikoff {

TrainResult TrainScorecard(const Dataset& data, const TrainOptions& options, Job& job);
// If every pass brings the same batches, up to `kept_cells` of them can be kept between passes.
TrainResult TrainScorecard(const BatchPass& pass, const TrainOptions& options, Job& job,
                           size_t kept_cells = 0);

// The rows of a batch that have weight. A class's weight moves only the cut-off.
Buffer<uint32_t> RowsWithWeight(const Dataset& batch);

// From the last survey. It notes the columns that give the label away.
TrainResult ResultOfCard(const CardState& state, const Survey& survey, const TrainOptions& options,
                         Job& job);

}  // namespace novikoff
