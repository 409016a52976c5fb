// Notices rows that are spread over a scorecard's lines quite unlike its training rows.
#pragma once

#include <string>
#include <vector>

#include "base/parallel.h"
#include "novikoff/model.h"

namespace novikoff {

class DriftWatch {
 public:
  // It does nothing for another kind of model. The model must outlive the watch.
  explicit DriftWatch(const Model& model);

  // Of many rows it looks at a sample.
  void Add(const Matrix& rows);
  // `name` is that of the rows.
  void Tell(const std::string& name, Job& job) const;

 private:
  double StabilityIndex(size_t column) const;

  const Model& model_;
  // The sample thins out as the rows go by, once it is large beside any column's count of lines.
  // More of it would then hardly change the index.
  size_t enough_rows_ = 4096;
  // Of the cells that are not zero, per line and, in each column, on no line.
  std::vector<double> line_rows_;
  std::vector<double> other_rows_;
  double rows_ = 0;
  // Each sampled row stands for some count of rows. The sum of their squares gives Kish's effective
  // size of the sample.
  double squares_ = 0;
  double sampled_rows_ = 0;
};

// The same for rows that are all at hand.
void NoteDrift(const Model& model, const Matrix& rows, Job& job);

}  // namespace novikoff
