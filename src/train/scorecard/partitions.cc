#include "train/scorecard/partitions.h"

#include "matrix/checks.h"
#include "train/plan/setup.h"

namespace novikoff {

CardSummary SummarizeCard(const Dataset& data, const TrainOptions& options,
                          const Context& context) {
  Job job(context);
  Validate(options);
  CheckDataset(data, job);
  CheckOptionsFitData(options, data);
  CardSummary summary;
  summary.Add(data, RowsWithWeight(data), job);
  return summary;
}

std::vector<double> SurveyPartition(const Dataset& data, const CardState& state,
                                    const Context& context) {
  Job job(context);
  SurveySums sums;
  sums.Add(state, PlacedRows(state, data, RowsWithWeight(data), job), job);
  return {sums.values.begin(), sums.values.end()};
}

void VisitPartition(const Dataset& data, uint64_t visits, const TrainOptions& options,
                    CardState& state, const Context& context) {
  Job job(context);
  MakeVisits(PlacedRows(state, data, RowsWithWeight(data), job), visits, options, state, context);
}

}  // namespace novikoff
