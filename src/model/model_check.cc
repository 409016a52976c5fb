#include "model/model_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "matrix/checks.h"
#include "model/scorecard/card_file.h"
#include "simd/weight_kernels.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

void Require(bool holds, const char* what) {
  if (!holds) throw DataError(fmt::format("the model is inconsistent: {}", what));
}

bool AllFinite(const std::vector<double>& values) {
  return !std::isnan(GetWeightKernels().largest_magnitude(values.data(), values.size()));
}

void CheckScaling(const Model& model, const Scaling& scaling) {
  Require(scaling.centers.size() == scaling.factors.size() &&
              (scaling.empty() || scaling.factors.size() == model.feature_count),
          "the scaling does not match the features");
}

void CheckNetwork(const Model& model, const NetworkModel& network) {
  CheckScaling(model, network.scaling);
  size_t inputs = model.feature_count;
  for (const Layer& layer : network.layers) {
    Require(!layer.biases.empty() && layer.weights.size() == inputs * layer.biases.size(),
            "a layer needs one weight per input and unit");
    inputs = layer.biases.size();
  }
  Require(network.layers.size() > 1 && inputs == model.plane_count(),
          "it needs a hidden layer, and then one of a unit per plane");
}

void CheckExpansion(const Model& model, const KernelModel& expansion, Job& job) {
  const size_t count = expansion.support_rows.size();
  Require(expansion.biases.size() == model.plane_count(), "it needs one bias per plane");
  Require(expansion.kernel.degree >= 1 && expansion.kernel.degree <= kMaxDegree &&
              expansion.kernel.gamma > 0,
          "the kernel's degree or gamma is out of range");
  CheckScaling(model, expansion.scaling);
  if (expansion.kernel.type == KernelType::kPrecomputed) {
    for (const uint32_t row : expansion.support_rows) {
      Require(row < model.feature_count, "a support row lies outside the Gram matrix");
    }
  } else {
    const Matrix& support = expansion.support.view;
    Require(support.rows == count && support.columns == model.feature_count && IsRowMajor(support),
            "the support rows have the wrong shape");
    CheckMatrix(support, job);
  }
  const std::vector<double>& votes = expansion.votes;
  Require(votes.empty() || (votes.size() == expansion.terms.size() &&
                            *std::min_element(votes.begin(), votes.end()) >= 0 &&
                            std::accumulate(votes.begin(), votes.end(), 0.0) > 0),
          "it needs one count of votes per term");
  uint32_t previous = 0;
  for (const Term& term : expansion.terms) {
    Require(term.support < count && term.plane < model.plane_count(), "a term is out of range");
    Require(!votes.empty() || term.support >= previous,
            "the terms must be in order of support row");
    previous = term.support;
  }
}

}  // namespace

void CheckModel(const Model& model, Job& job) {
  Require(model.class_count >= 2 && model.class_count <= kMaxClasses,
          "the class count is out of range");
  Require(model.feature_count >= 1 && model.feature_count <= kMaxFeatures,
          "the feature count is out of range");
  VisitPredictor(
      model,
      [&](const LinearModel& linear) {
        Require(linear.biases.size() == model.plane_count(), "it needs one bias per plane");
        Require(linear.weights.size() == model.plane_count() * model.feature_count,
                "it needs one weight per feature and plane");
      },
      [&](const KernelModel& expansion) { CheckExpansion(model, expansion, job); },
      [&](const ScorecardModel& card) {
        const char* fault = FaultOfCard(model, card);
        Require(fault == nullptr, fault);
      },
      [&](const NetworkModel& network) { CheckNetwork(model, network); });
}

void CheckSchema(const Schema& schema, size_t feature_count, size_t class_count) {
  Require(schema.classes.empty() || schema.classes.size() == class_count,
          "it needs one name per class");
  Require((schema.rest.empty() && schema.positives.empty()) || class_count == 2,
          "only two classes can have a rest");
  Require(schema.means.size() == feature_count ||
              (schema.means.empty() && (schema.source != Source::kTable || schema.keeps_cells)),
          "it needs one mean per feature");
  for (const Column& column : schema.columns) {
    Require(column.role == Role::kCategory || column.categories.empty(),
            "only a category column has categories");
    Require(column.terms.size() == column.term_rows.size() &&
                (column.role == Role::kText || column.terms.empty()) &&
                std::ranges::all_of(column.term_rows,
                                    [&](uint64_t rows) { return rows <= column.text_rows; }),
            "a column of text needs a count of rows for each term");
  }
  if (schema.source == Source::kLibsvm) {
    Require(schema.columns.empty() && schema.indices.size() == feature_count && feature_count > 0 &&
                schema.indices.front() >= 0 && schema.indices.back() <= INT32_MAX &&
                std::adjacent_find(schema.indices.begin(), schema.indices.end(),
                                   std::greater_equal()) == schema.indices.end(),
            "it needs one index per feature, in ascending order and at most 2147483647");
  } else {
    Require(schema.indices.empty(), "only LIBSVM features have indices");
    Require(schema.columns.empty() ? schema.source == Source::kArray
                                   : FeatureMap(schema).feature_count() == feature_count,
            "the columns do not add up to the features");
  }
}

bool IsFinite(const Model& model) {
  return VisitPredictor(
      model,
      [](const LinearModel& linear) {
        return AllFinite(linear.weights) && AllFinite(linear.biases);
      },
      [](const KernelModel& expansion) {
        return AllFinite(expansion.biases) &&
               std::ranges::all_of(expansion.terms, [](const Term& term) {
                 return std::isfinite(term.coefficient);
               });
      },
      [](const ScorecardModel& card) {
        return AllFinite(card.points) && AllFinite(card.rows) && AllFinite(card.typical) &&
               AllFinite(card.importances) && AllFinite(card.base_points) &&
               AllFinite(card.cut_offs);
      },
      [](const NetworkModel& network) {
        const auto is_finite = [](float value) { return std::isfinite(value); };
        return std::ranges::all_of(network.layers, [&](const Layer& layer) {
          return std::ranges::all_of(layer.weights, is_finite) &&
                 std::ranges::all_of(layer.biases, is_finite);
        });
      });
}

}  // namespace novikoff
