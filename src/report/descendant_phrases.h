// What the text and the page say of Adaline, the SVM and the network.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "novikoff/pipeline.h"

namespace novikoff {

// "C 1", "Adam on batches of 200" and so on.
std::string DescribeSteps(const TrainOptions& options);
// Named lines on the objective and the support rows. Other algorithms have none.
std::vector<std::pair<std::string, std::string>> DescribeSvm(const TrainResult& result);
// Empty unless the gap is open, or a kernel has learnt nothing.
std::string AdviceOnSvm(const TrainingRun& run, const Spelling& spell);

std::vector<size_t> HiddenUnits(const NetworkModel& network);
std::string DescribeNetwork(const Model& model, const NetworkModel& network);
// A further sentence, if it stopped by held-out rows.
std::string DescribeBestEpoch(const TrainResult& result);

}  // namespace novikoff
