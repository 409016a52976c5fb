// novikoff._core. Its types are in novikoff/_core.pyi.
#include "convert.h"

namespace novikoff::python {
namespace {

nb::object MakeProblem(const char* type, const Message& message) {
  const Place& place = message.place;
  return nb::module_::import_("novikoff._messages")
      .attr(type)(message.Text(AsKeyword), NameOf(message.code), place.line, place.column);
}

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    // OSError picks its subclass, such as FileNotFoundError, by the number.
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.number, error.what()).ptr());
  } catch (const DataError& error) {
    const nb::object raised = MakeProblem("DataError", error.message());
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  } catch (const DeviceError& error) {
    PyErr_SetString(PyExc_RuntimeError, error.message().Text(AsKeyword).c_str());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ValueError, error.message().Text(AsKeyword).c_str());
  }
}

void MakeHardware(Hardware* hardware, int threads, std::string_view device) {
  Settings settings;
  SetOption(settings, Option::kDevice, device);
  new (hardware) Hardware{threads, settings.device};
}

}  // namespace

std::string AsKeyword(Option option, std::string_view value) {
  const std::string name(NameOf(option));
  std::string shown = value.empty() ? "..." : '"' + std::string(value) + '"';
  if ((option == Option::kHeader || option == Option::kKeepCase) && !value.empty())
    shown = value == "yes" ? "True" : "False";
  switch (option) {
    case Option::kCommand:
      return value == "separable" ? "novikoff.separability" : std::string(value) + "()";
    case Option::kDevice:
      return name + "=" + shown;
    case Option::kEncoding:
    case Option::kSeparator:
    case Option::kHeader:
    case Option::kSheet:
      return "novikoff.File(path, " + name + "=" + shown + ")";
    default:
      return "novikoff.train(" + name + "=" + shown + ")";
  }
}

void Warn(const Message& note) {
  nb::module_::import_("novikoff._messages").attr("warn")(MakeProblem("DataWarning", note));
}

}  // namespace novikoff::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  namespace python = novikoff::python;
  nanobind::register_exception_translator(python::Translate);
  nanobind::class_<python::Hardware>(module, "Hardware").def("__init__", &python::MakeHardware);
  python::BindModel(module);
  python::BindPrediction(module);
  python::BindTraining(module);
  python::BindSources(module);
  python::BindTables(module);
  python::BindScorecard(module);
  python::BindSequences(module);
  python::BindExport(module);
  python::BindCommand(module);
  python::BindDask(module);
  python::BindDaskScorecard(module);
  module.def("version", &novikoff::Version);
  module.def("instruction_set", &novikoff::InstructionSet);
}
