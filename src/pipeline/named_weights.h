// The training options that can be settled only once the features and the classes are known.
#pragma once

#include <functional>
#include <vector>

#include "base/rows.h"
#include "novikoff/pipeline.h"

namespace novikoff {

// The encoder that the algorithm needs, from some rows or from all.
Encoder FitEncoder(const Table& table, const RunOptions& options, RowList rows,
                   const Context& context);

// `class_totals` is called only to balance the classes.
TrainOptions SettleOptions(const RunOptions& options, const Encoder& encoder,
                           const std::function<std::vector<double>()>& class_totals);
TrainOptions SettleOptions(const RunOptions& options, const Encoder& encoder, const Dataset& data);

}  // namespace novikoff
