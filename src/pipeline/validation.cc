// Training more than once: in folds, and with several seeds.
#include <fmt/format.h>

#include <numeric>

#include "matrix/folds.h"
#include "model/ranking.h"
#include "novikoff/error.h"
#include "novikoff/pipeline.h"
#include "pipeline/named_weights.h"
#include "pipeline/spread.h"
#include "table/table_data.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

double ErrorRate(const Model& model, const Dataset& data, const Context& context) {
  const Evaluation evaluation = Evaluate(model, data, context);
  return static_cast<double>(evaluation.errors) / static_cast<double>(evaluation.rows);
}

struct FoldResult {
  Evaluation evaluation;
  Ranking ranking;
};

FoldResult RunFold(const Table& table, const RunOptions& options,
                   const std::vector<uint32_t>& fold_of, size_t fold, const Context& context) {
  std::vector<uint32_t> training;
  std::vector<uint32_t> held_out;
  for (uint32_t row = 0; row < fold_of.size(); ++row)
    (fold_of[row] == fold ? held_out : training).push_back(row);
  const Encoder encoder = FitEncoder(table, options, training, context);
  EncodedRows rows = encoder.Encode(table, context);
  rows.data.subset = training;
  const Model model = Train(rows.data, SettleOptions(options, encoder, rows.data), context).model;
  rows.data.subset = held_out;
  FoldResult result;
  result.evaluation = EvaluateAndRank(model, rows.data, &result.ranking, context);
  return result;
}

void PoolFolds(std::vector<FoldResult>& folds, bool has_probabilities, CrossValidation& result) {
  Ranking all;
  std::vector<double> areas;
  for (FoldResult& fold : folds) {
    result.fold_accuracies.push_back(fold.evaluation.accuracy());
    result.held_out.evaluation.Merge(fold.evaluation);
    all.Merge(fold.ranking);
    const std::optional<Roc> own = has_probabilities ? std::nullopt : fold.ranking.Measure();
    if (own) areas.push_back(own->area);
  }
  result.held_out.roc = all.Measure();
  if (!areas.empty())
    result.held_out.roc->area =
        std::accumulate(areas.begin(), areas.end(), 0.0) / static_cast<double>(areas.size());
  result.accuracy = result.held_out.evaluation.accuracy();
  result.baseline = MajorityShare(ClassRows(result.held_out.evaluation));
}

}  // namespace

CrossValidation CrossValidate(const Table& table, const RunOptions& options,
                              const Context& context) {
  const TableData& data = *table.data();
  if (options.folds < 2) throw OptionError(Mention(Option::kCv) + " needs two folds or more");
  Validate(options, data.on_disk != nullptr);
  RequireLabels(table);
  if (options.folds > table.rows()) {
    throw DataError(fmt::format("{} needs at least as many rows, and {} has {}",
                                Mention(Option::kCv, std::to_string(options.folds)), table.name(),
                                table.rows()));
  }
  const Batch& rows = *data.in_memory;
  const std::vector<uint32_t> fold_of =
      StratifiedFolds(rows.labels, options.folds, options.train.seed);
  Job job(context);
  job.Begin("Cross-validating");
  // Folds run side by side unless each would need a large copy of its own, here or on a GPU.
  const size_t threads = job.ThreadsFor(1e9);
  const size_t copy_bytes =
      data.is_plain && !IsScorecard(options.train) ? 0 : 12 * rows.cells.values.size();
  const bool side_by_side = context.device == Device::kCpu &&
                            options.train.kernel == KernelType::kLinear &&
                            threads * copy_bytes <= (size_t{32} << 20U);
  std::vector<FoldResult> folds(options.folds);
  job.ForEach(folds.size(), side_by_side ? threads : 1, [&](size_t fold, size_t) {
    job.Report(static_cast<double>(fold) / options.folds);
    folds[fold] = RunFold(table, options, fold_of, fold, job.Nested());
  });

  CrossValidation result = {.held_out = {table.name(), Evaluation(table.schema().classes.size())}};
  PoolFolds(folds, PresetOf(options.train.algorithm).rule == RuleKind::kSoft, result);
  return result;
}

Repeats Repeat(const Dataset& data, const TrainOptions& options, uint32_t count,
               const Dataset* test, const Context& context) {
  if (count == 0) throw OptionError(Mention(Option::kRepeat) + " needs one run or more");
  Job job(context);
  job.Begin("Repeating");
  std::vector<double> updates(count);
  std::vector<double> training_errors(count);
  std::vector<double> test_errors(count);
  // Each run would hold its own copy of the rows on a GPU.
  job.ForEach(count, context.device == Device::kCpu ? job.ThreadsFor(1e9) : 1,
              [&](size_t run, size_t) {
                job.Report(static_cast<double>(run) / count);
                TrainOptions seeded = options;
                seeded.seed += run;
                const Context nested = job.Nested();
                const TrainResult result = Train(data, seeded, nested);
                updates[run] = static_cast<double>(result.updates);
                training_errors[run] = ErrorRate(result.model, data, nested);
                if (test != nullptr) test_errors[run] = ErrorRate(result.model, *test, nested);
              });
  return {count, MeasureSpread(updates), MeasureSpread(training_errors),
          test != nullptr ? std::optional(MeasureSpread(test_errors)) : std::nullopt};
}

}  // namespace novikoff
