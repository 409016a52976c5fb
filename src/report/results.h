// What the commands found, as the text, JSON and HTML reports take it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "novikoff/metrics.h"
#include "novikoff/separability.h"
#include "novikoff/train.h"

namespace novikoff {

struct EvalResult {
  std::string file;
  Evaluation evaluation = Evaluation(0);
  std::optional<Roc> roc;
};

struct TraceStep {
  uint64_t update = 0;
  uint64_t epoch = 0;
  size_t row = 0;
  int32_t label = 0;
  // Each is left out where it does not apply, or would be too large.
  LinearModel planes;
  std::vector<double> alpha;
  // For pocket.
  std::optional<uint64_t> errors;
  std::optional<uint64_t> pocket_errors;
};

struct CrossValidation {
  std::vector<double> fold_accuracies;
  // Over all rows. The baseline always predicts the commonest class.
  double accuracy = 0;
  double baseline = 0;
};

struct Spread {
  double mean = 0;
  double median = 0;
  double deviation = 0;
  double least = 0;
  double most = 0;
  // Bins of equal width, from `first_bin`.
  double first_bin = 0;
  double bin_width = 0;
  std::vector<uint64_t> bins;
};

Spread MeasureSpread(std::vector<double> values);

struct Repeats {
  size_t count = 0;
  Spread updates;
  Spread training_error;
  std::optional<Spread> test_error;
};

struct TrainingRun {
  TrainResult result;
  EvalResult training;
  std::optional<EvalResult> test;
  std::optional<CrossValidation> cross_validation;
  std::optional<Repeats> repeats;
  std::optional<std::vector<TraceStep>> trace;
  // For the dual form's trace on a few rows.
  std::vector<double> gram;
};

struct SeparabilityRun {
  std::string file;
  Certificate certificate;
  Dataset data;
};

}  // namespace novikoff
