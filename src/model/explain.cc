#include "novikoff/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "matrix/checks.h"
#include "model/column_terms.h"
#include "model/explainer.h"
#include "model/kernel/kernel_scorer.h"
#include "model/model_check.h"
#include "model/reason_list.h"
#include "model/scorer.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

// +1, -1 or 0: how a plane enters the score that is being explained.
double Share(const Difference& lead, size_t plane) {
  return static_cast<int>(plane == lead.plus) - static_cast<int>(plane == lead.minus);
}

// Explains any number of rows, with the work that they share done once.
class Explainer {
 public:
  Explainer(const Model& model, Job& job)
      : job_(job),
        scorer_(model, job),
        additive_(MeanOfVotes(model)),
        additive_scorer_(additive_, job) {
    CheckSchema(model.schema, model.feature_count, model.class_count);
    if (std::holds_alternative<KernelModel>(additive_.predictor)) {
      kernel_scorer_.emplace(additive_, job);
    } else {
      terms_.emplace(additive_);
    }
  }

  // The contributions are in the model's own order. `filled` is the row without its gaps.
  Explanation Explain(const Matrix& row, const Matrix& filled) const {
    const Predictions predictions = scorer_.Predict(filled, job_);
    const int32_t predicted = predictions.classes[0];
    const Difference lead = LeadOf(predictions.scores, predicted);
    Explanation explanation = {
        .predicted = predicted,
        .runner_up = lead.minus == kNoPlane ? 1 - predicted : static_cast<int32_t>(lead.minus),
        .score = lead.Of(additive_scorer_.Predict(filled, job_).scores.data())};
    if (!terms_) {
      std::vector<double> x(additive_.feature_count);
      CopyRow(filled, 0, x.data());
      AddSupport(std::get<KernelModel>(additive_.predictor), x, lead, explanation);
      return explanation;
    }
    explanation.baseline = terms_->Baseline(lead);
    for (const ColumnTerm& term : terms_->All(row, 0, lead))
      explanation.contributions.push_back(terms_->Describe(term));
    return explanation;
  }

  Explanation Explain(const Matrix& rows, size_t row) const {
    const Matrix one = SliceRows(rows, row, row + 1);
    return Explain(one, one);
  }

  ContributionTable ExplainAll(const Matrix& rows) const {
    return terms_ ? ByColumn(rows) : BySupportRow(rows);
  }

 private:
  ContributionTable BySupportRow(const Matrix& rows) const {
    ContributionTable table;
    for (Contribution& entry : Explain(rows, 0).contributions)
      table.names.push_back(std::move(entry.feature));
    const size_t width = table.names.size();
    table.baselines.resize(rows.rows);
    table.contributions.resize(rows.rows * width);
    job_.ForRanges(rows.rows, 100.0 * static_cast<double>(width) + RowWork(rows),
                   [&](size_t begin, size_t end) {
                     for (size_t row = begin; row < end; ++row) {
                       const Explanation explanation = Explain(rows, row);
                       table.baselines[row] = explanation.baseline;
                       for (size_t k = 0; k < width; ++k)
                         table.contributions[row * width + k] =
                             explanation.contributions[k].contribution;
                     }
                   });
    return table;
  }

  // It adds up the contributions of a text's terms.
  ContributionTable ByColumn(const Matrix& rows) const {
    // A scorecard of two classes has no runner-up to find, and checks the cells as it goes.
    const bool needs_scores = additive_.scorecard() == nullptr || additive_.class_count > 2 ||
                              rows.is_sparse() || rows.columns != additive_.feature_count;
    const Predictions predictions = needs_scores ? scorer_.Predict(rows, job_) : Predictions();
    ContributionTable table;
    for (size_t column = 0; column < terms_->columns(); ++column)
      table.names.push_back(terms_->Name(column));
    table.contributions.resize(rows.rows * table.names.size());
    table.baselines.assign(rows.rows, terms_->Baseline({0}));
    job_.ForRanges(rows.rows, 10 * RowWork(rows), [&](size_t begin, size_t end) {
      terms_->AddUp(rows, begin, end, predictions, table.contributions.data());
      for (size_t row = begin; row < end && additive_.class_count > 2; ++row)
        table.baselines[row] = terms_->Baseline(terms_->Lead(predictions, row));
    });
    return table;
  }

  void AddSupport(const KernelModel& expansion, const std::vector<double>& x,
                  const Difference& lead, Explanation& explanation) const {
    const std::vector<double> values =
        kernel_scorer_->KernelValues(Matrix::Dense(x.data(), 1, x.size()), 0, job_);
    explanation.baseline = lead.Of(expansion.biases.data());
    for (size_t s = 0; s < values.size(); ++s) {
      explanation.contributions.push_back(
          {fmt::format("row {}", expansion.support_rows[s] + 1), values[s], "", 0, 0});
    }
    for (const Term& term : expansion.terms) {
      explanation.contributions[term.support].contribution +=
          Share(lead, term.plane) * term.coefficient * values[term.support];
    }
  }

  Job& job_;
  Scorer scorer_;
  Model additive_;
  Scorer additive_scorer_;
  std::optional<ColumnTerms> terms_;
  std::optional<KernelScorer> kernel_scorer_;
};

Explanation ExplainSorted(const Model& model, const Matrix& row, const Matrix& filled) {
  const Context context;
  Job job(context);
  Explanation explanation = Explainer(model, job).Explain(row, filled);
  std::ranges::stable_sort(explanation.contributions, std::greater(),
                           [](const Contribution& entry) { return std::abs(entry.contribution); });
  return explanation;
}

}  // namespace

Explanation Explain(const Model& model, const Matrix& rows, size_t row) {
  if (row >= rows.rows)
    throw DataError(fmt::format("there is no row {}: the data has {}", row + 1, rows.rows));
  const Matrix one = SliceRows(rows, row, row + 1);
  return ExplainSorted(model, one, one);
}

Explanation ExplainWithGaps(const Model& model, const Matrix& row) {
  return ExplainSorted(model, row, WithGapsFilled(model, row).view);
}

Reasons FindReasons(const Model& model, const Matrix& rows, size_t count, const Context& context) {
  const Predictions predictions = Predict(model, rows, context);
  const Model additive = MeanOfVotes(model);
  const ColumnTerms terms(additive);
  Job job(context);
  count = std::min(count, terms.most_reasons());
  ReasonList list(terms, count);
  list.Add(terms.FindReasons(rows, predictions, count, job), rows.rows);
  return std::move(list).Finish();
}

std::function<ContributionTable(const Matrix&)> MakeExplainer(const Model& model, Job& job) {
  return [explainer = std::make_shared<const Explainer>(model, job)](const Matrix& rows) {
    return explainer->ExplainAll(rows);
  };
}

ContributionTable ExplainAll(const Model& model, const Matrix& rows, const Context& context) {
  if (rows.rows == 0) return {};
  const Context on_cpu = OnCpu(context);
  Job job(on_cpu);
  CheckMatrix(rows, job);
  return Explainer(model, job).ExplainAll(rows);
}

}  // namespace novikoff
