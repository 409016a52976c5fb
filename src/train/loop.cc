#include "train/loop.h"

#include <algorithm>

#include "train/model_of.h"

namespace novikoff {

Loop::Loop(const Problem& problem, Form& form, Keeper& keeper, const TrainState& state,
           const Tracer& tracer)
    : problem_(problem),
      form_(form),
      keeper_(keeper),
      interest_(keeper.interest()),
      tracer_(tracer),
      order_(problem.plan.order, problem.rows, problem.plan.seed, state.epochs),
      earlier_visits_(state.visits),
      max_updates_(problem.plan.budget.updates),
      next_traced_(tracer ? 1 : 0) {}

StopReason Loop::Run() { return RunPasses(problem_.rows.size(), problem_.plan.budget.epochs); }

StopReason Loop::RunOn(RowList rows, uint64_t passes) {
  order_ = RowOrder(problem_.plan.order, rows, problem_.plan.seed, passes_);
  passes_ += passes;
  const StopReason reason = RunPasses(rows.size(), passes);
  form_.Unload();
  return reason;
}

StopReason Loop::RunPasses(size_t rows, uint64_t passes) {
  const double most_visits =
      static_cast<double>(problem_.rows.size()) * static_cast<double>(problem_.plan.budget.epochs);
  const size_t report_interval = std::min<size_t>(form_.chunk_rows(), 4096);
  uint64_t reported = 0;
  for (uint64_t pass = 0; pass < passes; ++pass) {
    const uint64_t updates_before = updates_;
    const uint64_t end = visits_ + rows;
    while (visits_ < end) {
      if (updates_ == max_updates_) return StopReason::kMaxUpdates;
      const bool clean = RunChunk(std::min<uint64_t>(form_.chunk_rows(), end - visits_));
      // A penalty goes on shrinking the weights after a clean sweep.
      if (clean && !problem_.has_penalty()) return StopReason::kConverged;
      if (visits_ - reported >= report_interval) {
        reported = visits_;
        problem_.job.Report(
            std::max(static_cast<double>(visits_) / most_visits,
                     static_cast<double>(updates_) / static_cast<double>(max_updates_)));
      }
    }
    if (form_.EndEpoch(updates_ - updates_before)) return StopReason::kConverged;
  }
  return updates_ == max_updates_ ? StopReason::kMaxUpdates : StopReason::kMaxEpochs;
}

// The textbook's loop: find the next mistake, and update on it.
bool Loop::RunChunk(size_t most_rows) {
  chunk_ = order_.Upcoming();
  size_t count = std::min(chunk_.size(), most_rows);
  form_.Load(chunk_, count);
  clean_from_ = 0;
  for (size_t from = 0; from < count;) {
    if (TakeFusedUpdates(from, count)) continue;
    steps_.clear();
    const size_t position = form_.FindMistake(from, steps_);
    if (position == count) break;
    form_.Apply(position, steps_);
    TellKeeper(position);
    from = clean_from_ = position + 1;
    if (++updates_ == next_traced_) Trace(chunk_[position], visits_ + from);
    if (updates_ == max_updates_ || order_.turns_on_update()) count = from;
  }
  visits_ += count;
  return order_.Advance(count, count - clean_from_);
}

inline void Loop::TellKeeper(size_t position) {
  keeper_.NoteUpdate({position, chunk_[position], steps_, earlier_visits_ + visits_ + position});
}

inline bool Loop::TakeFusedUpdates(size_t& from, size_t count) {
  if (interest_ == Keeper::Interest::kWeights || order_.turns_on_update()) return false;
  // The last update, and one that is traced, take the long way. Zero wraps around to never.
  const uint64_t most = std::min(max_updates_ - updates_ - 1, next_traced_ - updates_ - 1);
  const std::span<const uint32_t> made = form_.MakeFusedUpdates(from, most);
  for (size_t k = 0; k < made.size() && interest_ == Keeper::Interest::kUpdates; ++k) {
    form_.StepsAt(made[k], steps_);
    TellKeeper(made[k]);
  }
  updates_ += made.size();
  if (!made.empty()) clean_from_ = made.back() + 1;
  return from == count || (!made.empty() && from == clean_from_);
}

void Loop::Trace(uint32_t row, uint64_t visits) {
  next_traced_ = tracer_({
      .number = updates_,
      .epoch = DivideUp(visits, problem_.rows.size()),
      .row = row,
      .current =
          [&] {
            return TimesUnit(problem_,
                             ModelOfCoefficients(problem_, form_.coefficients().Flatten()));
          },
      .kept = [&] { return TimesUnit(problem_, keeper_.Result(earlier_visits_ + visits)); },
      .alpha =
          [&] {
            return problem_.is_dual() ? AlphaOf(problem_, form_.coefficients().Flatten())
                                      : std::vector<double>();
          },
  });
}

}  // namespace novikoff
