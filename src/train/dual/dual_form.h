// The dual form: a coefficient per row, with rows entering only through Gram entries.
#pragma once

#include <memory>
#include <vector>

#include "train/dual/rbf_filter.h"
#include "train/dual/score_table.h"
#include "train/form.h"
#include "train/problem.h"

namespace novikoff {

class DualForm : public Form {
 public:
  DualForm(const Problem& problem, const Rule& rule);

  size_t chunk_rows() const override;
  void Load(RowList upcoming, size_t count) override;
  size_t FindMistake(size_t from, Steps& steps) override;
  void Apply(size_t position, const Steps& steps) override;
  void AddTo(size_t position, const Steps& steps, double factor, Coefficients& sum) const override;
  bool EndEpoch(uint64_t /*updates*/) override { return false; }

  // Writes the current score of each of the problem's rows, under its number, for the first plane.
  // The rule must be one that sees every row.
  void ReadAll(std::span<double> scores);

 private:
  void AddBiases();

  const Problem& problem_;
  const Rule& rule_;
  GramLayout layout_;
  RowScaler scaler_;
  // Exactly one of these two is in use.
  std::unique_ptr<RbfFilter> filter_;
  std::unique_ptr<ScoreTable<double>> table_;
  RowList chunk_;
  std::vector<size_t> planes_;
  std::vector<double> scores_;
};

}  // namespace novikoff
