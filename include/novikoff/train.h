// Training. docs/theory.md defines the algorithms.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"
#include "novikoff/error_proof.h"
#include "novikoff/model.h"

namespace novikoff {

enum class Algorithm {
  kAveraged,
  kPla,
  kPocket,
  kDual,
  kVoted,
  kFewestErrors,
  kScorecard,
  kAdaline,
  kSvm,
  kNetwork
};
enum class Order { kCyclic, kRestart, kRandomCycle, kShuffle, kRandom };
// A zero score is always a mistake and predicts the positive class, or it is the negative class.
enum class ZeroScore { kMistake, kNegative };
enum class Scale { kNone, kStandard };
enum class StopReason { kConverged, kMaxEpochs, kMaxUpdates, kNoProgress };

// Shrinks the weights at every row visit, as scikit-learn's penalties do. Both are rates per unit
// of learning rate: alpha * l1_ratio and alpha * (1 - l1_ratio).
struct Penalty {
  double l1 = 0;
  double l2 = 0;

  bool active() const { return l1 > 0 || l2 > 0; }
};

// Stops a plane after `patience` epochs in a row that gain less than `tolerance`: in mean training
// loss or, if there are validation rows, in accuracy on them. A small separable problem that is
// judged by its loss is finished instead.
struct Plateau {
  double tolerance = 1e-3;
  uint64_t patience = 5;
  // Rows of the data set's matrix, usually outside its subset.
  std::vector<uint32_t> validation_rows = {};
};

// Each list is empty, or has an item per feature. A scorecard takes NaN for a missing cell.
struct ScorecardOptions {
  // For a feature whose values are categories, numbered from 0, their count. For a number, 0.
  std::vector<uint32_t> categories = {};
  // 1 if the positive class's probability may only rise with the feature, -1 if it may only fall.
  std::vector<int8_t> directions = {};
  // 1 for a term of a text, whose values lie from 0 to 1. Its points are in proportion to them.
  std::vector<uint8_t> is_term = {};
  // For the notes.
  std::vector<std::string> names = {};
  // Steps of whole points, instead of curves.
  bool bands = false;
};

// Both work on mini-batches. SGD has Nesterov's momentum.
enum class Solver { kAdam, kSgd };

struct NetworkOptions {
  // The units of each hidden layer.
  std::vector<uint32_t> hidden = {100};
  Activation activation = Activation::kRelu;
  Solver solver = Solver::kAdam;
  uint32_t batch_size = 200;
  // Half this times the squared weights is added to each batch's total loss.
  double l2 = 1e-4;
  double momentum = 0.9;
  // Holds a share of the rows out, and returns the weights with the least loss on them. Unset, it
  // does so from 500 rows on, if 40 can be spared and there is no limit on epochs or updates.
  std::optional<bool> early_stopping = {};
  double validation_share = 0.1;
  // Training stops after more than this many epochs in a row that gain less than the tolerance.
  std::optional<uint64_t> patience = {};

  bool operator==(const NetworkOptions&) const = default;
};

// Whatever is left unset takes the algorithm's default (docs/algorithms.md).
struct TrainOptions {
  Algorithm algorithm = Algorithm::kAveraged;
  std::optional<Order> order = {};
  ZeroScore zero_score = ZeroScore::kMistake;
  // Sets the class of a zero score apart from the rule for training, as scikit-learn does.
  std::optional<bool> zero_is_positive = {};
  double eta = 1;
  // For `adaline` and `network`, whose default is not 1. Any other `eta` stands for it too.
  std::optional<double> learning_rate = {};
  std::optional<double> margin = {};
  std::optional<Scale> scale = {};
  bool bias = true;
  uint64_t seed = 0;

  KernelType kernel = KernelType::kLinear;
  std::optional<double> gamma = {};
  int degree = 3;
  double coef0 = 1;

  // Setting either limit removes the default of both.
  std::optional<uint64_t> max_epochs = {};
  std::optional<uint64_t> max_updates = {};

  // Starting weights, in the units of the features as given.
  std::optional<LinearModel> init = {};
  // Empty, or one per class. It multiplies the rows' weights. A scorecard takes them for costs
  // instead, which move its cut-off and leave its probabilities true to the data.
  std::vector<double> class_weights = {};

