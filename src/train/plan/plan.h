// From options, of which any may be unset, to a plan in which none is.
#pragma once

#include <cstddef>

#include "matrix/moments.h"
#include "novikoff/train.h"
#include "train/plan/presets.h"

namespace novikoff {

// What the defaults need to know of the rows that take part. Data that is streamed or spread over
// machines gathers it piece by piece.
struct DataSummary {
  size_t rows = 0;
  size_t columns = 0;
  size_t class_count = 2;
  double total_weight = 0;
  // Only if NeedsMoments.
  Moments moments;
  // Only if the means are wanted and the moments are not.
  MeanRow mean;
  // Only for a precomputed kernel.
  double total_diagonal = 0;
};

bool NeedsMoments(const TrainOptions& options);

struct Plan {
  Algorithm algorithm;
  FormKind form;
  RuleKind rule;
  KeeperKind keeper;
  Order order;
  Budget budget;
  uint64_t seed;
  Kernel kernel;
  Scale scale;
  bool bias;
  bool tie_is_mistake;
  bool zero_is_positive;
  // The learning rate is step * unit. See TrainState::unit. The margin is before the unit too.
  double step;
  double unit;
  double margin;
  // For Adaline and the network, if the user gave one.
  std::optional<double> learning_rate;
  Penalty penalty;
  // Null for none. Both point into the options.
  const Plateau* plateau;
  const LinearModel* init;
};

// Settles the scaling, the margin and the starting weights of a new run.
TrainState StartState(const TrainOptions& options, const DataSummary& summary);

// The summary needs its moments only with a kernel. `options` must outlive the plan.
Plan MakePlan(const TrainOptions& options, const DataSummary& summary, const TrainState& state);

// The options with the plan's choices filled in, for TrainResult::options.
TrainOptions AsPlanned(TrainOptions options, const Plan& plan);

}  // namespace novikoff
