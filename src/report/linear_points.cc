#include "report/linear_points.h"

#include <algorithm>
#include <cmath>

#include "model/linear/printed_digits.h"
#include "table/feature_map.h"

namespace novikoff {

std::vector<ScorecardLine> ScorecardLines(const Model& model) {
  std::vector<ScorecardLine> lines;
  const FeatureMap map(model.schema, model.feature_count);
  for (const FeatureBlock& block : map.blocks()) {
    for (size_t k = 0; k < block.count; ++k)
      lines.push_back({block.column->name, FeatureLabel(block, k)});
  }
  for (size_t j = 0; j < lines.size(); ++j) {
    for (size_t p = 0; p < model.plane_count(); ++p)
      lines[j].points.push_back(model.linear()->weights[p * lines.size() + j]);
    if (!model.schema.means.empty()) lines[j].typical = model.schema.means[j];
  }
  return lines;
}

int DigitsOfPoints(const Model& model) {
  const LinearModel& linear = *model.linear();
  double ratio = 1;
  for (size_t p = 0; p < model.plane_count(); ++p) {
    double sum = linear.biases[p];
    double size = std::abs(sum);
    for (size_t j = 0; j < model.schema.means.size(); ++j) {
      const double points = linear.weights[p * model.feature_count + j] * model.schema.means[j];
      sum += points;
      size += std::abs(points);
    }
    if (size > 0) ratio = std::max(ratio, size / std::abs(sum));
  }
  return ratio > 100 ? kAllDigits : 6;
}

}  // namespace novikoff
