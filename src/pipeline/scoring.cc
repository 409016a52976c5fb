#include "pipeline/scoring.h"

#include <fmt/format.h>

#include <cmath>

#include "base/rows.h"
#include "matrix/matrix_buffer.h"
#include "model/explainer.h"
#include "model/ranking.h"
#include "model/reason_list.h"
#include "model/scorecard/drift.h"
#include "novikoff/error.h"
#include "pipeline/decisions.h"
#include "pipeline/row_sample.h"

namespace novikoff {

EvalResult MeasureRows(const Model& model, const Dataset& data, const Context& context) {
  Ranking ranking;
  return {"", EvaluateAndRank(model, data, &ranking, context), ranking.Measure()};
}

EvalResult MeasureSource(const Model& model, const TableSource& source, const std::string& label,
                         Job& job, const std::function<void(const ScoringChunk&)>& observe) {
  job.Begin("Scoring");
  Decider decider(model, source, {.with_labels = true, .label = label}, 0, job);
  EvalResult result = {decider.reader().name(), Evaluation(model.class_count)};
  Ranking ranking;
  decider.Read([&](Decisions decisions) {
    return [&, own = std::move(decisions)] {
      result.evaluation.Add(own.predictions, own.chunk.labels);
      ranking.Add(own.predictions, own.chunk.labels);
      if (observe) observe(own.chunk);
    };
  });
  result.roc = ranking.Measure();
  return result;
}

EvalResult Evaluate(const Model& model, const TableSource& source, const EvalOptions& options,
                    const Context& context) {
  std::vector<Message> notes;
  const Context recording = RecordingNotes(context, notes);
  Job job(recording);
  const bool is_drawn = options.keep_sample && model.scorecard() == nullptr;
  const auto sample = is_drawn ? std::make_shared<RowSample>() : nullptr;
  EvalResult result =
      MeasureSource(model, source, options.label, job, [&](const ScoringChunk& chunk) {
        if (sample) sample->Offer(chunk.features, chunk.labels);
      });
  result.sample = sample;
  result.notes = std::move(notes);
  return result;
}

EvalResult EvaluateRows(const Model& model, const Dataset& data, std::string name,
                        const Context& context) {
  if (!data.subset.empty()) throw OptionError("the rows to draw cannot be a subset");
  EvalResult result = MeasureRows(model, data, context);
  result.name = std::move(name);
  const Context recording = RecordingNotes(context, result.notes);
  Job job(recording);
  if (model.scorecard() != nullptr) {
    NoteDrift(model, data.features, job);
    return result;
  }
  const auto sample = std::make_shared<RowSample>();
  sample->Offer(AsRowMajor(data.features, job).view, data.labels);
  result.sample = sample;
  return result;
}

Reasons FindReasons(const Model& model, const TableSource& source, size_t count,
                    const Context& context) {
  Job job(context);
  job.Begin("Scoring");
  if (count == 0) return {};
  Decider decider(model, source, {}, count, job);
  ReasonList all(*decider.terms(), decider.reason_count());
  decider.Read(
      [&](Decisions decisions) {
        return [&, own = std::move(decisions)] { all.Add(own.reasons, own.chunk.features.rows); };
      },
      [&](size_t empty_rows) { all.Add({}, empty_rows); });
  return std::move(all).Finish();
}

ContributionTable ExplainAll(const Model& model, const TableSource& source,
                             const Context& context) {
  const Context on_cpu = OnCpu(context);
  Job job(on_cpu);
  job.Begin("Scoring");
  const auto explain = MakeExplainer(model, job);
  ContributionTable all;
  ScoringReader(source, model.schema, model.feature_count, {}, job)
      .Read(
          [&](const ScoringChunk& chunk) {
            return [&, own = explain(chunk.features)] {
              if (all.names.empty()) all.names = own.names;
              all.contributions.append_range(own.contributions);
              all.baselines.append_range(own.baselines);
            };
          },
          [&](size_t empty_rows) {
            all.contributions.insert(all.contributions.end(), empty_rows * all.names.size(), NAN);
            all.baselines.insert(all.baselines.end(), empty_rows, NAN);
          });
  return all;
}

Explanation Explain(const Model& model, const TableSource& source, std::optional<size_t> row,
                    const Context& context) {
  Job job(context);
  job.Begin("Reading");
  ScoringReader reader(source, model.schema, model.feature_count, {.keeps_gaps = true}, job);
  const size_t wanted = row.value_or(0);
  GatheredRows found;
  size_t before = 0;
  bool is_empty = false;
  reader.Read(
      [&](const ScoringChunk& chunk) {
        return [&, chunk] {
          const size_t own = wanted - before;
          if (wanted >= before && own < chunk.features.rows)
            found.Append({SliceRows(chunk.features, own, own + 1)});
          before += chunk.features.rows;
        };
      },
      [&](size_t empty_rows) {
        is_empty = is_empty || (wanted >= before && wanted < before + empty_rows);
        before += empty_rows;
      });
  const size_t rows = before;
  if (is_empty) throw DataError(fmt::format("row {} of {} is empty", wanted + 1, reader.name()));
  if (wanted >= rows)
    throw DataError(
        fmt::format("{} has no row {}: it has {} rows", reader.name(), wanted + 1, rows));
  if (!row && rows > 1)
    job.Note(Code::kAdvice, "this explains row 1; choose another with " + Mention(Option::kRow));
  return ExplainWithGaps(model, std::move(found).Share(model.class_count).data.features);
}

}  // namespace novikoff
