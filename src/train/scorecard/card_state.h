// All that the training of a scorecard remembers. It is flat, so that Dask can send it about.
#pragma once

#include <cstdint>
#include <vector>

#include "model/scorecard/lines.h"

namespace novikoff {

// With fewer rows than this, every curve is straight.
inline constexpr size_t kFewRows = 100;

struct CardState {
  // Fixed at the start.
  CardLayout layout;
  std::vector<double> typical;
  // Per column, kNoLine or its anchor: the knot at zero of a sparse column. An anchor's weights
  // stay zero, so that a row's zeros need no visit.
  std::vector<uint32_t> anchors;
  // Per column, 1 if its curve may only rise, -1 if it may only fall, and else 0.
  std::vector<int8_t> directions;
  uint64_t rows = 0;
  // The rows' weights are multiplied by it, so that they add up to the evidence that they hold.
  double weight_factor = 1;
  // The planes share their curvatures. This is the count of equally common classes that would make
  // those right for a typical row's class; 1 for two classes.
  double effective_planes = 1;
  // It has a thousand sparse columns or more, as text does. Each then says too little to choose a
  // prior of its own, and they are treated alike.
  bool is_wide = false;

  // The prior, which variances.h describes.
  // Per line, the way to it from the knot before: on the column's own scale, which has 0 for a wide
  // gap, and on one like its logarithm's, which is all 0 unless the column is skewed.
  std::vector<double> lengths;
  std::vector<double> log_lengths;
  std::vector<uint8_t> is_logarithmic;
  std::vector<uint8_t> is_bent;
  std::vector<double> variances;
  std::vector<double> bend_variances;
  std::vector<double> slope_variances;
  double typical_variance = 1;
  // Of the curves that could bend, the share that do.
  double bent_share = 0;

  // Per line the weight of each plane, then a spare line, and then the biases.
  std::vector<double> weights;
  // The learning rate of each of those lines.
  std::vector<double> rates;

  // The round in hand. Every `pull_interval` visits, the prior pulls on the weights. Once the
  // warm-up is over they are then added to `sums`, whose mean is the round's result.
  uint64_t warm_up = 0;
  uint64_t visits_left = 0;
  uint64_t pull_interval = 0;
  uint64_t since_pull = 0;
  std::vector<double> sums;
  double summed = 0;

  uint64_t rounds = 0;
  uint64_t visits = 0;
  // How many times the rows have been shuffled.
  uint64_t shuffles = 0;
  // Columns that all but decide the label by themselves.
  std::vector<uint32_t> giveaways;

  size_t columns() const { return anchors.size(); }
  size_t lines() const { return layout.knots.size(); }
  size_t bias_line() const { return lines() + 1; }
  size_t planes() const { return weights.size() / (lines() + 2); }
};

}  // namespace novikoff
