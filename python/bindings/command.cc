// The command line, for the `novikoff` that pip installs.
#include "cli/program.h"
#include "convert.h"

namespace novikoff::python {
namespace {

// open_parquet(path) gives an Arrow stream, a message, or None for another kind of file.
int RunCommand(const std::vector<nb::bytes>& given, nb::handle open_parquet) {
  std::vector<const char*> words;
  words.reserve(given.size());
  for (const nb::bytes& word : given) words.push_back(word.c_str());
  const auto open = [&](const std::string& path,
                        const FileOptions& options) -> std::optional<TableSource> {
    const nb::gil_scoped_acquire gil;
    const nb::object opened = open_parquet(nb::bytes(path.c_str()));
    if (opened.is_none()) return std::nullopt;
    if (nb::isinstance<nb::str>(opened))
      throw DataError(Code::kBadFile, path + nb::cast<std::string>(opened));
    return StreamSource(opened, path, options);
  };
  const nb::gil_scoped_release released;
  return RunProgram(static_cast<int>(words.size()), words.data(), open);
}

}  // namespace

void BindCommand(nb::module_& module) { module.def("run_command", &RunCommand); }

}  // namespace novikoff::python
