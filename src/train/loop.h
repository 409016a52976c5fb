// The one training loop. A form, an order, a rule and a keeper make an algorithm of it.
#pragma once

#include <cstdint>

#include "novikoff/train.h"
#include "train/form.h"
#include "train/keeper.h"
#include "train/order.h"
#include "train/problem.h"

namespace novikoff {

class Loop {
 public:
  // `state` tells how many visits and epochs came before. The counts here leave those out.
  Loop(const Problem& problem, Form& form, Keeper& keeper, const TrainState& state,
       const Tracer& tracer);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { form_.Unload(); }

  // A form that has no plane left to train counts as converged.
  StopReason Run();
  // Makes up to `passes` over some of the rows, within the limit on updates.
  StopReason RunOn(RowList rows, uint64_t passes);

  uint64_t visits() const { return visits_; }
  uint64_t updates() const { return updates_; }
  uint64_t epochs() const { return DivideUp(visits_, problem_.rows.size()); }

 private:
  StopReason RunPasses(size_t rows, uint64_t passes);
  // Returns true if the chunk ends a clean sweep.
  bool RunChunk(size_t most_rows);
  void TellKeeper(size_t position);
  // Lets the form make the updates that are beyond doubt, and moves `from` on. Returns false if the
  // row that it then stands at needs the long way.
  bool TakeFusedUpdates(size_t& from, size_t count);
  void Trace(uint32_t row, uint64_t visits);

  const Problem& problem_;
  Form& form_;
  Keeper& keeper_;
  Keeper::Interest interest_;
  const Tracer& tracer_;
  RowOrder order_;
  uint64_t earlier_visits_;
  uint64_t max_updates_;
  uint64_t next_traced_;
  uint64_t visits_ = 0;
  uint64_t passes_ = 0;
  uint64_t updates_ = 0;
  RowList chunk_;
  // The position after the last update in the chunk.
  size_t clean_from_ = 0;
  Steps steps_;
};

}  // namespace novikoff
