// The steps of rounds.h on one partition of the rows, for novikoff.dask.
#pragma once

#include "train/scorecard/rounds.h"
#include "train/scorecard/scorecard.h"

namespace novikoff {

// It checks the partition, which the other two take on trust.
CardSummary SummarizeCard(const Dataset& data, const TrainOptions& options, const Context& context);
// Returns SurveySums::values.
std::vector<double> SurveyPartition(const Dataset& data, const CardState& state,
                                    const Context& context);
void VisitPartition(const Dataset& data, uint64_t visits, const TrainOptions& options,
                    CardState& state, const Context& context);

}  // namespace novikoff
