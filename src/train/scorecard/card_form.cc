#include "train/scorecard/card_form.h"

#include <numeric>

namespace novikoff {

CardForm::CardForm(const PlacedRows& placed, const Rule& rule, CardState& state)
    : Form(0, 0),
      placed_(placed),
      rule_(rule),
      state_(state),
      planes_(state.planes()),
      pull_(state, static_cast<double>(state.pull_interval) / static_cast<double>(state.rows)),
      active_(planes_),
      scores_(kGroup * planes_ + kPlaneBlock),
      sizes_(RoundUp(planes_, kPlaneBlock), -0.0) {
  std::iota(active_.begin(), active_.end(), 0);
}

void CardForm::Load(RowList upcoming, size_t count) {
  upcoming_ = upcoming;
  count_ = count;
}

void CardForm::ScoreGroup(size_t first) {
  for (size_t at = first; at < std::min(count_, first + kGroup); ++at) {
    if (at + 3 * kGroup < upcoming_.size()) {
      placed_.PrefetchStart(upcoming_[at + 3 * kGroup]);
      placed_.PrefetchCells(upcoming_[at + kGroup + 2]);
    }
    placed_.Score(state_, planes_, upcoming_[at], &scores_[(at - first) * planes_]);
  }
  for (size_t at = first; at < std::min(count_, first + kGroup); ++at) {
    const double* scores = &scores_[(at - first) * planes_];
    const SlowScoresFrom exact(
        [&](const Difference& difference) { return SignOf(difference.Of(scores)); },
        [&](size_t plane) { return scores[plane]; });
    Steps& steps = steps_[at - first];
    steps.clear();
    rule_.Judge(upcoming_[at], active_, RowScores(scores, 0, exact), steps);
  }
}

// The soft rule has a step for every row.
size_t CardForm::FindMistake(size_t from, Steps& steps) {
  if (from % kGroup == 0) ScoreGroup(from);
  std::swap(steps, steps_[from % kGroup]);
  return from;
}

void CardForm::Apply(size_t position, const Steps& steps) {
  double* weights = state_.weights.data();
  const double* rates = state_.rates.data();
  const PlacedRow row = placed_[upcoming_[position]];
  if (planes_ == 1) {
    const double size = steps[0].size;
    row.ForEachPosition([=](size_t line, double fraction) {
      const double upper = size * fraction;
      weights[line] += (size - upper) * rates[line];
      weights[line + 1] += upper * rates[line + 1];
    });
  } else {
    for (const auto& [plane, size] : steps) sizes_[plane] = size;
    kernels_.update(row, sizes_.data(), rates, planes_, weights);
    for (const Step& step : steps) sizes_[step.plane] = -0.0;
  }
  const size_t bias = state_.bias_line();
  for (const auto& [plane, size] : steps) weights[bias * planes_ + plane] += size * rates[bias];
  EndVisit();
}

void CardForm::EndVisit() {
  const bool is_warm = state_.warm_up == 0;
  --(is_warm ? state_.visits_left : state_.warm_up);
  if (++state_.since_pull < state_.pull_interval && state_.visits_left > 0) return;
  state_.since_pull = 0;
  pull_.Apply(state_);
  if (!is_warm) return;
  for (size_t k = 0; k < state_.sums.size(); ++k) state_.sums[k] += state_.weights[k];
  ++state_.summed;
}

}  // namespace novikoff
