// Where a column's curve may bend.
#pragma once

#include <vector>

#include "train/scorecard/card_summary.h"

namespace novikoff {

struct ColumnKnots {
  // Ascending, and at least one. A value that many rows have is among them.
  std::vector<double> knots;
  // The median. For a column of categories, the commonest.
  double typical = 0;
  // Most of its cells are zero, which is then a knot.
  bool is_sparse = false;
  bool has_few_values = false;
};

// Whether most of its cells are zero.
bool IsSparse(const ColumnTally& tally, double rows);

// `rows` counts all the rows that were tallied. The sample is used up.
ColumnKnots PlaceKnots(ColumnTally& tally, double rows, bool is_category, bool is_wide,
                       bool is_term);

}  // namespace novikoff
