// Prediction with a scorecard.
#pragma once

#include <span>
#include <vector>

#include "base/parallel.h"
#include "model/scorecard/lines.h"

namespace novikoff {

class CardScorer {
 public:
  // The model must outlive the scorer.
  explicit CardScorer(const Model& model);

  // Either output may be empty.
  void Predict(const Matrix& rows, std::span<int32_t> classes, std::span<double> scores,
               Job& job) const;

  // The columns in which a zero has points, or is not the typical value. ForEachCell may pass over
  // the zeros of the others.
  std::span<const uint32_t> dense_columns() const { return dense_columns_; }

 private:
  template <size_t kPlanes>
  void AddPoints(Position position, double* sums) const;
  void AddDenseRows(const Matrix& rows, size_t begin, size_t end, double* sums) const;
  void AddSparseRows(const Matrix& rows, size_t begin, size_t end, double* sums) const;

  const ScorecardModel& card_;
  size_t planes_;
  size_t is_curved_;
  bool zero_is_positive_;
  std::vector<uint32_t> dense_columns_;
};

}  // namespace novikoff
