// Whole jobs on raw tables: training with its validation, scoring, and proofs. The command line and
// Python only call these.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "novikoff/explain.h"
#include "novikoff/metrics.h"
#include "novikoff/scorecard.h"
#include "novikoff/separability.h"
#include "novikoff/table.h"
#include "novikoff/train.h"

namespace novikoff {

// The library's own: the rows and the updates that a page draws, and a PreparedModel's tables.
class RowSample;
struct History;
struct Preparation;

// How much of the data a result keeps, for report.h to draw. A scorecard keeps no rows and no
// updates. Its page needs held-out rows instead, so kUpdates cross-validates it if there are none.
enum class Keep { kNothing, kSample, kUpdates };

struct RunOptions {
  TrainOptions train = {.algorithm = Algorithm::kScorecard};

  // These stand for TrainOptions::init and class_weights, which need the features and the classes.
  // A linear model to start from. Its features and classes are matched by name.
  std::optional<Model> warm_start = {};
  // Or w1, ..., wd, b for each plane.
  std::vector<double> init = {};
  bool balanced = false;
  std::vector<std::pair<std::string, double>> class_weights = {};
  // For a scorecard. Its probability may only rise, or only fall, with these columns: names, or
  // positions from 1. A cut-off takes the place of any class weights.
  std::vector<std::string> increasing = {};
  std::vector<std::string> decreasing = {};
  CutOff cut_off = {};

  // Labelled rows to measure the model on.
  std::optional<TableSource> test = {};
  // 0 for no cross-validation, and for no runs with further seeds.
  uint32_t folds = 0;
  uint32_t repeats = 0;
  bool trace = false;
  uint64_t trace_limit = 10'000;
  Keep keep = Keep::kNothing;
};

struct EvalResult {
  // The source's name.
  std::string name;
  Evaluation evaluation = Evaluation(0);
  std::optional<Roc> roc = {};
  std::shared_ptr<const RowSample> sample = {};
  // All that the user was told on the way.
  std::vector<Message> notes = {};
};

struct TraceStep {
  uint64_t update = 0;
  uint64_t epoch = 0;
  size_t row = 0;
  int32_t label = 0;
  // Each is left out where it does not apply, or would be too large.
  LinearModel planes = {};
  std::vector<double> alpha = {};
  // For pocket.
  std::optional<uint64_t> errors = {};
  std::optional<uint64_t> pocket_errors = {};
};

struct CrossValidation {
  std::vector<double> fold_accuracies;
  // Over all rows. The baseline always predicts the commonest class.
  double accuracy = 0;
  double baseline = 0;
  // Each row as the model that was not trained on it saw it. But for a scorecard, the scores of
  // different models cannot be compared, so there the ROC's area is the mean of the folds'.
  EvalResult held_out = {};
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
  std::vector<uint64_t> bins = {};
};

struct Repeats {
  size_t count = 0;
  Spread updates;
  Spread training_error;
  std::optional<Spread> test_error;
};

struct TrainingRun {
  // Its model owns its encoder, so it scores raw tables.
  TrainResult result;
  // It has the notes of the whole run. Its ROC is of at most about 20,000 of the rows.
  EvalResult training;
  std::optional<EvalResult> test;
  std::optional<CrossValidation> cross_validation;
  std::optional<Repeats> repeats;
  std::optional<std::vector<TraceStep>> trace;
  // For the dual form's trace on a few rows.
  std::vector<double> gram;
  std::shared_ptr<const History> history;
  // With so many digits, a printed formula gives every training row the model's class.
  int digits = 17;
  // For a run without a bias that left errors: it is proved that only a bias separates the classes.
  bool needs_bias = false;
  // With TrainOptions::keep_proof. The proof is moved here from the result.
  std::optional<Certificate> certificate;
};

// Throws OptionError if the options cannot be used, whatever the data.
void Validate(const RunOptions& options, bool on_disk);

// Given the last copy of the table, it frees the cells as it encodes them.
TrainingRun Train(Table table, const RunOptions& options = {}, const Context& context = {});

// In `options.folds` stratified folds, with the encoder fitted anew in each.
CrossValidation CrossValidate(const Table& table, const RunOptions& options,
                              const Context& context = {});

// Trains with `count` consecutive seeds. `test` may be null.
Repeats Repeat(const Dataset& data, const TrainOptions& options, uint32_t count,
               const Dataset* test, const Context& context = {});

// A schema's features as a scorecard takes them, with constraints on the columns at these
// positions, from 0.
ScorecardOptions ScorecardOptionsFor(const Schema& schema, size_t feature_count,
                                     const std::vector<size_t>& increasing = {},
                                     const std::vector<size_t>& decreasing = {});

// A linear model's weights for another encoder's features. One that is new starts at zero.
LinearModel WarmStart(const Model& model, const Encoder& encoder);

// Without scores, many classes are quicker to tell apart. A row with no cell filled, between two
// others, has the class -1 and scores of NaN.
Predictions Predict(const Model& model, const TableSource& source, const Context& context = {},
                    bool with_scores = true);

// For predicting a few rows at a time, again and again. Each call of Predict checks the model and
// builds its lookup tables, which on a large model takes milliseconds; this does so once. Any
// number of threads may share it. It keeps to the device of the context that it was made with.
class PreparedModel {
 public:
  explicit PreparedModel(Model model, const Context& context = {});

  const Model& model() const { return *model_; }
  // As the functions of the same names.
  Predictions Predict(const TableSource& source, const Context& context = {},
                      bool with_scores = true) const;
  void PredictInto(const Matrix& rows, std::span<int32_t> classes, std::span<double> scores,
                   const Context& context = {}) const;

 private:
  std::shared_ptr<const Model> model_;
  std::shared_ptr<const Preparation> prepared_;
};

// As the functions of these names in explain.h. An empty row has no reasons, and contributions of
// NaN.
ContributionTable ExplainAll(const Model& model, const TableSource& source,
                             const Context& context = {});
Reasons FindReasons(const Model& model, const TableSource& source, size_t count,
                    const Context& context = {});

struct EvalOptions {
  // The label's column, if it is not where training had it.
  std::string label = {};
  bool keep_sample = false;
};

EvalResult Evaluate(const Model& model, const TableSource& source, const EvalOptions& options = {},
                    const Context& context = {});

// The same for rows in memory, with their sample.
EvalResult EvaluateRows(const Model& model, const Dataset& data, std::string name,
                        const Context& context = {});

// Rows count from 0. Without one it explains the first, and says so if there are more.
Explanation Explain(const Model& model, const TableSource& source, std::optional<size_t> row,
                    const Context& context = {});

struct SeparabilityRun {
  std::string name;
  Certificate certificate;
  EncodedRows rows;
};

// Each class in turn is the positive one, and has the whole budget.
SeparabilityRun CheckSeparability(Table table, const SeparabilityOptions& options = {},
                                  const Context& context = {});

struct Verification {
  std::string name;
  // Why the certificate does not hold for these rows. Empty if it does.
  std::string fault;
};

// Throws only if the rows cannot be read.
Verification Verify(const Certificate& certificate, const TableSource& source,
                    const Context& context = {});

}  // namespace novikoff
