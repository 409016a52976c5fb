#include "report/html/scene.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "matrix/row_scaler.h"
#include "report/json/json_report.h"
#include "report/text/text_layout.h"

namespace novikoff {
namespace {

constexpr size_t kGridSize = 41;
constexpr size_t kMostRegionFeatures = 2000;
constexpr size_t kMostListedWeights = 12;
constexpr size_t kMostDrawnClasses = 30;
constexpr size_t kMostHiddenLines = 16;

// Five rows to a character, counted from '@'.
std::string PackFlags(size_t rows, const std::function<bool(size_t)>& flag) {
  std::string packed(DivideUp(rows, 5), '@');
  for (size_t i = 0; i < rows; ++i) {
    if (flag(i)) packed[i / 5] = static_cast<char>(packed[i / 5] + (1 << (i % 5)));
  }
  return packed;
}

// The best class, and its lead over the next.
std::pair<int32_t, double> Winner(const Predictions& predictions, size_t row, size_t planes) {
  const int32_t winner = predictions.classes[row];
  if (planes == 1) return {winner, std::abs(predictions.scores[row])};
  const double* scores = &predictions.scores[row * planes];
  double second = -HUGE_VAL;
  for (size_t p = 0; p < planes; ++p)
    second = p == static_cast<size_t>(winner) ? second : std::max(second, scores[p]);
  return {winner, scores[winner] - second};
}

}  // namespace

double Rounded(double value) { return ParsePlainNumber(Number(value, 5)).value_or(value); }

Scene::Scene(const RowSample& sample, const Schema& schema, const LinearModel* plane,
             bool with_origin, const Context& context)
    : sample_(sample), context_(context), projection_(Project(sample, schema, plane)) {
  for (size_t i = 0; i < sample.rows().size(); ++i) {
    const Spot spot = Place(sample.features(), i, sample.rows()[i]);
    for (size_t axis = 0; axis < 2; ++axis) coordinates_[axis].push_back(spot[axis]);
  }
  for (size_t axis = 0; axis < 2; ++axis) {
    auto [least, most] = std::ranges::minmax(coordinates_[axis]);
    const bool is_near_origin = std::max(least, -most) <= most - least;
    if ((with_origin && is_near_origin) ||
        (axis == 0 && projection_.kind == Projection::Kind::kDistance)) {
      least = std::min(least, 0.0);
      most = std::max(most, 0.0);
    }
    const double border = most > least ? (most - least) * (sample.rows().size() < 20 ? 0.25 : 0.06)
                                       : std::max(1.0, std::abs(most) / 10);
    ranges_[axis] = {least - border, most + border};
  }
  // Axes of like range share one scale, so that the normal is seen to be at right angles.
  const Spot spans = {ranges_[0][1] - ranges_[0][0], ranges_[1][1] - ranges_[1][0]};
  const double side = std::max(spans[0], spans[1]);
  for (size_t axis = 0; axis < 2 && projection_.kind == Projection::Kind::kExact &&
                        side < 2.5 * std::min(spans[0], spans[1]);
       ++axis) {
    ranges_[axis] = {ranges_[axis][0] - (side - spans[axis]) / 2,
                     ranges_[axis][1] + (side - spans[axis]) / 2};
  }
}

void Scene::WriteView(JsonWriter& json) const {
  static constexpr std::string_view kKinds[] = {"exact", "line", "distance", "spread"};
  json.Key("view").Object([&] {
    json.Field("kind", kKinds[static_cast<size_t>(projection_.kind)]);
    json.Field("features", projection_.origin.size());
    json.Field("all_rows", sample_.offered());
    json.Key("axes").Objects(std::array<size_t, 2>{0, 1}, [&](size_t axis) {
      json.Field("name", projection_.axes[axis].name);
      json.Field("range", ranges_[axis]);
      std::vector<double> values = coordinates_[axis];
      if (projection_.kind != Projection::Kind::kExact &&
          projection_.kind != Projection::Kind::kLine) {
        for (double& value : values) value = Rounded(value);
      }
      json.Field("values", values);
    });
    json.Field("labels", sample_.labels());
    std::vector<uint64_t> rows = sample_.rows();
    for (uint64_t& row : rows) ++row;
    json.Field("rows", rows);
  });
}

void Scene::WriteLines(JsonWriter& json, const LinearModel& planes) const {
  const size_t columns = projection_.origin.size();
  if (planes.weights.size() <= kMostListedWeights) WritePlanes(json, planes);
  if (planes.biases.size() > kMostDrawnClasses) return;
  json.Key("lines").Array([&] {
    for (size_t p = 0; p < planes.biases.size(); ++p) {
      json.Value(projection_.Restrict(std::span(planes.weights).subspan(p * columns, columns),
                                      planes.biases[p]));
    }
  });
}

void Scene::WriteRegions(JsonWriter& json, const Model& model) const {
  if (model.feature_count > kMostRegionFeatures || model.class_count > kMostDrawnClasses) return;
  MatrixBuffer points(model.feature_count, false);
  const auto along = [&](size_t axis, size_t step) {
    return std::lerp(ranges_[axis][0], ranges_[axis][1],
                     static_cast<double>(step) / (kGridSize - 1));
  };
  for (size_t node = 0; node < kGridSize * kGridSize; ++node)
    projection_.AppendPoint({along(0, node % kGridSize), along(1, node / kGridSize)}, points);
  const Predictions predictions = Predict(model, points.view(), context_);
  double largest = 0;
  for (size_t node = 0; node < points.rows; ++node)
    largest = std::max(largest, Winner(predictions, node, model.plane_count()).second);
  // Per node, a character for the class and one for the cube root of its lead, both counted from
  // '@'.
  std::string nodes;
  for (size_t node = 0; node < points.rows; ++node) {
    const auto [winner, lead] = Winner(predictions, node, model.plane_count());
    nodes += static_cast<char>('@' + winner);
    nodes +=
        static_cast<char>('@' + (largest > 0 ? std::lround(62 * std::cbrt(lead / largest)) : 0));
  }
  json.Key("regions").Object([&] {
    json.Field("size", kGridSize);
    json.Field("nodes", nodes);
    json.Field("largest", largest);
  });
}

void Scene::WriteModel(JsonWriter& json, const Model& model) const {
  VisitPredictor(
      model, [&](const LinearModel& linear) { WriteLines(json, linear); },
      [&](const KernelModel&) { WriteRegions(json, model); },
      [&](const ScorecardModel&) { WriteRegions(json, model); },
      [&](const NetworkModel& network) {
        WriteRegions(json, model);
        WriteHiddenLines(json, network);
      });
  if (model.algorithm == NameOf(Algorithm::kSvm) && model.class_count == 2)
    json.Field("has_margin", true);
  const Predictions predictions = Predict(model, sample_.features(), context_);
  Evaluation evaluation(model.class_count);
  evaluation.Add(predictions, sample_.labels());
  json.Field("errors", evaluation.errors);
  json.Field("loss", Rounded(evaluation.loss));
  json.Field("wrong", PackFlags(evaluation.rows, [&](size_t i) {
               return predictions.classes[i] != sample_.labels()[i];
             }));
}

void Scene::WriteSupport(JsonWriter& json, RowList rows) const {
  json.Field("support", PackFlags(sample_.rows().size(), [&](size_t i) {
               return std::ranges::binary_search(rows, sample_.rows()[i]);
             }));
}

// Where each unit of the first layer has a sum of zero.
void Scene::WriteHiddenLines(JsonWriter& json, const NetworkModel& network) const {
  const Layer& layer = network.layers[0];
  const size_t units = layer.biases.size();
  if (units > kMostHiddenLines) return;
  json.Key("hidden").Array([&] {
    for (size_t unit = 0; unit < units; ++unit) {
      std::vector<double> weights;
      for (size_t at = unit; at < layer.weights.size(); at += units)
        weights.push_back(layer.weights[at]);
      double bias = layer.biases[unit];
      Unscale(network.scaling, weights, bias);
      json.Value(projection_.Restrict(weights, bias));
    }
  });
}

}  // namespace novikoff
