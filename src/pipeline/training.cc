// Training on a table, in memory or on disk, with all that the options ask for besides.
#include <fmt/format.h>

#include "matrix/checks.h"
#include "model/kernel/gram.h"
#include "model/linear/printed_digits.h"
#include "model/ranking.h"
#include "novikoff/names.h"
#include "novikoff/pipeline.h"
#include "pipeline/history.h"
#include "pipeline/named_weights.h"
#include "pipeline/outliers.h"
#include "pipeline/proofs.h"
#include "pipeline/row_sample.h"
#include "pipeline/scoring.h"
#include "table/encoder.h"
#include "table/table_data.h"
#include "train/batches.h"
#include "train/plan/setup.h"

namespace novikoff {
namespace {

constexpr size_t kMostGramRows = 12;

Ranking SampleRanking(size_t rows) { return Ranking(DivideUp(rows, 20'000)); }

// Only a model with probabilities shows its ROC on the training rows, and another that seems to
// have learnt nothing is judged by it.
void MeasureRocIfNeeded(Ranking& ranking, TrainingRun& run) {
  const Evaluation& evaluation = run.training.evaluation;
  if (run.result.model.has_probabilities() ||
      evaluation.accuracy() <= MajorityShare(ClassRows(evaluation)))
    run.training.roc = ranking.Measure();
}

// Keeps the rows in `kept`, unless that is null.
void MeasureTest(const RunOptions& options, Job& job, TrainingRun& run, GatheredRows* kept) {
  if (!options.test) return;
  run.test =
      MeasureSource(run.result.model, *options.test, "", job, [&](const ScoringChunk& chunk) {
        if (kept != nullptr) kept->Append(chunk);
      });
}

void RepeatRun(const Dataset& data, const TrainOptions& settled, uint32_t count,
               GatheredRows test_rows, const Context& context, TrainingRun& run) {
  const EncodedRows test = std::move(test_rows).Share(data.class_count);
  run.repeats = Repeat(data, settled, count, run.test ? &test.data : nullptr, context);
  const std::optional<Order> order = run.result.options.order;
  if (count > 1 && (order == Order::kCyclic || order == Order::kRestart) &&
      PresetOf(settled.algorithm).form != FormKind::kSearch &&
      run.result.model.network() == nullptr) {
    Job(context).Note(Code::kAdvice,
                      "this order is not random, so all the runs are the same; try " +
                          Mention(Option::kOrder, "random-cycle"));
  }
}

std::vector<double> GramOf(const Dataset& data, const TrainResult& result) {
  const TrainOptions& options = result.options;
  if (PresetOf(options.algorithm).form != FormKind::kDual || data.features.rows > kMostGramRows)
    return {};
  return SmallGram({options.kernel, options.gamma.value_or(1), options.degree, options.coef0},
                   RowScaler(data.features, result.scaling), ListRows(data));
}

// It looks only where that is quick.
bool NeedsBias(const Dataset& data, const Context& context) {
  if (data.class_count > 2 || data.features.stored_values() > 1'000'000 ||
      CheckSeparability(data, {.budget = 1e8}, context).separable != true)
    return false;
  const Separability without = CheckSeparability(data, {.budget = 1e8, .bias = false}, context);
  return without.separable == false && without.exact;
}

void TrainInMemory(Table table, const RunOptions& options, const Context& context,
                   TrainingRun& run) {
  if (options.folds > 0) run.cross_validation = CrossValidate(table, options, context);
  const Encoder encoder = FitEncoder(table, options, {}, context);
  const std::string weight_column = table.data()->inferred.weight_column;
  const auto history =
      std::make_shared<History>(History{encoder.Encode(std::move(table), context)});
  const Dataset& data = history->rows.data;
  const TrainOptions settled = SettleOptions(options, encoder, data);

  if (options.trace && settled.algorithm == Algorithm::kSvm && data.class_count > 2) {
    throw DataError(
        fmt::format("svm trains each class on its own, so {} needs two; name one with {}",
                    Mention(Option::kTrace), Mention(Option::kPositive)));
  }
  Job job(context);
  job.Begin("Training");
  TrainOptions first = settled;
  first.measure_means = encoder.schema().means.empty();
  run.result = Train(
      data, first, context,
      BothTracers(
          options.trace ? RecordTrace(data, options, context.threads, run.trace.emplace())
                        : nullptr,
          options.keep == Keep::kUpdates ? RecordFrames(data, settled, history->frames) : nullptr));
  encoder.GiveTo(run.result.model);
  if (run.result.proof) run.certificate = CertificateOf(run.result, data, weight_column, job);
  job.Begin("Counting errors");
  const Model& model = run.result.model;
  Ranking ranking = SampleRanking(data.features.rows);
  run.training.evaluation = EvaluateAndRank(model, data, &ranking, context);
  MeasureRocIfNeeded(ranking, run);
  if (model.scorecard() == nullptr) NoteOutliers(data.features, run.result, run.training.name, job);
  if (model.linear() != nullptr) {
    const int fewest =
        PresetOf(settled.algorithm).keeper == KeeperKind::kAveraged || IsDescendant(settled) ? 6
                                                                                             : 8;
    run.digits =
        DigitsToPrint(*model.linear(), model.zero_is_positive, data.features, fewest, job.Nested());
    run.needs_bias =
        !settled.bias && run.training.evaluation.errors > 0 && NeedsBias(data, job.Nested());
  }
  if (options.trace) run.gram = GramOf(data, run.result);

  GatheredRows test_rows;
  MeasureTest(options, job, run, options.repeats > 0 ? &test_rows : nullptr);
  if (options.repeats > 0)
    RepeatRun(data, settled, options.repeats, std::move(test_rows), context, run);
  if (options.keep == Keep::kNothing) return;
  const auto sample = std::make_shared<RowSample>();
  sample->Offer(data.features, data.labels);
  run.training.sample = sample;
  if (options.keep == Keep::kUpdates) run.history = history;
}

void TrainFromDisk(const Table& table, const RunOptions& options, const Context& context,
                   TrainingRun& run) {
  const Encoder encoder = FitEncoder(table, options, {}, context);
  // The encoder has its own copy of the categories, which may be millions.
  if (table.data().use_count() == 1) table.data()->inferred.schema = {};
  Job job(context);
  const BatchPass pass = [&](std::optional<uint64_t> seed, const auto& visit) {
    ForEachEncodedBatch(encoder, table, seed, job, visit);
  };
  TrainOptions settled = SettleOptions(options, encoder, [&] {
    std::vector<double> totals;
    pass(std::nullopt, [&](const Dataset& batch) {
      AddClassTotals(batch, totals);
      return true;
    });
    return totals;
  });
  settled.measure_means = encoder.schema().means.empty();

  job.Begin("Training");
  run.result = TrainInBatches(pass, settled, job);
  Model& model = run.result.model;
  encoder.GiveTo(model);
  job.Begin("Counting errors");
  run.training.evaluation = Evaluation(model.class_count);
  Ranking ranking = SampleRanking(table.rows());
  pass(std::nullopt, [&](const Dataset& batch) {
    run.training.evaluation.Merge(EvaluateAndRank(model, batch, &ranking, job.Nested()));
    return true;
  });
  MeasureRocIfNeeded(ranking, run);
  MeasureTest(options, job, run, nullptr);
}

// A scorecard's page draws no rows, and leads with held-out ones.
RunOptions ForScorecardPage(RunOptions options, size_t rows) {
  const Keep keep = std::exchange(options.keep, Keep::kNothing);
  if (keep == Keep::kUpdates && options.folds == 0 && !options.test && rows >= 20)
    options.folds = 5;
  return options;
}

}  // namespace

void Validate(const RunOptions& options, bool on_disk) {
  TrainOptions train = options.train;
  if (options.warm_start || !options.init.empty()) train.init.emplace();
  Validate(train);
  if (options.trace && PresetOf(train.algorithm).form == FormKind::kSearch)
    throw OptionError("fewest-errors makes no updates to " + Mention(Option::kTrace));
  CheckCutOff(options.cut_off);
  if (!IsScorecard(train) &&
      !(options.cut_off.empty() && options.increasing.empty() && options.decreasing.empty()))
    ThrowNeedsScorecard();
  if (options.trace && PresetOf(train.algorithm).rule == RuleKind::kSoft) {
    throw OptionError(fmt::format("a {} updates on every row, so it has no {}; try {}",
                                  NameOf(train.algorithm), Mention(Option::kTrace),
                                  Mention(Option::kAlgorithm, "pla")));
  }
  if (!on_disk) return;
  CheckStreamable(train);
  if (options.folds > 0 || options.repeats > 0 || options.trace || options.keep == Keep::kUpdates) {
    throw OptionError(fmt::format("{}, {}, {} and {} need the rows in memory, so they cannot {}",
                                  Mention(Option::kCv), Mention(Option::kRepeat),
                                  Mention(Option::kTrace), Mention(Option::kReport),
                                  Mention(Option::kStream)));
  }
}

TrainingRun Train(Table table, const RunOptions& options, const Context& context) {
  const bool on_disk = table.data()->on_disk != nullptr;
  Validate(options, on_disk);
  RequireLabels(table);
  std::vector<Message> notes = table.data()->notes;
  const Context recording = RecordingNotes(context, notes);
  TrainingRun run = {.training = {table.name()}};
  if (on_disk) {
    TrainFromDisk(table, options, recording, run);
  } else if (IsScorecard(options.train)) {
    const RunOptions own = ForScorecardPage(options, table.rows());
    TrainInMemory(std::move(table), own, recording, run);
  } else {
    TrainInMemory(std::move(table), options, recording, run);
  }
  run.training.notes = std::move(notes);
  return run;
}

}  // namespace novikoff
