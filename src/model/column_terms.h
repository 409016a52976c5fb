// Splits the score of a linear model or a scorecard into one term per column, each against the
// typical row: the mean row for the first, and the median row for the second.
#pragma once

#include <vector>

#include "matrix/matrix_buffer.h"
#include "model/decision.h"
#include "model/scorecard/card_scorer.h"
#include "novikoff/explain.h"
#include "table/feature_map.h"

namespace novikoff {

inline constexpr size_t kNoColumn = SIZE_MAX;

struct ColumnTerm {
  size_t column = kNoColumn;
  // The number, or the place of the category or the text's term. NaN if it is missing, or unseen.
  double cell = 0;
  double contribution = 0;
};

// The score to explain: with several classes, the winner's lead over the runner-up.
Difference LeadOf(std::span<const double> scores, int32_t predicted);

class ColumnTerms {
 public:
  // Throws OptionError for a model of support rows. The model must outlive this.
  explicit ColumnTerms(const Model& model);

  // The typical row's score.
  double Baseline(const Difference& lead) const;
  // Every column's term, in their order, and one for each term that a text has. A linear model's
  // missing number may be NaN.
  std::vector<ColumnTerm> All(const Matrix& rows, size_t row, const Difference& lead) const;
  // Adds those terms to a line of columns() for each row from `begin` to `end`, in `sums`. With
  // two classes it needs no predictions.
  void AddUp(const Matrix& rows, size_t begin, size_t end, const Predictions& predictions,
             double* sums) const;
  Difference Lead(const Predictions& predictions, size_t row) const;
  // The terms that push hardest towards each row's class: as many for each, and at most `count`. A
  // text has only its own words, and a wide scorecard passes over the zeros of sparse columns, so
  // a row's last terms may be of kNoColumn.
  std::vector<ColumnTerm> FindReasons(const Matrix& rows, const Predictions& predictions,
                                      size_t count, Job& job) const;

  // One for each column, and several for a text.
  size_t most_reasons() const;
  size_t columns() const { return map_.blocks().size(); }
  const std::string& Name(size_t column) const { return map_.blocks()[column].column->name; }
  // Its categories or terms. A column of numbers has none.
  size_t WordCount(size_t column) const;
  // The term's category or words, or nothing for a number.
  std::string Category(const ColumnTerm& term) const;
  Contribution Describe(const ColumnTerm& term) const;

 private:
  void Add(const Matrix& rows, size_t row, const Difference& lead, bool every_column,
           std::vector<ColumnTerm>& terms) const;
  void AddLinear(const Matrix& rows, size_t row, const Difference& lead,
                 std::vector<ColumnTerm>& terms) const;
  // Calls visit(row, feature, cell, contribution) for the dense rows of a scorecard. Going down the
  // columns, it finds many cells' places at once.
  template <class Visit>
  void ForEachCardCell(const Matrix& rows, size_t begin, size_t end, const Predictions& predictions,
                       const Visit& visit) const;
  double Weight(size_t feature, const Difference& lead) const;
  double Points(Position position, const Difference& lead) const;

  const Model& model_;
  FeatureMap map_;
  std::vector<double> typical_;
  // Of a scorecard: the features that are no text's, and the column of each feature.
  std::vector<uint32_t> whole_columns_;
  std::vector<uint32_t> column_of_;
  // Where each feature's typical cell lies on the card.
  std::vector<Position> typical_positions_;
  std::optional<CardScorer> card_scorer_;
};

// A copy of row-major rows with the model's means for their NaN, if the model needs that.
OwnedMatrix WithGapsFilled(const Model& model, const Matrix& rows);
// Explains a single row that may have such gaps.
Explanation ExplainWithGaps(const Model& model, const Matrix& row);

}  // namespace novikoff
