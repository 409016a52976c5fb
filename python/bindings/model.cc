// Models and the model file.
#include <nanobind/stl/filesystem.h>

#include <algorithm>

#include "convert.h"

namespace novikoff::python {
namespace {

bool ErrsOn(const Model& model, const nb::tuple& given, Hardware hardware) {
  const Dataset data = DatasetOf(given);
  return Released(hardware,
                  [&](const Context& context) { return HasErrors(model, data, context); });
}

// (names, a row of contributions per row).
nb::tuple ExplainRows(const Model& model, nb::handle given, Hardware hardware) {
  ContributionTable table = WithSourceOrRows(
      given, hardware,
      [&](const auto& input, const Context& context) { return ExplainAll(model, input, context); });
  return nb::make_tuple(table.names, ToNumpy(std::move(table.contributions),
                                             {table.baselines.size(), table.names.size()}));
}

nb::object Expansion(const Model& model) {
  const auto* expansion = std::get_if<KernelModel>(&model.predictor);
  if (expansion == nullptr) return nb::none();
  const Model mean = MeanOfVotes(model);
  const auto* summed = std::get_if<KernelModel>(&mean.predictor);
  nb::dict parts;
  parts["kernel"] = std::string(NameOf(expansion->kernel.type));
  parts["gamma"] = expansion->kernel.gamma;
  parts["degree"] = expansion->kernel.degree;
  parts["coef0"] = expansion->kernel.coef0;
  parts["centers"] = ToNumpy(expansion->scaling.centers);
  parts["factors"] = ToNumpy(expansion->scaling.factors);
  parts["rows"] = ToNumpy(expansion->support_rows);
  parts["support"] = ToPython(expansion->support.view);
  if (summed == nullptr) return parts;
  const size_t count = summed->support_rows.size();
  std::vector<double> coefficients(model.plane_count() * count);
  for (const Term& term : summed->terms)
    coefficients[term.plane * count + term.support] += term.coefficient;
  parts["coefficients"] = ToNumpy(std::move(coefficients), {model.plane_count(), count});
  parts["biases"] = ToNumpy(summed->biases);
  return parts;
}

nb::object Network(const Model& model) {
  const NetworkModel* network = model.network();
  if (network == nullptr) return nb::none();
  nb::list layers;
  for (const Layer& layer : network->layers) {
    const size_t units = layer.biases.size();
    layers.append(nb::make_tuple(ToNumpy(layer.weights, {layer.weights.size() / units, units}),
                                 ToNumpy(layer.biases)));
  }
  nb::dict parts;
  parts["layers"] = layers;
  parts["activation"] = std::string(NameOf(network->activation));
  parts["centers"] = ToNumpy(network->scaling.centers);
  parts["factors"] = ToNumpy(network->scaling.factors);
  return parts;
}

nb::object Planes(const Model& model) {
  const LinearModel* linear = model.linear();
  if (linear == nullptr) return nb::none();
  return nb::make_tuple(ToNumpy(linear->weights, {model.plane_count(), model.feature_count}),
                        ToNumpy(linear->biases));
}

// A copy with what Python keeps outside the model. Without `classes`, it keeps its own.
Model Described(Model model, std::vector<std::string> classes, std::string label_type,
                const std::vector<std::string>& names, const std::string& label,
                nb::handle planes) {
  if (!classes.empty()) {
    model.class_count = classes.size();
    model.schema.classes = std::move(classes);
    model.schema.label_type = std::move(label_type);
  }
  if (!planes.is_none()) {
    model.predictor = LinearModel{VectorOf<double>(planes[0]), VectorOf<double>(planes[1])};
    model.feature_count = model.linear()->weights.size() / model.plane_count();
  }
  std::vector<Column>& columns = model.schema.columns;
  const auto is_label = [&](const Column& column) {
    return column.role == Role::kLabel || column.name == label;
  };
  if (model.schema.source == Source::kTable && !label.empty() &&
      std::ranges::none_of(columns, is_label))
    columns.push_back({label, Role::kLabel});
  if (model.schema.source != Source::kArray) return model;
  columns.clear();
  model.schema.has_header = !names.empty();
  for (const std::string& name : names) columns.push_back({name});
  return model;
}

nb::list Columns(const Model& model) {
  nb::list columns;
  for (const Column& column : model.schema.columns)
    columns.append(nb::make_tuple(column.name, std::string(NameOf(column.role))));
  return columns;
}

}  // namespace

void BindModel(nb::module_& module) {
  module.def("label_key", &LabelKey);
  nb::class_<Model>(module, "Model", nb::is_weak_referenceable())
      .def("__init__", [](Model* model) { new (model) Model{.zero_is_positive = false}; })
      .def_ro("feature_count", &Model::feature_count)
      .def_ro("class_count", &Model::class_count)
      .def_ro("zero_is_positive", &Model::zero_is_positive)
      .def_ro("algorithm", &Model::algorithm)
      .def_prop_ro("source",
                   [](const Model& model) { return std::string(NameOf(model.schema.source)); })
      .def_prop_ro("is_scorecard", [](const Model& model) { return model.scorecard() != nullptr; })
      .def_prop_ro("has_header", [](const Model& model) { return model.schema.has_header; })
      .def_prop_ro("classes", [](const Model& model) { return model.schema.classes; })
      .def_prop_ro("label_type", [](const Model& model) { return model.schema.label_type; })
      .def_prop_ro(
          "indices", [](const Model& model) { return ToNumpy(model.schema.indices); },
          nb::rv_policy::move)
      .def_prop_ro("columns", &Columns)
      .def_prop_ro(
          "means", [](const Model& model) { return ToNumpy(model.schema.means); },
          nb::rv_policy::move)
      .def("feature_names", [](const Model& model) { return WeightNames(model); })
      .def("find_classes",
           [](const Model& model, const std::vector<std::string>& labels) {
             return ToNumpy(FindClasses(model.schema, labels));
           })
      .def("planes", &Planes)
      .def("expansion", &Expansion)
      .def("network", &Network)
      .def("described", &Described, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("with_schema_of",
           [](Model model, const Model& other) {
             model.schema = other.schema;
             return model;
           })
      .def("has_errors", &ErrsOn)
      .def("explain", &ExplainRows)
      .def("save", &SaveModel)
      .def("__getstate__", &ModelToJson)
      .def("__setstate__",
           [](Model& model, const std::string& json) { new (&model) Model(ModelFromJson(json)); });
}

}  // namespace novikoff::python
