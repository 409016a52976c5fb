// Files and frames as a TableSource.
//
// Polars, pyarrow and DuckDB give an Arrow stream themselves. pandas needs pyarrow for that, and
// NumPy cannot, so for those two Python lists each column's buffers and the stream is made here.
#include <nanobind/stl/filesystem.h>

#include <cmath>
#include <deque>

#include "convert.h"
#include "novikoff/arrow.h"

namespace novikoff::python {
namespace {

template <class Struct>
Struct* Unwrap(nb::handle capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return static_cast<Struct*>(pointer);
}

// Python owns the memory, so releasing a struct only marks it.
template <class Struct>
void MarkReleased(Struct* released) {
  released->release = nullptr;
}

// One record batch that borrows its columns' buffers.
class BorrowedBatch {
 public:
  // A column is the two capsules of __arrow_c_array__, or (format, length, buffers, dictionary).
  BorrowedBatch(const std::vector<std::string>& names, const nb::list& columns) {
    for (size_t j = 0; j < names.size(); ++j) {
      Node& node = Add(columns[j]);
      node.name = names[j];
      node.schema.name = node.name.c_str();
      schemas_.push_back(&node.schema);
      arrays_.push_back(&node.array);
    }
  }

  // It must not outlive the batch.
  ArrowArrayStream Stream() {
    return {GetSchema, GetNext, [](ArrowArrayStream*) -> const char* { return nullptr; },
            MarkReleased, this};
  }

 private:
  struct Node {
    ArrowSchema schema{};
    ArrowArray array{};
    std::string name;
    std::string format;
    std::vector<const void*> buffers;
  };

  Node& Add(nb::handle column) {
    Node& node = nodes_.emplace_back();
    if (nb::len(column) == 2) {
      node.schema = *Unwrap<ArrowSchema>(column[0], "arrow_schema");
      node.array = *Unwrap<ArrowArray>(column[1], "arrow_array");
      return node;
    }
    node.format = nb::cast<std::string>(column[0]);
    for (const nb::handle buffer : nb::cast<nb::list>(column[2])) {
      node.buffers.push_back(
          buffer.is_none() ? nullptr
                           : nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(buffer, false).data());
    }
    node.schema = {.format = node.format.c_str(), .release = MarkReleased};
    node.array = {.length = nb::cast<int64_t>(column[1]),
                  .null_count = -1,
                  .n_buffers = std::ssize(node.buffers),
                  .buffers = node.buffers.data(),
                  .release = MarkReleased};
    if (column[3].is_none()) return node;
    Node& values = Add(column[3]);
    node.schema.dictionary = &values.schema;
    node.array.dictionary = &values.array;
    return node;
  }

  static int GetSchema(ArrowArrayStream* stream, ArrowSchema* out) {
    auto& self = *static_cast<BorrowedBatch*>(stream->private_data);
    *out = {.format = "+s",
            .n_children = std::ssize(self.schemas_),
            .children = self.schemas_.data(),
            .release = MarkReleased};
    return 0;
  }

  static int GetNext(ArrowArrayStream* stream, ArrowArray* out) {
    auto& self = *static_cast<BorrowedBatch*>(stream->private_data);
    *out = {.length = self.arrays_[0]->length,
            .n_buffers = 1,
            .n_children = std::ssize(self.arrays_),
            .buffers = &self.no_validity_,
            .children = self.arrays_.data(),
            .release = std::exchange(self.is_taken_, true) ? nullptr : MarkReleased<ArrowArray>};
    return 0;
  }

  std::deque<Node> nodes_;
  std::vector<ArrowSchema*> schemas_;
  std::vector<ArrowArray*> arrays_;
  const void* no_validity_ = nullptr;
  bool is_taken_ = false;
};

// Three decimals could be read as thousands, so they get a fourth.
void AppendFloat(double value, std::string& text) {
  if (std::isnan(value)) return;
  const std::string digits = nb::repr(nb::float_(value)).c_str();
  text += digits;
  if (digits.size() > 4 && digits[digits.size() - 4] == '.') text += '0';
}

// Any objects as the offsets and the bytes of an Arrow array of text. A missing one is empty.
nb::tuple TextsOf(const nb::list& cells) {
  std::vector<int64_t> offsets = {0};
  offsets.reserve(cells.size() + 1);
  std::string text;
  for (const nb::handle cell : cells) {
    if (PyUnicode_Check(cell.ptr()) != 0) {
      text += nb::cast<std::string_view>(cell);
    } else if (PyFloat_Check(cell.ptr()) != 0) {
      AppendFloat(PyFloat_AsDouble(cell.ptr()), text);
    } else if (!cell.is_none()) {
      const auto spelled = nb::cast<std::string>(nb::str(cell));
      if (spelled != "NaT" && spelled != "<NA>") text += spelled;
    }
    offsets.push_back(std::ssize(text));
  }
  return nb::make_tuple(ToNumpy(std::move(offsets)),
                        ToNumpy(std::vector<uint8_t>(text.begin(), text.end())));
}

}  // namespace

TableSource StreamSource(nb::handle capsule, const std::string& name, const FileOptions& options) {
  return ArrowSource(Unwrap<ArrowArrayStream>(capsule, "arrow_array_stream"),
                     {.name = name, .decimal = options.decimal});
}

void BindSources(nb::module_& module) {
  const nb::class_<HeldSource> source(module, "Source");
  module.def("texts_of", &TextsOf);
  module.def("file_source", [](const std::filesystem::path& path, const Settings& settings) {
    return HeldSource{.source = FileSource(path, settings.file)};
  });
  module.def("stream_source",
             [](nb::handle capsule, const std::string& name, const Settings& settings) {
               return HeldSource{.source = StreamSource(capsule, name, settings.file)};
             });
  module.def("column_source",
             [](const std::vector<std::string>& names, const nb::list& columns, bool has_header,
                const std::vector<std::string>& lost_words, const Settings& settings) {
               const auto batch = std::make_shared<BorrowedBatch>(names, columns);
               ArrowArrayStream stream = batch->Stream();
               return HeldSource{columns, batch,
                                 ArrowSource(&stream, {.has_header = has_header,
                                                       .decimal = settings.file.decimal,
                                                       .lost_words = lost_words})};
             });
}

}  // namespace novikoff::python
