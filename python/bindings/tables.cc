// Training and scoring on raw tables, and the reports.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "convert.h"

namespace novikoff::python {
namespace {

void SetByName(Settings& settings, const std::string& name, const std::string& text) {
  const std::optional<Option> option = FromName<Option>(name);
  if (!option) throw nb::type_error(("there is no option '" + name + "'").c_str());
  SetOption(settings, *option, text);
}

// `rows` are those that count, or None for all.
Encoded EncodeNew(const HeldSource& held, nb::handle rows, bool keeps_cells,
                  const std::vector<std::string>& text, Hardware hardware) {
  TableOptions options = {.has_label = false};
  options.text = text;
  const std::vector<uint32_t> counting =
      rows.is_none() ? std::vector<uint32_t>() : VectorOf<uint32_t>(rows);
  return WithNotes(hardware, [&](const Context& context) {
    Table table = ReadTable(held.source, options, context);
    Encoder encoder = (keeps_cells ? Encoder::FitCells : Encoder::Fit)(table, counting, context);
    EncodedRows encoded = encoder.Encode(std::move(table), context);
    return Encoded{std::move(encoder), std::move(encoded)};
  });
}

Encoded EncodeFor(const Model& model, const HeldSource& held, Hardware hardware) {
  return WithNotes(hardware, [&](const Context& context) {
    const Encoder encoder(model);
    return Encoded{encoder, encoder.Encode(held.source, false, context)};
  });
}

TrainingRun TrainTable(const HeldSource& held, const Settings& settings, const HeldSource* test,
                       bool keeps_updates, Hardware hardware) {
  RunOptions options = settings.run;
  options.keep = keeps_updates ? Keep::kUpdates : Keep::kSample;
  if (test != nullptr) options.test = test->source;
  Validate(options, settings.table.on_disk);
  CheckDevice(hardware.device);
  return WithNotes(hardware, [&](const Context& context) {
    return Train(ReadTable(held.source, settings.table, context), options, context);
  });
}

std::string PageOfTable(const Model& model, const HeldSource& held, Hardware hardware) {
  return WithNotes(hardware, [&](const Context& context) {
    return EvalHtml(Evaluate(model, held.source, {.keep_sample = true}, context), model, context);
  });
}

std::string PageOfRows(const Model& model, const nb::tuple& given, Hardware hardware) {
  const Dataset data = DatasetOf(given);
  return WithNotes(hardware, [&](const Context& context) {
    return EvalHtml(EvaluateRows(model, data, "the rows", context), model, context);
  });
}

void BindRun(nb::module_& module) {
  nb::class_<TrainingRun>(module, "Run")
      .def("result", [](const TrainingRun& run) { return ResultOf(run.result); })
      .def("json", static_cast<std::string (*)(const TrainingRun&)>(&TrainingJson))
      .def("next_step", [](const TrainingRun& run) { return NextStep(run, AsKeyword); })
      .def("page",
           [](const TrainingRun& run, Hardware hardware) {
             return Released(hardware, [&](const Context& context) {
               return TrainingHtml(run, AsKeyword, context);
             });
           })
      .def("save_certificate",
           [](const TrainingRun& run, const std::filesystem::path& path) {
             SaveCertificate(run.certificate.value(), path);
           })
      .def("forget_updates", [](TrainingRun& run) { run.history.reset(); });
}

}  // namespace

void BindTables(nb::module_& module) {
  nb::class_<Settings>(module, "Settings")
      .def(nb::init())
      .def("copy", [](const Settings& self) { return self; })
      .def("set", &SetByName)
      .def("keep_proof", [](Settings& self) { self.run.train.keep_proof = true; })
      .def("start_from",
           [](Settings& self, const Model& model) {
             self.run.warm_start = model;
             if (!self.names_algorithm) self.run.train.algorithm = Algorithm::kAveraged;
           })
      .def("set_by_label", [](Settings& self, const std::string& name,
                              const std::vector<std::pair<std::string, double>>& values) {
        (name == "cost" ? self.run.cut_off.costs : self.run.class_weights) = values;
      });
  nb::class_<Encoded>(module, "Encoded")
      .def_prop_ro("column_names",
                   [](const Encoded& self) {
                     std::vector<std::string> names;
                     for (const Column& column : self.encoder.schema().columns)
                       names.push_back(column.name);
                     return names;
                   })
      .def_prop_ro("shape",
                   [](const Encoded& self) {
                     return std::pair(self.rows.data.features.rows,
                                      self.rows.data.features.columns);
                   })
      .def("weights_of", [](const Encoded& self, const Model& model) {
        return ToNumpy(WarmStart(model, self.encoder).weights,
                       {model.plane_count(), self.encoder.feature_count()});
      });
  BindRun(module);
  module.def("encode_new", &EncodeNew, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("encode_for", &EncodeFor);
  module.def("train_table", &TrainTable, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("page_of_model", &ModelHtml);
  module.def("page_of_table", &PageOfTable);
  module.def("page_of_rows", &PageOfRows);
  module.def("save_report", &SaveReport);
}

}  // namespace novikoff::python
