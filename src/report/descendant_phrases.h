// What the text and the page say of Adaline, the SVM and the network.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "novikoff/train.h"

namespace novikoff {

// "C 1", "Adam on batches of 200" and so on.
std::string DescribeSteps(const TrainOptions& options);
// Named lines on the objective and the support rows. Other algorithms have none.
std::vector<std::pair<std::string, std::string>> DescribeSvm(const TrainResult& result);

std::vector<size_t> HiddenUnits(const NetworkModel& network);
std::string DescribeNetwork(const Model& model, const NetworkModel& network);
// Why a network stopped before its budget was spent.
std::string DescribePlateau(const TrainResult& result);

}  // namespace novikoff
