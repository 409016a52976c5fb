// Trained models, prediction and the model file.
//
// A model has one plane (a score) for two classes, and one per class for more. Two classes are told
// apart by the score's sign; of several, the first with the highest score wins.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"
#include "novikoff/schema.h"

namespace novikoff {

struct LinearModel {
  // One row of weights per plane, in the units of the features as given.
  std::vector<double> weights;
  std::vector<double> biases;

  bool operator==(const LinearModel&) const = default;
};

// x.z, (gamma x.z + coef0)^degree, exp(-gamma |x - z|^2), or looked up: a precomputed row holds its
// kernel values against every training row.
enum class KernelType { kLinear, kPoly, kRbf, kPrecomputed };

struct Kernel {
  KernelType type = KernelType::kLinear;
  double gamma = 1;
  int degree = 3;
  double coef0 = 1;

  bool operator==(const Kernel&) const = default;
};

// Adds coefficient * K(support row, x) to one plane's score.
struct Term {
  uint32_t support = 0;
  uint32_t plane = 0;
  double coefficient = 0;

  bool operator==(const Term&) const = default;
};

struct KernelModel {
  Kernel kernel;
  // Applied to both rows before the kernel.
  Scaling scaling;
  // The support rows as given, and where each stood in the training data. A precomputed kernel
  // needs only the latter.
  OwnedMatrix support;
  std::vector<uint32_t> support_rows;
  std::vector<Term> terms;
  std::vector<double> biases;
  // Empty unless the model is voted. Then the terms are the updates in order, the sum up to term t
  // casts votes[t] votes, and each term also moves its plane's bias by coefficient * bias_rate.
  std::vector<double> votes;
  double bias_rate = 0;
};

// The lines of a scorecard, a column after another. A column of numbers has its knots, ascending,
// and then a line for missing numbers if training had any. A column of categories has a line for
// each, and its cells are their places, from 0.
struct CardLayout {
  // Each column's first line, and then the count of lines.
  std::vector<uint32_t> starts;
  // Per line, the knot. NaN for missing numbers, and 0 for a category.
  std::vector<double> knots;
  std::vector<uint8_t> is_category;
};

// Each cell earns points, and a row's score is their total less the cut-off. A number's points lie
// on the straight line between those of the knots around it, and are flat beyond the outer knots.
// A cell that has no line, such as an unseen category, earns none.
struct ScorecardModel {
  CardLayout layout;
  // Per line, the points of each plane, and the count of training rows.
  std::vector<double> points;
  std::vector<double> rows;
  // Per column, the median or the commonest category, and CardColumn::importance.
  std::vector<double> typical;
  std::vector<double> importances;
  // Per column, 1 if its curve was made to rise, -1 if to fall, and else 0.
  std::vector<double> directions;
  // Per plane, the points that every row starts with, and the total that scores zero.
  std::vector<double> base_points;
  std::vector<double> cut_offs;
  // Points are log-odds. With bands they are whole numbers on the scale of scorecard.h instead, and
  // a number has those of the last knot that it reaches, or else of the first.
  bool has_bands = false;

  double bias(size_t plane) const { return base_points[plane] - cut_offs[plane]; }
};

enum class Activation { kRelu, kTanh, kLogistic };

struct Layer {
  // For each input, a weight per unit.
  std::vector<float> weights;
  std::vector<float> biases;

  bool operator==(const Layer&) const = default;
};

// A multilayer perceptron. The last layer has a unit per plane and no activation, and its scores
// are log-odds.
struct NetworkModel {
  // Applied to a row before the first layer.
  Scaling scaling;
  Activation activation = Activation::kRelu;
  std::vector<Layer> layers;
};

using Predictor = std::variant<LinearModel, KernelModel, ScorecardModel, NetworkModel>;

// Of several classes, each has a score of its own. Two share one.
constexpr size_t PlaneCount(size_t class_count) { return class_count == 2 ? 1 : class_count; }

struct Model {
  size_t feature_count = 0;
  size_t class_count = 2;
  // The class of a score of exactly zero, when there are two.
  bool zero_is_positive = true;
  Predictor predictor;
  Schema schema;
  // The name of the algorithm that trained it, if one did.
  std::string algorithm = {};

  size_t plane_count() const { return PlaneCount(class_count); }
  const LinearModel* linear() const { return std::get_if<LinearModel>(&predictor); }
  const ScorecardModel* scorecard() const { return std::get_if<ScorecardModel>(&predictor); }
  const NetworkModel* network() const { return std::get_if<NetworkModel>(&predictor); }
  bool has_probabilities() const { return scorecard() != nullptr || network() != nullptr; }
};

// Calls the one of `handlers` that takes the model's kind of predictor. A kind that has no handler
// does not compile.
template <class AnyModel, class... Handlers>
decltype(auto) VisitPredictor(AnyModel& model, const Handlers&... handlers) {
  struct Overloads : Handlers... {
    using Handlers::operator()...;
  };
  return std::visit(Overloads{handlers...}, model.predictor);
}

struct Predictions {
  std::vector<int32_t> classes;
  // One row of plane_count() scores per input row.
  std::vector<double> scores;
  // For a scorecard or a network, one for each score. With two classes, that of the positive one.
  std::vector<double> probabilities = {};
};

// A linear model's classes come from exact signs, and its scores are the same on every machine.
// Throws DataError if the width is wrong or a value is not finite; a scorecard takes NaN for a
// missing cell.
Predictions Predict(const Model& model, const Matrix& rows, const Context& context = {});

// The same, into the caller's arrays. Either may be empty.
void PredictInto(const Model& model, const Matrix& rows, std::span<int32_t> classes,
                 std::span<double> scores, const Context& context = {});

// The same for hyperplanes that the caller holds: a row of weights per bias.
void PredictInto(std::span<const double> weights, std::span<const double> biases,
                 bool zero_is_positive, const Matrix& rows, std::span<int32_t> classes,
                 std::span<double> scores, const Context& context = {});

// The model file (docs/model-file.md). It round-trips exactly.
std::string ModelToJson(const Model& model);
Model ModelFromJson(std::string_view json);

// Either replaces `path` with the whole model or leaves it as it was.
void SaveModel(const Model& model, const std::filesystem::path& path);
Model LoadModel(const std::filesystem::path& path);

}  // namespace novikoff
