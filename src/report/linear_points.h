// A linear model as points per unit and per category, and a threshold.
#pragma once

#include <string>
#include <vector>

#include "novikoff/model.h"

namespace novikoff {

struct ScorecardLine {
  std::string column;
  // Empty for a number.
  std::string category;
  // One per plane.
  std::vector<double> points;
  // The mean, or the category's share of the training rows.
  double typical = 0;
};

// The model must be linear.
std::vector<ScorecardLine> ScorecardLines(const Model& model);

// Six, but where a typical row's points nearly cancel, as on a column of timestamps, all.
int DigitsOfPoints(const Model& model);

}  // namespace novikoff
