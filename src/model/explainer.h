// ExplainAll, for callers with many batches of rows.
#pragma once

#include <functional>

#include "base/parallel.h"
#include "novikoff/explain.h"

namespace novikoff {

// The model and the job must outlive the function, which any number of threads may call. It does
// not check the structure of sparse rows.
std::function<ContributionTable(const Matrix&)> MakeExplainer(const Model& model, Job& job);

// One row at a time is no work for a GPU.
inline Context OnCpu(Context context) {
  context.device = Device::kCpu;
  return context;
}

}  // namespace novikoff
