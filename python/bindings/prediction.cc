// Predicting arrays and tables.
#include <array>
#include <cstring>

#include "convert.h"

namespace novikoff::python {
namespace {

using Output = nb::ndarray<nb::c_contig, nb::device::cpu>;

// Calls predict(classes, scores, context), with `out` as the one that its dtype stands for.
template <class Predict>
void PredictTo(const Output& out, Hardware hardware, const Predict& predict) {
  const bool wants_scores = out.dtype() == nb::dtype<double>();
  if (!wants_scores && out.dtype() != nb::dtype<int32_t>())
    throw nb::type_error("the output has the wrong dtype");
  const std::span classes(static_cast<int32_t*>(out.data()), wants_scores ? 0 : out.size());
  const std::span scores(static_cast<double*>(out.data()), wants_scores ? out.size() : 0);
  WithNotes(hardware, [&](const Context& context) { predict(classes, scores, context); });
}

// Straight from the estimator's arrays, which its user may have changed.
void PredictLinear(const Array<double>& weights, const Array<double>& biases, bool zero_is_positive,
                   nb::handle given, const Output& out, Hardware hardware) {
  const Matrix rows = MatrixOf(given);
  PredictTo(out, hardware, [&](auto classes, auto scores, const Context& context) {
    PredictInto(SpanOf(weights), SpanOf(biases), zero_is_positive, rows, classes, scores, context);
  });
}

void PredictRows(const PreparedModel& model, nb::handle given, const Output& out,
                 Hardware hardware) {
  const Matrix rows = MatrixOf(given);
  PredictTo(out, hardware, [&](auto classes, auto scores, const Context& context) {
    model.PredictInto(rows, classes, scores, context);
  });
}

nb::object PredictTable(const PreparedModel& model, const HeldSource& held, bool wants_scores,
                        Hardware hardware) {
  Predictions all = WithNotes(hardware, [&](const Context& context) {
    return model.Predict(held.source, context, wants_scores);
  });
  const size_t planes = model.model().plane_count();
  if (!wants_scores) return ToNumpy(std::move(all.classes));
  if (planes == 1) return ToNumpy(std::move(all.scores));
  return ToNumpy(std::move(all.scores), {all.classes.size(), planes});
}

// out[i] = labels[codes[i]], as bytes, or false for long labels or a code out of range. NumPy's
// `take` would copy each label by a call of its own.
bool TakeLabels(const Output& labels, const Array<int32_t>& codes, const Output& out) {
  const size_t bytes = out.nbytes() / codes.size();
  const size_t count = labels.nbytes() / bytes;
  const auto take = [&]<size_t kMostBytes>() {
    // A copy of a fixed size needs no call, and the next label overwrites what is too much.
    std::vector<std::array<char, kMostBytes>> padded(count);
    for (size_t k = 0; k < count; ++k)
      std::memcpy(&padded[k], static_cast<const char*>(labels.data()) + k * bytes, bytes);
    char* to = static_cast<char*>(out.data());
    const char* end = to + out.nbytes();
    for (const int32_t code : SpanOf(codes)) {
      const auto place = static_cast<size_t>(code);
      if (place >= count) return false;
      static_cast<size_t>(end - to) >= kMostBytes ? std::memcpy(to, &padded[place], kMostBytes)
                                                  : std::memcpy(to, &padded[place], bytes);
      to += bytes;
    }
    return true;
  };
  return bytes <= 8 ? take.operator()<8>() : bytes <= 32 && take.operator()<32>();
}

}  // namespace

void BindPrediction(nb::module_& module) {
  module.def("predict_linear", &PredictLinear);
  module.def("take_labels", &TakeLabels);
  nb::class_<PreparedModel>(module, "PreparedModel")
      .def("predict", &PredictRows)
      .def("predict_table", &PredictTable);
  module.def("prepare", [](const Model& model, Hardware hardware) {
    return Released(hardware,
                    [&](const Context& context) { return PreparedModel(model, context); });
  });
}

}  // namespace novikoff::python
