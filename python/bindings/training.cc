// Training and separability, on features.

#include "pickling.h"

namespace novikoff::python {
namespace {

// With a state, it carries on from there. A model of encoded rows gets their encoder.
nb::tuple Run(const nb::tuple& given, const nb::dict& given_options, TrainState* state,
              Hardware hardware) {
  const Dataset data = DatasetOf(given);
  TrainOptions options = OptionsOf(given_options);
  const Encoder* encoder =
      nb::isinstance<Encoded>(given[0]) ? &nb::cast<const Encoded&>(given[0]).encoder : nullptr;
  if (encoder != nullptr) options.measure_means = encoder->schema().means.empty();
  TrainResult result = WithNotes(hardware, [&](const Context& context) {
    return state == nullptr ? Train(data, options, context)
                            : Resume(data, options, *state, context);
  });
  if (encoder != nullptr) encoder->GiveTo(result.model);
  return ResultOf(std::move(result));
}

nb::dict FieldsOf(Separability result) {
  nb::list rows;
  for (const WeightedRow& row : result.rows) rows.append(nb::make_tuple(row.row, row.weight));
  nb::dict fields;
  fields["positive"] = result.positive;
  fields["separable"] = result.separable;
  fields["exact"] = result.exact;
  fields["radius"] = result.radius;
  fields["margin_limit"] = result.margin_limit;
  fields["rows"] = rows;
  if (result.separable != true) return fields;
  fields["margin_is_maximal"] = result.margin_is_maximal();
  fields["bias"] = result.bias;
  fields["margin"] = result.margin;
  fields["novikoff_bound"] = result.novikoff_bound;
  fields["weights"] = ToNumpy(std::move(result.weights));
  return fields;
}

// For one class, or for each.
nb::list Decide(const nb::tuple& given, std::optional<int32_t> positive,
                std::optional<double> given_budget, bool bias, Hardware hardware) {
  const Dataset data = DatasetOf(given);
  const double budget = given_budget.value_or(SeparabilityOptions().budget);
  nb::list results;
  for (Separability& result : Released(hardware, [&](const Context& context) {
         return positive ? std::vector{CheckSeparability(data, {*positive, budget, bias}, context)}
                         : CheckEachClass(data, {1, budget, bias}, context);
       })) {
    results.append(FieldsOf(std::move(result)));
  }
  return results;
}

}  // namespace

void BindTraining(nb::module_& module) {
  nb::class_<TrainState> state(module, "State");
  state.def(nb::init())
      .def_ro("visits", &TrainState::visits)
      .def("copy", [](const TrainState& self) { return self; })
      .def("coefficients", [](const TrainState& self) { return ToNumpy(self.coefficients); });
  BindPickling(state, [](TrainState& s) {
    return std::tie(s.coefficients, s.lag, s.l1_due, s.l1_applied, s.scaling.centers,
                    s.scaling.factors, s.means, s.margin, s.unit, s.visits, s.epochs);
  });
  module.def("train", &Run, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("separability", &Decide, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("balance",
             [](nb::handle rows) { return ToNumpy(BalanceTotals(VectorOf<double>(rows))); });
}

}  // namespace novikoff::python
