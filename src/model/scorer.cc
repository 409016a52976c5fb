#include "model/scorer.h"

#include <fmt/format.h>

#include "matrix/checks.h"
#include "matrix/matrix_buffer.h"
#include "model/linear/linear_scorer.h"
#include "model/model_check.h"
#include "model/scorecard/drift.h"
#include "novikoff/scorecard.h"

namespace novikoff {
namespace {

void CheckArrays(const Matrix& rows, size_t planes, std::span<int32_t> classes,
                 std::span<double> scores, Job& job) {
  if ((!classes.empty() && classes.size() != rows.rows) ||
      (!scores.empty() && scores.size() != rows.rows * planes))
    throw DataError("the arrays for the predictions have the wrong size");
  CheckMatrix(rows, job);
}

}  // namespace

Scorer::Scorer(const Model& model, Job& job) : model_(model) {
  CheckModel(model, job);
  if (std::holds_alternative<KernelModel>(model.predictor)) kernel_scorer_.emplace(model, job);
  if (model.scorecard() != nullptr) card_scorer_.emplace(model);
  if (model.network() != nullptr) network_.emplace(*model.network());
}

void Scorer::PredictInto(const Matrix& rows, std::span<int32_t> classes, std::span<double> scores,
                         Job& job) const {
  if (rows.columns != model_.feature_count) {
    throw DataError(
        fmt::format("the model expects rows of shape (n, {}), but these have shape ({}, {})",
                    model_.feature_count, rows.rows, rows.columns));
  }
  CheckArrays(rows, model_.plane_count(), classes, scores, job);
  VisitPredictor(
      model_,
      [&](const LinearModel& linear) {
        LinearScorer(linear.weights, linear.biases, model_.zero_is_positive, rows)
            .Predict(classes, scores, job);
      },
      [&](const KernelModel&) {
        kernel_scorer_->Predict(AsRowMajor(rows, job).view, classes, scores, job);
      },
      [&](const ScorecardModel&) { card_scorer_->Predict(rows, classes, scores, job); },
      [&](const NetworkModel&) {
        network_->Predict(model_, AsRowMajor(rows, job).view, classes, scores, job);
      });
}

Predictions Scorer::Predict(const Matrix& rows, Job& job) const {
  Predictions predictions = {std::vector<int32_t>(rows.rows),
                             std::vector<double>(rows.rows * model_.plane_count())};
  PredictInto(rows, predictions.classes, predictions.scores, job);
  if (model_.has_probabilities())
    predictions.probabilities = Probabilities(model_, predictions.scores);
  return predictions;
}

void PredictInto(const Model& model, const Matrix& rows, std::span<int32_t> classes,
                 std::span<double> scores, const Context& context) {
  Job job(context);
  Scorer(model, job).PredictInto(rows, classes, scores, job);
  if (context.note) NoteDrift(model, rows, job);
}

void PredictInto(std::span<const double> weights, std::span<const double> biases,
                 bool zero_is_positive, const Matrix& rows, std::span<int32_t> classes,
                 std::span<double> scores, const Context& context) {
  if (biases.empty() || weights.size() != biases.size() * rows.columns)
    throw DataError("the weights and the biases do not match the features");
  Job job(context);
  CheckArrays(rows, biases.size(), classes, scores, job);
  LinearScorer(weights, biases, zero_is_positive, rows).Predict(classes, scores, job);
}

Predictions Predict(const Model& model, const Matrix& rows, const Context& context) {
  Job job(context);
  Predictions predictions = Scorer(model, job).Predict(rows, job);
  if (context.note) NoteDrift(model, rows, job);
  return predictions;
}

}  // namespace novikoff
