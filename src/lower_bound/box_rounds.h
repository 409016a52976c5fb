// Raises a bound by searches over all boxes, each for a higher target than the last. The work grows
// so fast with the target that the earlier ones cost little.
#pragma once

#include <optional>

#include "lower_bound/box_search.h"
#include "lower_bound/progress.h"

namespace novikoff {

class BoxRounds {
 public:
  BoxRounds(const MergedRows& merged, Axes axes, Job& job);

  // Goes on until only `reserve` of the work is left.
  void Run(double reserve, BoundProgress& progress);
  size_t rank() const { return rows_.rank(); }

 private:
  struct Round {
    uint64_t bound = 0;
    double work = 0;
  };

  uint64_t NextTarget(double work_left, uint64_t best) const;
  // Returns nothing if the work runs out.
  std::optional<Solved> Search(uint64_t target, double reserve, BoundProgress& progress);

  Job& job_;
  Arrangement rows_;
  SolvedRows known_;
  Round before_;
  Round last_;
  bool is_stuck_ = false;
};

}  // namespace novikoff
