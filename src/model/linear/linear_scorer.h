// Prediction with hyperplanes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "model/decision.h"
#include "novikoff/data.h"

namespace novikoff {

class LinearScorer {
 public:
  // One row of weights per bias. All three arrays must outlive the scorer.
  LinearScorer(std::span<const double> weights, std::span<const double> biases,
               bool zero_is_positive, const Matrix& matrix);

  // For all rows. Either output may be empty.
  void Predict(std::span<int32_t> classes, std::span<double> scores, Job& job) const;

  // Calls wrong(position) for each of `rows` that is predicted wrongly, until it returns false.
  // A single plane tells `positive` from the other labels. The matrix must be row-major.
  void FindErrors(RowList rows, const int32_t* labels, int32_t positive,
                  const std::function<bool(size_t)>& wrong) const;

 private:
  void PredictByTable(std::span<int32_t> classes, Job& job) const;
  void PredictRange(size_t begin, size_t end, int32_t* classes, double* scores) const;
  // The class of a row, given its dots. Leaves in them scores that agree with the class.
  int32_t Decide(size_t row, double l1_norm, double* scores) const;
  int32_t DecideExactly(size_t row, double l1_norm, double* scores) const;
  size_t planes() const { return biases_.size(); }

  Matrix matrix_;
  const RowKernels& kernels_;
  Buffer<double> padded_;
  std::vector<const double*> weights_;
  std::span<const double> biases_;
  bool zero_is_positive_;
  ErrorBound bound_;
};

}  // namespace novikoff
