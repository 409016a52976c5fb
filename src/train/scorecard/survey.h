// Sums over the rows, line by line, at fixed weights. They tell which way the data pulls each
// weight and how firmly.
#pragma once

#include <span>

#include "train/scorecard/placed_rows.h"

namespace novikoff {

// Each list has the lines of CardState::weights, so its last line has the sums over all rows.
struct Survey {
  // The rows from the line up to the next, and the sum of their fractions.
  Buffer<double> rows;
  Buffer<double> fractions;
  // In the rest, a row counts by its weight, shared between the lines on either side of it.
  Buffer<double> masses;
  // The sum of p (1 - p), for the probabilities p, over CardState::effective_planes: the loss's
  // curvature.
  Buffer<double> curvatures;
  // Per plane, the sum of 1 - p over the rows of its class and of -p over the others.
  Buffer<double> residuals;
};

// A survey in the making. Those of several batches add up.
struct SurveySums {
  // Per line, the sums over its rows of 1, the weight, the curvature and the residuals, and then
  // the same times the row's fraction. So a cell adds to one stretch of memory.
  Buffer<double> values;

  void Add(const CardState& state, const PlacedRows& placed, Job& job);
  void Merge(std::span<const double> other);
  // It gives the memory back as it goes.
  Survey Finish(const CardState& state) &&;
};

}  // namespace novikoff
