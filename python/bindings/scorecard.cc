// What only a scorecard has, and the reasons of any model that adds up by column.
#include <numeric>

#include "pickling.h"

namespace novikoff::python {
namespace {

// `rows` are Encoded, or else numbers with `names` or none.
ScorecardOptions OptionsFor(nb::handle rows, const std::vector<std::string>& names,
                            const std::vector<size_t>& increasing,
                            const std::vector<size_t>& decreasing, bool bands) {
  Schema named;
  for (const std::string& name : names) named.columns.push_back({name});
  const bool is_encoded = nb::isinstance<Encoded>(rows);
  ScorecardOptions options =
      ScorecardOptionsFor(is_encoded ? nb::cast<const Encoded&>(rows).encoder.schema() : named,
                          MatrixOf(rows).columns, increasing, decreasing);
  options.bands = bands;
  return options;
}

// For each rank, the columns, the values and the contributions of the rows' reasons.
nb::list ReasonsOf(const Model& model, nb::handle given, size_t count, Hardware hardware) {
  const Reasons reasons =
      WithSourceOrRows(given, hardware, [&](const auto& input, const Context& context) {
        return FindReasons(model, input, count, context);
      });
  const auto objects = [](const std::vector<std::string>& texts) {
    std::vector<nb::object> all = {nb::none()};
    for (const std::string& text : texts) all.push_back(nb::cast(text));
    return all;
  };
  const std::vector<nb::object> names = objects(reasons.names);
  const std::vector<nb::object> words = objects(reasons.words);
  nb::list ranks;
  for (size_t rank = 0; rank < reasons.count; ++rank) {
    nb::list columns;
    nb::list values;
    std::vector<double> contributions;
    for (size_t at = rank; at < reasons.reasons.size(); at += reasons.count) {
      const Reason& reason = reasons.reasons[at];
      columns.append(*std::next(names.begin(), reason.name + 1));
      values.append(std::isnan(reason.number) ? *std::next(words.begin(), reason.word + 1)
                                              : nb::cast(reason.number));
      contributions.push_back(reason.contribution);
    }
    ranks.append(nb::make_tuple(columns, values, ToNumpy(std::move(contributions))));
  }
  return ranks;
}

// (column, value, knot, rows, importance, points) for each line.
nb::list LinesOf(const Model& model) {
  nb::list lines;
  for (const CardColumn& column : CardOf(model)) {
    for (const CardLine& line : column.lines) {
      lines.append(nb::make_tuple(column.name, line.value, line.knot,
                                  static_cast<uint64_t>(line.rows), column.importance,
                                  std::vector(line.points.begin(), line.points.end())));
    }
  }
  return lines;
}

const ScorecardModel& CardIn(const Model& model) {
  if (model.scorecard() == nullptr) throw nb::type_error("the model is not a scorecard");
  return *model.scorecard();
}

// For each column but the label, the sum of its features' values.
nb::object ByColumn(const Model& model, const std::vector<double>& values) {
  if (model.schema.columns.empty()) return ToNumpy(values);
  std::vector<double> sums;
  auto next = values.begin();
  for (const Column& column : model.schema.columns) {
    const bool is_one = column.role == Role::kNumber || column.role == Role::kCategory;
    const auto first = std::exchange(next, next + (is_one ? 1 : std::ssize(column.terms)));
    if (column.role != Role::kLabel) sums.push_back(std::accumulate(first, next, 0.0));
  }
  return ToNumpy(std::move(sums));
}

}  // namespace

void BindScorecard(nb::module_& module) {
  nb::class_<ScorecardOptions> options(module, "ScorecardOptions");
  BindPickling(options, [](ScorecardOptions& o) {
    return std::tie(o.categories, o.directions, o.names, o.bands);
  });
  module.def("scorecard_options", &OptionsFor);
  module.def("probabilities", [](const Model& model, nb::handle scores) {
    return ToNumpy(Probabilities(model, VectorOf<double>(scores)));
  });
  module.def("reasons", &ReasonsOf);
  module.def("card_lines", &LinesOf);
  module.def("threshold_of", &ThresholdOf);
  module.def("has_bands", [](const Model& model) { return CardIn(model).has_bands; });
  module.def("directions",
             [](const Model& model) { return ByColumn(model, CardIn(model).directions); });
  module.def("importances",
             [](const Model& model) { return ByColumn(model, CardIn(model).importances); });
  module.def("base_points", [](const Model& model) { return ToNumpy(CardIn(model).base_points); });
  module.def("hyperplane", [](const Model& model) {
    LinearModel linear = HyperplaneOf(model);
    const size_t width = linear.weights.size() / model.plane_count();
    return nb::make_tuple(ToNumpy(std::move(linear.weights), {model.plane_count(), width}),
                          ToNumpy(std::move(linear.biases)));
  });
}

}  // namespace novikoff::python
