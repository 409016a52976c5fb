#include "lower_bound/bound_search.h"

#include <fmt/format.h>

#include "lower_bound/witness_search.h"

namespace novikoff {

BoundSearch::BoundSearch(const MergedRows& merged, double budget, ErrorProof* proof, Job& job)
    : merged_(merged), budget_(budget), job_(job), progress_{.work_left = budget, .proof = proof} {
  progress_.report = [this] {
    job_.Begin(
        fmt::format("Errors {:.9g}, lower bound {:.9g}", WeightOf(progress_.best.cost), bound()));
    job_.Report(1 - progress_.work_left / budget_);
  };
}

void BoundSearch::Offer(const std::vector<double>& plane) {
  progress_.best.Offer({merged_.CostOf(plane, merged_.places), plane});
}

// Wide rows may still have a low rank, but it would take too long to find out.
void BoundSearch::StartBoxes() {
  boxes_.reset();
  if (merged_.width() > 2 * kMostBoxAxes || !progress_.is_open()) return;
  Axes axes = ChooseAxes(merged_, merged_.places, plane(), job_);
  if (axes.size() <= kMostBoxAxes) boxes_.emplace(merged_, std::move(axes), job_);
}

void BoundSearch::RaiseBriefly() {
  StartBoxes();
  if (boxes_) boxes_->Run(progress_.work_left - std::min(budget_ / 8, 3e8), progress_);
}

void BoundSearch::Raise() {
  const uint64_t by_boxes = progress_.bound;
  if (!progress_.is_open()) return;
  PackWitnesses(merged_, progress_.work_left * (boxes_ ? 0.85 : 0), progress_, job_);
  // With more work, the bound from boxes grows much faster than that from witnesses.
  const double lead = budget_ > 1e11 ? 4 : 1.5;
  const bool prefers_boxes =
      boxes_ && (boxes_->rank() <= 9 ||
                 lead * static_cast<double>(by_boxes) >= static_cast<double>(progress_.bound));
  if (prefers_boxes) {
    StartBoxes();
    if (boxes_) boxes_->Run(0, progress_);
  } else if (progress_.is_open()) {
    BranchOnWitnesses(merged_, progress_, job_);
  }
}

}  // namespace novikoff
