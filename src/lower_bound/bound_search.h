// A proved lower bound on the errors of any hyperplane. docs/theory.md explains the proofs.
#pragma once

#include <optional>

#include "lower_bound/box_rounds.h"

namespace novikoff {

class BoundSearch {
 public:
  // `budget` is all the work that it may do. `proof` may be null, and must outlive it.
  BoundSearch(const MergedRows& merged, double budget, ErrorProof* proof, Job& job);

  // Gives it a hyperplane to beat: the weights, and then the bias.
  void Offer(const std::vector<double>& plane);
  // The best that was offered or found.
  const std::vector<double>& plane() const { return progress_.best.plane; }

  // A short try, which settles small problems, and then one with the rest of the budget.
  void RaiseBriefly();
  void Raise();

  bool is_met() const { return progress_.bound >= progress_.best.cost; }
  // In the rows' weights. The second is that of the proof, which may be lower.
  double bound() const { return WeightOf(progress_.bound); }
  double proof_bound() const { return WeightOf(progress_.proof_bound); }

 private:
  double WeightOf(uint64_t cost) const {
    return static_cast<double>(merged_.forced + cost) * merged_.unit;
  }
  void StartBoxes();

  const MergedRows& merged_;
  double budget_;
  Job& job_;
  BoundProgress progress_;
  std::optional<BoxRounds> boxes_;
};

}  // namespace novikoff
