// Between Python's objects and the library's. Arrays are viewed, not copied.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "novikoff/novikoff.h"

namespace novikoff::python {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> SpanOf(const Array<T>& array) {
  return {array.data(), array.size()};
}

template <class T>
std::vector<T> VectorOf(nb::handle array) {
  const auto values = nb::cast<Array<T>>(array);
  return {values.data(), values.data() + values.size()};
}

// Hands a container's elements to NumPy.
template <class Container>
nb::object ToNumpy(Container values, std::initializer_list<size_t> shape = {}) {
  auto owned = std::make_unique<Container>(std::move(values));
  auto* data = owned->data();
  const size_t size = owned->size();
  const nb::capsule owner(owned.release(),
                          [](void* pointer) noexcept { delete static_cast<Container*>(pointer); });
  using Result = nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(data)>>;
  return nb::cast(shape.size() == 0 ? Result(data, {size}, owner) : Result(data, shape, owner));
}

// Python's Encoded: a raw table's features.
struct Encoded {
  Encoder encoder;
  EncodedRows rows;
};

// Python's Source, with whatever its rows lie in.
struct HeldSource {
  nb::object buffers = {};
  std::shared_ptr<void> structs = {};
  TableSource source;
};

// Takes over the stream of __arrow_c_stream__.
TableSource StreamSource(nb::handle capsule, const std::string& name, const FileOptions& options);

// A two-dimensional array of floats, CSR as (values, indices, offsets, columns), or an Encoded. The
// caller keeps them alive.
Matrix MatrixOf(nb::handle rows);
// A copy of row-major doubles, in one of the first two forms.
nb::object ToPython(const Matrix& matrix);

// (rows, labels, class count, weights or None, subset or None).
Dataset DatasetOf(const nb::tuple& data);

// The fields of TrainOptions by name. None leaves a default.
TrainOptions OptionsOf(const nb::dict& options);

// (model, updates, epochs, stop reason, optimal, lower bound).
nb::tuple ResultOf(TrainResult result);

// Python's Spelling.
std::string AsKeyword(Option option, std::string_view value);
void Warn(const Message& note);

// Python's Hardware.
struct Hardware {
  int threads = 0;
  Device device = Device::kCpu;
};

// Runs work(context) without the GIL, and lets Ctrl-C stop it.
template <class Work>
auto Released(Hardware hardware, const Work& work,
              const std::function<void(const Message&)>& note = {}) {
  const auto is_uninterrupted = [](double) {
    const nb::gil_scoped_acquire gil;
    return PyErr_CheckSignals() == 0;
  };
  const Context context = {.threads = hardware.threads,
                           .progress = is_uninterrupted,
                           .note = note,
                           .device = hardware.device};
  try {
    const nb::gil_scoped_release released;
    return work(context);
  } catch (const Cancelled&) {
    throw nb::python_error();
  }
}

// The same, and the notes become warnings.
template <class Work>
auto WithNotes(Hardware hardware, const Work& work) {
  return Released(hardware, work, [](const Message& note) {
    const nb::gil_scoped_acquire gil;
    Warn(note);
  });
}

// The same for work(input, context), where the input is a TableSource or else a Matrix.
template <class Work>
auto WithSourceOrRows(nb::handle given, Hardware hardware, const Work& work) {
  const auto on = [&](const auto& input) {
    return WithNotes(hardware, [&](const Context& context) { return work(input, context); });
  };
  return nb::isinstance<HeldSource>(given) ? on(nb::cast<HeldSource&>(given).source)
                                           : on(MatrixOf(given));
}

void BindModel(nb::module_& module);
void BindPrediction(nb::module_& module);
void BindTraining(nb::module_& module);
void BindSources(nb::module_& module);
void BindTables(nb::module_& module);
void BindScorecard(nb::module_& module);
void BindSequences(nb::module_& module);
void BindExport(nb::module_& module);
void BindCommand(nb::module_& module);
void BindDask(nb::module_& module);
void BindDaskScorecard(nb::module_& module);

}  // namespace novikoff::python
