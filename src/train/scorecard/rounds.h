// The steps of training a scorecard. TrainScorecard takes them in turn, and so does novikoff.dask.
//
// Training has a few rounds. Each begins with a survey, from which the prior and the learning rates
// are chosen, and goes on with soft updates in the training loop. Its result is their average.
#pragma once

#include "novikoff/train.h"
#include "train/scorecard/card_summary.h"
#include "train/scorecard/survey.h"

namespace novikoff {

// Places the knots. The weights start at the classes' log-odds.
CardState StartCard(CardSummary summary, const TrainOptions& options, Job& job);

bool HasRoundsLeft(const CardState& state);
// For a progress bar.
double ShareDone(const CardState& state);

// Plans the next round from a survey of all rows.
void BeginRound(const Survey& survey, const TrainOptions& options, CardState& state, Job& job);

// The visits to make before the rows are next taken from the top: those of the warm-up, and then
// the rest of the round. Zero once the round is over.
inline uint64_t VisitsDue(const CardState& state) {
  return state.warm_up > 0 ? state.warm_up : state.visits_left;
}

// Makes `visits` of those, on some of the rows.
void MakeVisits(const PlacedRows& placed, uint64_t visits, const TrainOptions& options,
                CardState& state, const Context& context);

}  // namespace novikoff
