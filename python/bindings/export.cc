// Exports. The Python package makes ONNX from the parts of ExportedModel.
#include "novikoff/export.h"

#include <nanobind/stl/pair.h>

#include "convert.h"

namespace novikoff::python {

void BindExport(nb::module_& module) {
  module.def("export_sql",
             [](const Model& model, const std::string& table,
                const std::vector<std::string>& keep) { return ExportSql(model, {table, keep}); });
  module.def("export_c", &ExportC);
  module.def("exported", &Exported);
  nb::class_<ExportedColumn>(module, "ExportedColumn")
      .def_ro("name", &ExportedColumn::name)
      .def_prop_ro("kind",
                   [](const ExportedColumn& column) {
                     constexpr const char* kKinds[] = {"line", "curve", "steps", "categories"};
                     return kKinds[static_cast<size_t>(column.kind)];
                   })
      .def_ro("knots", &ExportedColumn::knots)
      .def_ro("spellings", &ExportedColumn::spellings)
      .def_ro("keeps_case", &ExportedColumn::keeps_case)
      .def_ro("points", &ExportedColumn::points);
  nb::class_<ExportedModel>(module, "ExportedModel")
      .def_ro("columns", &ExportedModel::columns)
      .def_ro("biases", &ExportedModel::biases)
      .def_ro("zero_is_positive", &ExportedModel::zero_is_positive)
      .def_ro("missing_numbers", &ExportedModel::missing_numbers)
      .def_ro("offsets", &ExportedModel::offsets)
      .def_ro("log_odds_per_point", &ExportedModel::log_odds_per_point);
}

}  // namespace novikoff::python
