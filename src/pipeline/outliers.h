// A plain hyperplane gives a column one weight, so a single far-off cell can wipe the column out.
#pragma once

#include "base/parallel.h"
#include "novikoff/train.h"

namespace novikoff {

// Names such cells among the rows that the model was trained on.
void NoteOutliers(const Matrix& rows, const TrainResult& result, const std::string& name, Job& job);

}  // namespace novikoff
