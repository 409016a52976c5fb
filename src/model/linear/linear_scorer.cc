#include "model/linear/linear_scorer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fast_paths.h"
#include "matrix/checks.h"
#include "model/linear/weight_table.h"
#include "simd/weight_kernels.h"

namespace novikoff {
namespace {

double LargestWeight(std::span<const double> weights, const Matrix& matrix) {
  if (8 * matrix.stored_values() >= matrix.columns || !matrix.is_sparse()) {
    return GetWeightKernels().largest_magnitude(weights.data(), weights.size());
  }
  // A few sparse rows should not pay for a wide model.
  double sum = 0;
  for (size_t row = 0; row < matrix.rows; ++row) {
    ForEachValue(matrix, row, [&](size_t column, double) {
      for (size_t at = column; at < weights.size(); at += matrix.columns)
        sum += std::abs(weights[at]);
    });
  }
  return sum;
}

}  // namespace

LinearScorer::LinearScorer(std::span<const double> weights, std::span<const double> biases,
                           bool zero_is_positive, const Matrix& matrix)
    : matrix_(matrix),
      kernels_(RowKernelsFor(matrix)),
      biases_(biases),
      zero_is_positive_(zero_is_positive) {
  const double largest_weight = LargestWeight(weights, matrix);
  const double largest_bias = GetWeightKernels().largest_magnitude(biases.data(), biases.size());
  if (std::isnan(largest_weight + largest_bias)) throw DataError("the model holds NaN or infinity");
  bound_ = ErrorBound(matrix.columns, largest_weight, largest_bias);

  const size_t stride = PaddedSize(matrix.columns);
  if (!matrix.is_sparse()) padded_.assign(planes() * stride, 0);
  for (size_t p = 0; p < planes(); ++p) {
    const double* plane = weights.data() + p * matrix.columns;
    if (!matrix.is_sparse())
      plane = std::copy_n(plane, matrix.columns, &padded_[p * stride]) - matrix.columns;
    weights_.push_back(plane);
  }
}

void LinearScorer::Predict(std::span<int32_t> classes, std::span<double> scores, Job& job) const {
  if (scores.empty() && WeightTable::Pays(matrix_, planes()) && Take(FastPath::kWeightTable))
    return PredictByTable(classes, job);
  job.ForRanges(matrix_.rows, RowWork(matrix_) * static_cast<double>(planes()),
                [&](size_t begin, size_t end) {
                  PredictRange(begin, end, classes.empty() ? nullptr : classes.data(),
                               scores.empty() ? nullptr : scores.data());
                });
}

void LinearScorer::PredictByTable(std::span<int32_t> classes, Job& job) const {
  const WeightTable table(weights_.data(), biases_, matrix_.columns, job);
  job.ForRanges(matrix_.rows, RowWork(matrix_) * static_cast<double>(planes()) / 4,
                [&](size_t begin, size_t end) {
                  kernels_.clear_leaders(matrix_, begin, end, table.view(), bound_,
                                         &classes[begin]);
                  for (size_t row = begin; row < end; ++row) {
                    if (classes[row] < 0) PredictRange(row, row + 1, classes.data(), nullptr);
                  }
                });
}

void LinearScorer::PredictRange(size_t begin, size_t end, int32_t* classes, double* scores) const {
  // Several planes go over a block more than once, so it must stay in cache.
  constexpr size_t kMostRows = 512;
  // A row of a few values would leave most of a vector empty, unless it meets several planes.
  const bool by_rows =
      matrix_.is_sparse() || (IsRowMajor(matrix_) && (matrix_.columns > 3 || planes() > 1));
  const size_t block = by_rows ? (planes() == 1 ? 128 : 16) : kMostRows;
  std::array<double, kMostRows> l1_norms;
  std::array<int32_t, kMostRows> unwanted;
  const WeightKernels& weight_kernels = GetWeightKernels();
  Buffer<double> scratch(scores == nullptr ? std::min(block, end - begin) * planes() : 0);
  // A class does not depend on the order of the sum, but a score does.
  const auto row_dots = scores == nullptr ? kernels_.quick_dots : kernels_.portable_dots;
  const auto compute_dots = by_rows ? row_dots : weight_kernels.strided_dots;
  for (size_t first = begin; first < end; first += block) {
    const size_t last = std::min(end, first + block);
    double* dots = scores == nullptr ? scratch.data() : scores + first * planes();
    compute_dots(matrix_, first, last, weights_.data(), planes(), dots, l1_norms.data());
    int32_t* labels = classes == nullptr ? unwanted.data() : classes + first;
    if (planes() > 1) {
      for (size_t i = 0; i < last - first; ++i)
        labels[i] = Decide(first + i, l1_norms[i], dots + i * planes());
    } else if (!weight_kernels.sure_signs(l1_norms.data(), last - first, biases_[0], bound_, dots,
                                          labels)) {
      for (size_t i = 0; i < last - first; ++i) {
        if (labels[i] < 0) labels[i] = DecideExactly(first + i, l1_norms[i], dots + i);
      }
    }
  }
}

inline int32_t LinearScorer::Decide(size_t row, double l1_norm, double* scores) const {
  if (planes() == 1) {
    scores[0] += biases_[0];
    if (SignIsSure(scores[0], bound_.For(l1_norm))) return static_cast<int32_t>(scores[0] > 0);
    return DecideExactly(row, l1_norm, scores);
  }
  for (size_t p = 0; p < planes(); ++p) scores[p] += biases_[p];
  bool unsure = false;
  const auto give_up = [&](const Difference&) { return static_cast<int>(unsure = true); };
  const size_t best = RoundedScores(scores, bound_.For(l1_norm), give_up).Best(planes());
  return unsure ? DecideExactly(row, l1_norm, scores) : static_cast<int32_t>(best);
}

int32_t LinearScorer::DecideExactly(size_t row, double l1_norm, double* scores) const {
  if (!std::isfinite(l1_norm)) CheckRowIsFinite(matrix_, row);
  Buffer<double> copy(IsRowMajor(matrix_) ? 0 : matrix_.columns);
  if (!copy.empty()) CopyRow(matrix_, row, copy.data());
  const Matrix matrix = copy.empty() ? matrix_ : Matrix::Dense(copy.data(), 1, copy.size());
  const RowKernels& kernels = copy.empty() ? kernels_ : RowKernelsFor(matrix);
  if (!copy.empty()) row = 0;

  const PlanesView view = {weights_.data(), biases_.data()};
  const auto settle = [&](const Difference& difference) {
    return ExactSign(kernels, matrix, row, l1_norm, view, difference);
  };
  size_t label = 0;
  bool agrees = std::all_of(scores, scores + planes(), [](double s) { return std::isfinite(s); });
  if (planes() == 1) {
    const int sign = settle({0});
    label = static_cast<size_t>(sign > 0 || (sign == 0 && zero_is_positive_));
    agrees = agrees && SignOf(scores[0]) == sign;
  } else {
    label = RoundedScores(scores, bound_.For(l1_norm), settle).Best(planes());
    agrees = agrees && std::max_element(scores, scores + planes()) == scores + label;
  }
  for (size_t p = 0; p < planes() && !agrees; ++p) {
    ExactSum sum;
    AddExactDifference(kernels, matrix, row, l1_norm, view, {p}, sum);
    scores[p] = sum.Approximate();
  }
  return static_cast<int32_t>(label);
}

void LinearScorer::FindErrors(RowList rows, const int32_t* labels, int32_t positive,
                              const std::function<bool(size_t)>& wrong) const {
  const Scan scan = {.rows = rows.data(),
                     .label_rows = rows.data(),
                     .count = rows.size(),
                     .lookahead = LookaheadFor(matrix_),
                     .readable = rows.size(),
                     .labels = labels,
                     .positive = positive,
                     .weights = weights_[0],
                     .bias = biases_[0],
                     .bound = bound_};
  std::vector<double> scores(planes());
  for (size_t i = 0; i < rows.size(); ++i) {
    Estimate estimate;
    if (planes() == 1) {
      i = kernels_.scan(matrix_, scan, i, estimate);
      if (i == rows.size()) return;
      scores[0] = estimate.dot;
    } else {
      const uint32_t next = rows[std::min(i + scan.lookahead, rows.size() - 1)];
      estimate.l1_norm =
          kernels_.estimate(matrix_, rows[i], next, weights_.data(), planes(), scores.data());
    }
    const int32_t truth =
        planes() == 1 ? static_cast<int32_t>(labels[rows[i]] == positive) : labels[rows[i]];
    if (Decide(rows[i], estimate.l1_norm, scores.data()) != truth && !wrong(i)) return;
  }
}

}  // namespace novikoff
