// Sums over the rows, line by line, at fixed weights. They tell which way the data pulls each
// weight and how firmly, and the surveys of several batches add up.
#pragma once

#include <vector>

#include "train/scorecard/placed_rows.h"

namespace novikoff {

// Each list has the lines of CardState::weights, so its last line has the sums over all rows.
struct Survey {
  // The rows from the line up to the next, and the sum of their fractions.
  std::vector<double> rows;
  std::vector<double> fractions;
  // In the rest, a row counts by its weight, shared between the lines on either side of it.
  std::vector<double> masses;
  // The sum of p (1 - p), for the probabilities p, over CardState::effective_planes: the loss's
  // curvature.
  std::vector<double> curvatures;
  // Per plane, the sum of 1 - p over the rows of its class and of -p over the others.
  std::vector<double> residuals;

  void Add(const CardState& state, const PlacedRows& placed, Job& job);
  void Merge(const Survey& other);
  // Call once, at the end. It gives each anchor the rows that no other line of its column has.
  void CountZeros(const CardState& state);
};

}  // namespace novikoff
