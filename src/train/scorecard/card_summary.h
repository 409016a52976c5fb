// What a scorecard must know of all the rows before it can place its knots.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/parallel.h"
#include "base/rows.h"

namespace novikoff {

// Zeros are counted only by their absence, so dense and sparse rows give the same tally.
struct ColumnTally {
  double nonzeros = 0;
  double gaps = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  // A value that is not zero is in the sample with a probability of 2^-level.
  int level = 0;
  std::vector<double> sample;
};

struct CardSummary {
  uint64_t rows = 0;
  // The sum of the weights in each class, and of all their squares.
  std::vector<double> class_totals;
  double total_square = 0;
  bool has_whole_weights = true;
  std::vector<ColumnTally> columns;

  // The result is the same from one call as from many.
  void Add(const Dataset& data, RowList list, Job& job);
  void Merge(CardSummary other);
};

}  // namespace novikoff
