// The model file. docs/model-file.md describes it.
#include "base/rows.h"
#include "matrix/matrix_buffer.h"
#include "model/model_check.h"
#include "model/scorecard/card_file.h"
#include "model/stored_file.h"
#include "novikoff/model.h"

namespace novikoff {
namespace {

void WriteSupport(JsonWriter& json, const Matrix& support) {
  json.Field("sparse", support.is_sparse());
  std::vector<size_t> indices;
  std::vector<double> values;
  json.Key("support").Array([&] {
    for (size_t row = 0; row < support.rows; ++row) {
      indices.clear();
      values.clear();
      ForEachValue(support, row, [&](size_t column, double value) {
        indices.push_back(column);
        values.push_back(value);
      });
      json.Object([&] {
        if (support.is_sparse()) json.Field("indices", indices);
        json.Field("values", values);
      });
    }
  });
}

OwnedMatrix ReadSupport(const JsonValue& root, size_t columns) {
  MatrixBuffer support(columns, root["sparse"].Flag());
  for (const JsonValue& row : root["support"].Items()) {
    const std::vector<double> values = row["values"].Numbers();
    const std::vector<int32_t> indices =
        support.sparse ? row["indices"].Counts<int32_t>() : std::vector<int32_t>();
    if (values.size() != (support.sparse ? indices.size() : columns))
      row["values"].Fail("one per feature or index");
    support.values.append(values);
    support.indices.append(indices);
    if (support.sparse) {
      support.EndRow();
    } else {
      ++support.rows;
    }
  }
  return std::move(support).Share();
}

void WriteExpansion(JsonWriter& json, const KernelModel& expansion) {
  json.Field("kernel", expansion.kernel.type);
  json.Field("gamma", expansion.kernel.gamma);
  json.Field("degree", expansion.kernel.degree);
  json.Field("coef0", expansion.kernel.coef0);
  json.Field("centers", expansion.scaling.centers);
  json.Field("factors", expansion.scaling.factors);
  json.Field("biases", expansion.biases);
  json.Field("support_rows", expansion.support_rows);
  WriteSupport(json, expansion.support.view);
  std::vector<uint32_t> supports;
  std::vector<uint32_t> planes;
  std::vector<double> coefficients;
  for (const Term& term : expansion.terms) {
    supports.push_back(term.support);
    planes.push_back(term.plane);
    coefficients.push_back(term.coefficient);
  }
  json.Field("term_supports", supports);
  json.Field("term_planes", planes);
  json.Field("term_coefficients", coefficients);
  json.Field("votes", expansion.votes);
  json.Field("bias_rate", expansion.bias_rate);
}

Predictor ReadExpansion(const JsonValue& root, size_t columns) {
  KernelModel expansion;
  expansion.kernel = {root["kernel"].Name<KernelType>(), root["gamma"].Number(),
                      static_cast<int>(root["degree"].Count(kMaxDegree)), root["coef0"].Number()};
  expansion.scaling = {root["centers"].Numbers(), root["factors"].Numbers()};
  expansion.biases = root["biases"].Numbers();
  expansion.support_rows = root["support_rows"].Counts<uint32_t>();
  expansion.support = ReadSupport(root, columns);
  const auto supports = root["term_supports"].Counts<uint32_t>();
  const auto planes = root["term_planes"].Counts<uint32_t>();
  const std::vector<double> coefficients = root["term_coefficients"].Numbers();
  if (supports.size() != planes.size() || planes.size() != coefficients.size()) {
    root["term_coefficients"].Fail("as long as the other lists of terms");
  }
  for (size_t t = 0; t < supports.size(); ++t)
    expansion.terms.push_back({supports[t], planes[t], coefficients[t]});
  expansion.votes = root["votes"].Numbers();
  expansion.bias_rate = root["bias_rate"].Number();
  return expansion;
}

Predictor ReadPlanes(const JsonValue& root, size_t columns) {
  LinearModel linear;
  for (const JsonValue& plane : root["weights"].Items()) {
    const std::vector<double> weights = plane.Numbers();
    if (weights.size() != columns) plane.Fail("one per feature in each plane");
    linear.weights.append_range(weights);
  }
  linear.biases = root["biases"].Numbers();
  return linear;
}

void WriteNetwork(JsonWriter& json, const NetworkModel& network) {
  json.Field("activation", network.activation);
  json.Field("centers", network.scaling.centers);
  json.Field("factors", network.scaling.factors);
  json.Key("layers").Objects(network.layers, [&](const Layer& layer) {
    json.Field("weights", layer.weights);
    json.Field("biases", layer.biases);
  });
}

Predictor ReadNetwork(const JsonValue& root, size_t /*columns*/) {
  NetworkModel network = {{root["centers"].Numbers(), root["factors"].Numbers()},
                          root["activation"].Name<Activation>(),
                          {}};
  const auto floats = [](const JsonValue& list) {
    const std::vector<double> numbers = list.Numbers();
    return std::vector<float>(numbers.begin(), numbers.end());
  };
  for (const JsonValue& layer : root["layers"].Items())
    network.layers.push_back({floats(layer["weights"]), floats(layer["biases"])});
  return network;
}

struct PredictorType {
  std::string_view name;
  Predictor (*read)(const JsonValue& root, size_t columns);
};

// In the order of Predictor.
constexpr auto kTypes = std::to_array<PredictorType>({{"linear", ReadPlanes},
                                                      {"kernel", ReadExpansion},
                                                      {"scorecard", ReadCard},
                                                      {"network", ReadNetwork}});
static_assert(kTypes.size() == std::variant_size_v<Predictor>);

void CheckWhole(const Model& model) {
  const Context context;
  Job job(context);
  CheckModel(model, job);
  CheckSchema(model.schema, model.feature_count, model.class_count);
  if (!IsFinite(model)) throw DataError("the model holds NaN or infinity");
}

}  // namespace

std::string ModelToJson(const Model& model) {
  CheckWhole(model);
  JsonWriter json(2);
  json.Object([&] {
    WriteHeading(json, "model", model.schema, model.network() != nullptr);
    json.Field("type", kTypes[model.predictor.index()].name);
    json.Field("algorithm", model.algorithm);
    json.Field("feature_count", model.feature_count);
    json.Field("class_count", model.class_count);
    json.Field("zero_is_positive", model.zero_is_positive);
    WriteSchema(json, model.schema);
    VisitPredictor(
        model,
        [&](const LinearModel& linear) {
          json.Rows("weights", linear.weights, model.plane_count());
          json.Field("biases", linear.biases);
        },
        [&](const KernelModel& expansion) { WriteExpansion(json, expansion); },
        [&](const ScorecardModel& card) { WriteCard(json, card); },
        [&](const NetworkModel& network) { WriteNetwork(json, network); });
  });
  return json.Take();
}

Model ModelFromJson(std::string_view json) { return ReadModel(ParseStored(json, "model")); }

Model ReadModel(const JsonValue& root) {
  if (root["type"].Text() == "tagger") throw DataError("it is a model of sequences, not of tables");
  Model model;
  model.algorithm = root["algorithm"].Text();
  model.feature_count = root["feature_count"].Count(kMaxFeatures);
  model.class_count = root["class_count"].Count(kMaxClasses);
  model.zero_is_positive = root["zero_is_positive"].Flag();
  model.schema = ReadSchema(root);
  const auto* type = std::ranges::find(kTypes, root["type"].Text(), &PredictorType::name);
  if (type == kTypes.end()) root["type"].Fail("a kind of model that this version knows");
  model.predictor = type->read(root, model.feature_count);
  model.schema.keeps_cells = model.scorecard() != nullptr;
  CheckWhole(model);
  return model;
}

void SaveModel(const Model& model, const std::filesystem::path& path) {
  WriteFileAtomically(path, ModelToJson(model));
}

Model LoadModel(const std::filesystem::path& path) {
  return LoadStored(path, "model", ModelFromJson);
}

}  // namespace novikoff
