// The pieces from which novikoff.dask puts a run over partitions together.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "train/plan/plan.h"

namespace novikoff {

DataSummary SummarizePartition(const Dataset& data, const TrainOptions& options,
                               const Context& context);
DataSummary MergeSummaries(DataSummary summary, const DataSummary& other);

// The state to start from, and the limit on epochs.
std::pair<TrainState, uint64_t> StartMixing(const DataSummary& summary,
                                            const TrainOptions& options);

// The same scaling and margin, with other weights and no visits.
TrainState Restarted(TrainState state, std::vector<double> coefficients, uint64_t epochs);
std::vector<double> MeanOfState(const TrainState& state);
Model MixedModel(const TrainState& state, const DataSummary& summary, const TrainOptions& options);

}  // namespace novikoff
