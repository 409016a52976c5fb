// Predicting the rows of a source, once or with a model that is kept ready.
#include "model/scorecard/drift.h"
#include "novikoff/pipeline.h"
#include "pipeline/decisions.h"

namespace novikoff {
namespace {

Predictions PredictSource(const std::shared_ptr<const Preparation>& prepared,
                          const TableSource& source, bool with_scores, Job& job) {
  job.Begin("Scoring");
  Predictions all;
  Decider(prepared, source, {}, 0, job)
      .Read(
          [&](Decisions decisions) {
            return [&, own = std::move(decisions.predictions)] {
              all.classes.append_range(own.classes);
              all.scores.append_range(own.scores);
              all.probabilities.append_range(own.probabilities);
            };
          },
          [&](size_t empty_rows) {
            all.classes.insert(all.classes.end(), empty_rows, -1);
            for (std::vector<double>* values : {&all.scores, &all.probabilities}) {
              if (!values->empty())
                values->insert(values->end(), empty_rows * prepared->model.plane_count(), NAN);
            }
          },
          with_scores);
  return all;
}

}  // namespace

Predictions Predict(const Model& model, const TableSource& source, const Context& context,
                    bool with_scores) {
  Job job(context);
  return PredictSource(std::make_shared<Preparation>(model, job), source, with_scores, job);
}

PreparedModel::PreparedModel(Model model, const Context& context)
    : model_(std::make_shared<Model>(std::move(model))) {
  Job job(context);
  prepared_ = std::make_shared<Preparation>(*model_, job);
}

Predictions PreparedModel::Predict(const TableSource& source, const Context& context,
                                   bool with_scores) const {
  Job job(context);
  return PredictSource(prepared_, source, with_scores, job);
}

void PreparedModel::PredictInto(const Matrix& rows, std::span<int32_t> classes,
                                std::span<double> scores, const Context& context) const {
  Job job(context);
  prepared_->scorer.PredictInto(rows, classes, scores, job);
  if (context.note) NoteDrift(*model_, rows, job);
}

}  // namespace novikoff
