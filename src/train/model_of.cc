#include "train/model_of.h"

#include <algorithm>
#include <cmath>

#include "matrix/row_scaler.h"
#include "model/model_check.h"
#include "novikoff/error.h"
#include "novikoff/names.h"
#include "train/coefficients.h"
#include "train/error_cost.h"

namespace novikoff {
namespace {

template <class Predictor>
Model Wrap(const Problem& problem, Predictor predictor) {
  Model model = {.feature_count = problem.features.columns,
                 .class_count = problem.class_count,
                 .zero_is_positive = problem.plan.zero_is_positive,
                 .predictor = std::move(predictor),
                 .schema = {},
                 .algorithm = std::string(NameOf(problem.plan.algorithm))};
  if (!IsFinite(model)) ThrowOverflow();
  return model;
}

// w is the sum of alpha_i y_i x_i.
std::vector<double> SumRows(const Problem& problem, std::span<const double> flat) {
  const size_t width = problem.features.rows + 1;
  const RowScaler scaler(problem.features, problem.scaling);
  MatrixBuffer scaled(problem.features.columns, problem.features.is_sparse());
  const RowKernels& kernels = RowKernelsFor(scaled.view());
  Coefficients primal(problem.targets.planes, problem.features.columns);
  for (size_t p = 0; p < primal.planes(); ++p) {
    for (uint32_t row = 0; row < problem.features.rows; ++row) {
      if (flat[p * width + row] == 0) continue;
      scaled.Clear();
      scaler.Append({&row, 1}, scaled);
      kernels.add(scaled.view(), 0, flat[p * width + row], primal.weights(p).data());
    }
    primal.bias(p) = flat[p * width + width - 1];
  }
  return primal.Flatten();
}

}  // namespace

void ThrowOverflow() {
  throw DataError(
      "the weights overflowed: the features or the learning rate are too large; scale the "
      "features, or lower the rate");
}

LinearModel UnscaledPlanes(const Problem& problem, std::span<const double> flat) {
  const size_t columns = problem.features.columns;
  const size_t planes = flat.size() / (columns + 1);
  LinearModel model = {std::vector<double>(planes * columns), std::vector<double>(planes)};
  for (size_t p = 0; p < planes; ++p) {
    const std::span<double> weights = std::span(model.weights).subspan(p * columns, columns);
    for (size_t j = 0; j < columns; ++j) weights[j] = flat[p * (columns + 1) + j];
    model.biases[p] = flat[p * (columns + 1) + columns];
    Unscale(problem.scaling, weights, model.biases[p]);
  }
  return model;
}

Model ModelOfPlanes(const Problem& problem, LinearModel planes) {
  return Wrap(problem, std::move(planes));
}

Model ModelOfCoefficients(const Problem& problem, std::span<const double> flat) {
  if (!problem.is_dual()) return ModelOfPlanes(problem, UnscaledPlanes(problem, flat));
  if (problem.plan.kernel.type == KernelType::kLinear) {
    return ModelOfPlanes(problem, UnscaledPlanes(problem, SumRows(problem, flat)));
  }
  const size_t width = problem.features.rows + 1;
  KernelModel expansion;
  for (uint32_t row = 0; row < problem.features.rows; ++row) {
    for (uint32_t p = 0; p < problem.targets.planes; ++p) {
      if (flat[p * width + row] != 0) expansion.terms.push_back({row, p, flat[p * width + row]});
    }
  }
  for (size_t p = 0; p < problem.targets.planes; ++p)
    expansion.biases.push_back(flat[p * width + width - 1]);
  return ModelOfTerms(problem, std::move(expansion));
}

Model ModelOfTerms(const Problem& problem, KernelModel expansion) {
  std::vector<uint32_t> support_of(problem.features.rows, 0);
  for (const Term& term : expansion.terms) support_of[term.support] = 1;
  for (uint32_t row = 0; row < problem.features.rows; ++row) {
    if (support_of[row] == 0) continue;
    support_of[row] = static_cast<uint32_t>(expansion.support_rows.size());
    expansion.support_rows.push_back(row);
  }
  for (Term& term : expansion.terms) {
    term.support = support_of[term.support];
  }

  expansion.kernel = problem.plan.kernel;
  expansion.scaling = problem.scaling;
  if (expansion.kernel.type != KernelType::kPrecomputed) {
    MatrixBuffer support(problem.features.columns, problem.features.is_sparse());
    AppendRows(problem.features, expansion.support_rows, support);
    expansion.support = std::move(support).Share();
  }
  return Wrap(problem, std::move(expansion));
}

Model ModelOfNetwork(const Problem& problem, NetworkModel network) {
  return Wrap(problem, std::move(network));
}

Model TimesUnit(const Problem& problem, Model model) {
  if (problem.plan.unit == 1) return model;
  const double unit = problem.plan.unit;
  VisitPredictor(
      model,
      [&](LinearModel& linear) {
        for (double& weight : linear.weights) weight *= unit;
        for (double& bias : linear.biases) bias *= unit;
      },
      [&](KernelModel& expansion) {
        for (Term& term : expansion.terms) term.coefficient *= unit;
        for (double& bias : expansion.biases) bias *= unit;
      },
      // These have no learning rate to apply at the end.
      [](ScorecardModel&) {}, [](NetworkModel&) {});
  if (!IsFinite(model)) ThrowOverflow();
  return model;
}

Model TimesUnitKeepingTies(const Problem& problem, const Model& model) {
  Model scaled = TimesUnit(problem, model);
  int exponent = 0;
  if (std::frexp(problem.plan.unit, &exponent) == 0.5 || model.linear() == nullptr ||
      model.class_count > 2 || !problem.plan.bias)
    return scaled;
  const ErrorCost costs(problem);
  const uint64_t cost = costs.OfModel(*model.linear(), problem.rows);
  auto& plane = std::get<LinearModel>(scaled.predictor);
  if (costs.OfModel(plane, problem.rows, cost) <= cost) return scaled;
  double largest = 0;
  for (const uint32_t row : problem.rows) {
    double magnitude = std::abs(plane.biases[0]);
    ForEachValue(problem.features, row,
                 [&](size_t j, double value) { magnitude += std::abs(plane.weights[j] * value); });
    largest = std::max(largest, magnitude);
  }
  if (std::isfinite(largest))
    plane.biases[0] += PlusOrMinus(model.zero_is_positive) * 0x1p-51 * largest;
  return scaled;
}

std::vector<double> MeanCoefficients(std::vector<double> flat, std::span<const double> lag,
                                     uint64_t visits) {
  for (size_t i = 0; i < lag.size() && visits > 0; ++i)
    flat[i] -= lag[i] / static_cast<double>(visits);
  return flat;
}

std::vector<double> AlphaOf(const Problem& problem, std::span<const double> flat) {
  std::vector<double> alpha;
  const size_t rows = problem.features.rows;
  for (size_t p = 0; p < problem.targets.planes; ++p) {
    for (const double value : flat.subspan(p * (rows + 1), rows)) {
      alpha.push_back(problem.plan.unit * (problem.targets.joint() ? value : std::abs(value)));
    }
  }
  return alpha;
}

}  // namespace novikoff
