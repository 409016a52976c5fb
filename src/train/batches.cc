#include "train/batches.h"

#include "base/random.h"
#include "matrix/checks.h"
#include "matrix/matrix_buffer.h"
#include "train/plan/setup.h"
#include "train/scorecard/scorecard.h"

namespace novikoff {

void CheckStreamable(const TrainOptions& options) {
  if (!IsScorecard(options)) CheckResumable(options);
  if (options.order && options.order != Order::kCyclic && options.order != Order::kShuffle) {
    throw OptionError("only the orders cyclic and shuffle can stream");
  }
}

void SummarizeBatch(Dataset batch, const TrainOptions& options, Job& job, DataSummary& summary) {
  CheckOptionsFitData(options, batch);
  const OwnedMatrix features = AsRowMajor(batch.features, job);
  batch.features = features.view;
  const Targets targets = MakeTargets(batch, options);
  AddToSummary(batch, RowsThatCount(batch, targets, options, job), targets, options, true, job,
               summary);
}

TrainResult TrainInBatches(const BatchPass& pass, const TrainOptions& options, Job& job) {
  Validate(options);
  CheckStreamable(options);
  if (IsScorecard(options)) return TrainScorecard(pass, options, job);

  DataSummary summary;
  pass(std::nullopt, [&](const Dataset& batch) {
    SummarizeBatch(batch, options, job, summary);
    return true;
  });
  if (summary.rows == 0) ThrowNoWeight();
  TrainState state = StartState(options, summary);
  const Plan plan = MakePlan(options, summary, state);
  summary.moments = Moments();

  TrainResult result;
  result.stop_reason = StopReason::kMaxEpochs;
  TrainOptions one_pass = options;
  one_pass.max_epochs = 1;
  const uint64_t max_epochs = plan.budget.epochs;
  while (result.epochs < max_epochs && result.stop_reason == StopReason::kMaxEpochs) {
    const uint64_t updates_before = result.updates;
    const uint64_t seed = Random(options.seed, result.epochs++).Next();
    pass(plan.order == Order::kShuffle ? std::optional(seed) : std::nullopt,
         [&](const Dataset& batch) {
           if (options.max_updates) one_pass.max_updates = *options.max_updates - result.updates;
           result.updates += ResumeInPlace(batch, one_pass, state, job.Nested()).updates;
           job.Report(static_cast<double>(state.visits) / static_cast<double>(summary.rows) /
                      static_cast<double>(max_epochs));
           return result.updates != options.max_updates;
         });
    if (result.updates == updates_before) result.stop_reason = StopReason::kConverged;
    if (result.updates == options.max_updates) result.stop_reason = StopReason::kMaxUpdates;
  }
  if (result.stop_reason == StopReason::kConverged)
    state.visits = EpochsCounted(plan.budget, result.epochs, summary.rows) * summary.rows;
  result.model = ModelOfState(state, options, summary.columns, summary.class_count);
  result.scaling = state.scaling;
  result.options = AsPlanned(options, plan);
  return result;
}

}  // namespace novikoff
