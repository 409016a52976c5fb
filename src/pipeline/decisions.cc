#include "pipeline/decisions.h"

#include "model/scorecard/drift.h"

namespace novikoff {
namespace {

// Labels are matched with the names of the classes, so a model without any needs them.
Schema NamedSchema(const Model& model) {
  Schema schema = model.schema;
  schema.classes = ClassNames(schema, model.class_count);
  return schema;
}

ScoringOptions KeepingGaps(ScoringOptions options, bool keeps_gaps) {
  options.keeps_gaps = keeps_gaps;
  return options;
}

}  // namespace

Preparation::Preparation(const Model& own, Job& job)
    : model(own),
      scorer(own, job),
      schema(std::make_shared<ScoringSchema>(NamedSchema(own), own.feature_count)) {}

Decider::Decider(std::shared_ptr<const Preparation> prepared, const TableSource& source,
                 ScoringOptions options, size_t reasons, Job& job)
    : prepared_(std::move(prepared)),
      model_(prepared_->model),
      job_(job),
      reader_(source, prepared_->schema, KeepingGaps(std::move(options), reasons > 0), job) {
  if (reasons == 0) return;
  if (std::holds_alternative<KernelModel>(model_.predictor)) mean_of_votes_ = MeanOfVotes(model_);
  reason_count_ =
      std::min(reasons, terms_.emplace(mean_of_votes_ ? *mean_of_votes_ : model_).most_reasons());
}

Decisions Decider::Decide(const ScoringChunk& chunk, bool with_scores) const {
  const Matrix& rows = chunk.features;
  if (!with_scores) {
    Decisions decisions = {chunk, {std::vector<int32_t>(rows.rows)}};
    prepared_->scorer.PredictInto(rows, decisions.predictions.classes, {}, job_);
    return decisions;
  }
  Decisions decisions = {
      chunk, prepared_->scorer.Predict(terms_ ? WithGapsFilled(model_, rows).view : rows, job_)};
  if (terms_)
    decisions.reasons = terms_->FindReasons(rows, decisions.predictions, reason_count_, job_);
  return decisions;
}

void Decider::Read(const std::function<std::function<void()>(Decisions)>& work,
                   const std::function<void(size_t)>& skip, bool with_scores) {
  DriftWatch drift(model_);
  reader_.Read(
      [&](const ScoringChunk& chunk) {
        return [&drift, rows = chunk.features, finish = work(Decide(chunk, with_scores))] {
          drift.Add(rows);
          finish();
        };
      },
      skip);
  drift.Tell(reader_.name(), job_);
}

}  // namespace novikoff
