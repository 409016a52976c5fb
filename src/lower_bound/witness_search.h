// A bound from witnesses: sets of rows that no hyperplane gets all right. It serves where there are
// too many features for boxes.
//
// Witnesses that share no row each force an error. To prove more, the search branches on one of
// them: its first row is wrong, or that is right and the second is wrong, and so on. A row that is
// taken to be right can be in any number of witnesses.
#pragma once

#include "lower_bound/progress.h"

namespace novikoff {

// The first leaves at least `reserve` of the work.
void PackWitnesses(const MergedRows& merged, double reserve, BoundProgress& progress, Job& job);
void BranchOnWitnesses(const MergedRows& merged, BoundProgress& progress, Job& job);

}  // namespace novikoff
