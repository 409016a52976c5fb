#include "separability/working_set.h"

#include <numeric>

namespace novikoff {

WorkingSet::WorkingSet(const SignedRows& data, const Scaling& scaling)
    : data_(data), scaler_(data.features, scaling), points_(0, data.features.is_sparse()) {
  if (points_.sparse) return;
  points_.columns = data.features.columns + 1;
  columns_.resize(points_.columns);
  std::iota(columns_.begin(), columns_.end(), 0);
}

void WorkingSet::Add(RowList rows) {
  const size_t width = data_.features.columns;
  MatrixBuffer scaled(width, points_.sparse);
  scaler_.Append(rows, scaled);
  for (size_t i = 0; i < rows.size(); ++i) {
    const double sign = data_.Sign(rows[i]);
    double* dense = points_.sparse ? nullptr : points_.AddRows(1);
    const auto put = [&](size_t column, double value) {
      if (dense != nullptr) {
        dense[column] = sign * value;
        return;
      }
      const auto [entry, is_new] = coordinates_.try_emplace(column, columns_.size());
      if (is_new) columns_.push_back(column);
      points_.Add(entry->second, sign * value);
    };
    ForEachValue(scaled.view(), i, put);
    put(width, data_.bias ? 1 : 0);
    if (points_.sparse) points_.EndRow();
  }
  points_.columns = columns_.size();
  rows_.append_range(rows);
  members_.insert(rows.begin(), rows.end());
}

std::vector<double> WorkingSet::Plane(std::span<const double> point) const {
  std::vector<double> plane(data_.features.columns + 1);
  for (size_t k = 0; k < columns_.size(); ++k) plane[columns_[k]] = point[k];
  Unscale(scaler_.scaling(), std::span(plane).first(data_.features.columns), plane.back());
  return plane;
}

}  // namespace novikoff
