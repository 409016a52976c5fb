// Runs the RBF kernel in float, at twice the speed, and still makes the decisions of double: a
// score too close to call is computed again in double, term by term as ScoreTable<double> would.
#pragma once

#include <memory>
#include <vector>

#include "train/dual/score_table.h"

namespace novikoff {

class RbfFilter {
 public:
  // Null unless the kernel is RBF, there are two classes, and the rows are dense, many, and close
  // enough to the origin.
  static std::unique_ptr<RbfFilter> IfSuitable(const Problem& problem, const GramLayout& layout,
                                               const RowScaler& scaler);

  RbfFilter(const Problem& problem, const GramLayout& layout, const RowScaler& scaler,
            std::vector<double> error_shares);

  void Load(RowList chunk);
  // Writes the scores at a position, and returns their error bound.
  double Read(size_t position, double* scores) const;
  void Recompute(size_t position, double* scores);
  void Push(size_t position, const Steps& steps);

  // False once too many scores have been recomputed. Then ReplayInto hands the run over.
  bool pays() const;
  void ReplayInto(ScoreTable<double>& table) const;

 private:
  const Problem& problem_;
  GramLayout layout_;
  const RowScaler& scaler_;
  // Of each row of the data, scaled.
  std::vector<double> error_shares_;
  ScoreTable<float> table_;
  RowList chunk_;

  // Every update, in order, on the distinct rows that had one.
  std::vector<Term> history_;
  std::vector<uint32_t> support_rows_;
  std::vector<uint32_t> support_of_;
  GramTargets<double> support_;
  GramSources<double> query_;
  Buffer<double> values_;

  double step_sum_ = 0;
  double recomputing_work_ = 0;
};

}  // namespace novikoff
