// The form of a scorecard: the primal form, on rows that have been placed on the card.
#pragma once

#include "train/form.h"
#include "train/scorecard/placed_rows.h"
#include "train/scorecard/prior/prior_pull.h"

namespace novikoff {

// It works on the state's weights, in place. Each line has its own learning rate.
class CardForm final : public Form {
 public:
  CardForm(const PlacedRows& placed, const Rule& rule, CardState& state);

  size_t chunk_rows() const override { return 1024; }
  void Load(RowList upcoming, size_t count) override;
  size_t FindMistake(size_t from, Steps& steps) override;
  void Apply(size_t position, const Steps& steps) override;
  bool EndEpoch(uint64_t /*updates*/) override { return false; }

 private:
  // A few rows are judged before any of their updates is made. That changes little, and lets the
  // processor work on them side by side.
  static constexpr size_t kGroup = 4;

  void ScoreGroup(size_t first);
  void EndVisit();

  const PlacedRows& placed_;
  const Rule& rule_;
  const CardKernels& kernels_ = GetCardKernels();
  CardState& state_;
  size_t planes_;
  PriorPull pull_;
  RowList upcoming_;
  size_t count_ = 0;
  std::vector<size_t> active_;
  std::vector<double> scores_;
  // A row's step in each plane.
  std::vector<double> sizes_;
  std::array<Steps, kGroup> steps_;
};

}  // namespace novikoff