  // For `pla` alone. One-vs-rest trains each of several classes as a problem of its own.
  bool one_vs_rest = false;
  Penalty penalty = {};
  std::optional<Plateau> plateau = {};

  ScorecardOptions scorecard = {};
  NetworkOptions network = {};
  // For `svm`: the cost of a unit of hinge loss.
  std::optional<double> c = {};
  // For `svm`, the duality gap to stop at, as a share of the objective. For `network`, the least
  // fall in the mean loss that counts as a gain.
  std::optional<double> tolerance = {};

  // For `fewest-errors`: the work to spend on the lower bound, as in SeparabilityOptions.
  std::optional<double> budget = {};
  bool keep_proof = false;

  // Gives the model's schema its means, also where training has no need to measure them.
  bool measure_means = false;
};

// Everything that a later call needs to carry on, for linear `pla` and `averaged`.
struct TrainState {
  // Per plane, the weights and then the bias: on scaled features, and times `unit` once exported.
  std::vector<double> coefficients;
  // The sum of each update times the visits before it. The mean is coefficients - lag / visits.
  std::vector<double> lag;
  // The L1 shrinkage due so far, and how much of it each coefficient has had.
  double l1_due = 0;
  std::vector<double> l1_applied;
  Scaling scaling;
  // Of the features as given, if they were measured.
  std::vector<double> means;
  double margin = 0;
  // The learning rate if it only scales the result, which is then multiplied by it at the end.
  double unit = 1;
  uint64_t visits = 0;
  uint64_t epochs = 0;
};

// With several classes each is trained against the rest, and the objectives and gaps are added up.
struct SvmResult {
  // (|w|^2 + b^2) / 2 + C * the weighted hinge losses, on the scaled features.
  double objective = 0;
  // No model's objective is lower by more than this.
  double duality_gap = 0;
  // The rows whose alpha is not zero, ascending.
  std::vector<uint32_t> support_rows;
};

struct TrainResult {
  Model model;
  uint64_t updates = 0;
  uint64_t epochs = 0;
  StopReason stop_reason = StopReason::kConverged;
  // The coefficients of `dual` and `svm`: with two classes one per row, and never negative; with
  // several, one signed row of them per class.
  std::vector<double> alpha;
  // For `fewest-errors`: the total weight of the wrong rows, which without weights is their count.
  // It is proved that no hyperplane has less than `lower_bound`, and `optimal` if the two meet.
  double errors = 0;
  double lower_bound = 0;
  bool optimal = false;
  // If it was asked for. One that would be too large gives way to that of a lower bound.
  std::optional<ErrorProof> proof;
  std::optional<SvmResult> svm;
  // For `network`: each epoch's mean log loss, on the held-out rows too if it had any.
  std::vector<double> losses;
  std::vector<double> validation_losses;
  // What the features were multiplied by, and shifted by, in training.
  Scaling scaling;
  // The options as they were used, with every default filled in.
  TrainOptions options;
};

// One update, as seen just after it. The functions cost as much as a copy of the model.
struct Update {
  uint64_t number = 0;
  uint64_t epoch = 0;
  size_t row = 0;
  std::function<Model()> current;
  // What training would return if it stopped here: the pocket, the mean or the vote.
  std::function<Model()> kept;
  std::function<std::vector<double>()> alpha;
};

// Sees update 1, and returns the number of the next update that it wants to see.
using Tracer = std::function<uint64_t(const Update&)>;

// Throws OptionError if the options cannot be used, whatever the data.
void Validate(const TrainOptions& options);

TrainResult Train(const Dataset& data, const TrainOptions& options = {},
                  const Context& context = {}, const Tracer& tracer = {});

// Carries on from `state`, which starts out empty, and leaves the new state there. The first call
// fixes the scaling and the margin. k calls of one epoch give the model of one call of k epochs.
TrainResult Resume(const Dataset& data, const TrainOptions& options, TrainState& state,
                   const Context& context = {});

// Weights in inverse proportion to each class's count of rows, as in scikit-learn.
std::vector<double> BalancedClassWeights(const Dataset& data);
// The same, from those counts.
std::vector<double> BalanceTotals(std::vector<double> totals);

}  // namespace novikoff
