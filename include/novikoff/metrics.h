// How well a model does on labelled rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"
#include "novikoff/model.h"

namespace novikoff {

struct RocPoint {
  double false_positive_rate = 0;
  double true_positive_rate = 0;
};

// Counts rows, whatever their weights. A ratio with nothing to divide by is empty.
struct Evaluation {
  size_t class_count = 0;
  // Row: the true class. Column: the predicted one. Empty for more than kMostConfusedClasses.
  std::vector<uint64_t> confusion;
  uint64_t rows = 0;
  uint64_t errors = 0;
  // The perceptron loss: the sum of how far each wrong row's score is from being right.
  double loss = 0;
  // For a model with probabilities, the sum of -log p, for each row's probability p of its class.
  std::optional<double> total_log_loss;

  struct ClassCounts {
    uint64_t rows = 0;
    uint64_t predicted = 0;
    uint64_t right = 0;
  };
  std::vector<ClassCounts> by_class;

  static constexpr size_t kMostConfusedClasses = 1000;

  explicit Evaluation(size_t classes = 0)
      : class_count(classes),
        confusion(classes <= kMostConfusedClasses ? classes * classes : 0),
        by_class(classes) {}

  // Adds rows that were predicted together.
  void Add(const Predictions& predictions, std::span<const int32_t> labels);
  void Merge(const Evaluation& other);

  double accuracy() const;
  std::optional<double> log_loss() const;
  uint64_t rows_of(size_t label) const;
  std::optional<double> precision(size_t label) const;
  std::optional<double> recall(size_t label) const;
  std::optional<double> f1(size_t label) const;
};

Evaluation Evaluate(const Model& model, const Dataset& data, const Context& context = {});

// Whether a row that has weight is predicted wrongly. It stops at the first.
bool HasErrors(const Model& model, const Dataset& data, const Context& context = {});

// The rows of each class.
std::vector<uint64_t> ClassRows(const Evaluation& evaluation);
std::vector<uint64_t> ClassRows(const Dataset& data);

// The accuracy of always guessing the commonest class.
double MajorityShare(const std::vector<uint64_t>& class_rows);

// A tenth of the rows, by their probability of the positive class.
struct Decile {
  uint64_t rows = 0;
  uint64_t positives = 0;
  double least = 0;
  double most = 0;
  double mean = 0;
};

// The rows whose probability reaches a threshold.
struct CutOffOutcome {
  double threshold = 0;
  uint64_t true_positives = 0;
  uint64_t false_positives = 0;
};

struct Roc {
  double area = 0;
  // At most about a thousand corners of the curve.
  std::vector<RocPoint> curve;
  // Kolmogorov and Smirnov's statistic: the most by which the two rates differ.
  double ks = 0;
  // Only for a model with probabilities. The likeliest rows come first, and the lowest threshold.
  std::vector<Decile> deciles = {};
  std::vector<CutOffOutcome> cut_offs = {};
};

// From the scores of each class's rows, which it sorts. Empty if a class has none. Throws DataError
// for NaN.
std::optional<Roc> MeasureRoc(std::span<double> negatives, std::span<double> positives);

}  // namespace novikoff
