#include "convert.h"

#include <map>

namespace novikoff::python {
namespace {

using AnyArray = nb::ndarray<nb::ro, nb::device::cpu>;
using AnyVector = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Whether the array holds Wide rather than Narrow.
template <class Narrow, class Wide, class Any>
bool IsWide(const Any& array) {
  if (array.dtype() != nb::dtype<Narrow>() && array.dtype() != nb::dtype<Wide>())
    throw nb::type_error("an array has the wrong dtype");
  return array.dtype() == nb::dtype<Wide>();
}

Matrix CsrOf(const nb::tuple& parts) {
  const auto values = nb::cast<AnyVector>(parts[0], false);
  const auto indices = nb::cast<AnyVector>(parts[1], false);
  const auto offsets = nb::cast<AnyVector>(parts[2], false);
  if (offsets.size() == 0)
    throw DataError(Code::kMalformedCsr, "the CSR offsets do not fit the values");
  const Matrix matrix = {.rows = offsets.size() - 1,
                         .columns = nb::cast<size_t>(parts[3]),
                         .values = values.data(),
                         .is_double = IsWide<float, double>(values),
                         .indices = indices.data(),
                         .offsets = offsets.data(),
                         .wide_indices = IsWide<int32_t, int64_t>(indices),
                         .wide_offsets = IsWide<int32_t, int64_t>(offsets)};
  if (matrix.offset(matrix.rows) > std::min(values.size(), indices.size()))
    throw DataError(Code::kMalformedCsr, "the CSR offsets do not fit the values");
  return matrix;
}

template <class T>
std::span<const T> OptionalSpan(nb::handle array) {
  return array.is_none() ? std::span<const T>() : SpanOf(nb::cast<Array<T>>(array, false));
}

using Setter = void (*)(TrainOptions&, nb::handle);

template <class T>
T Cast(nb::handle value) {
  if constexpr (std::is_enum_v<T>) {
    const std::optional<T> named = FromName<T>(nb::cast<std::string>(value));
    if (named) return *named;
    std::string choices;
    for (const std::string_view name : kNames<T>)
      choices.append(choices.empty() ? "" : ", ").append(name);
    throw std::invalid_argument("; it may be " + choices);
  } else {
    return nb::cast<T>(value);
  }
}

template <auto kField, class T>
void Set(TrainOptions& options, nb::handle value) {
  options.*kField = Cast<T>(value);
}

template <auto kField, class T>
void SetInNetwork(TrainOptions& options, nb::handle value) {
  options.network.*kField = Cast<T>(value);
}

const std::map<std::string_view, Setter>& Setters() {
  using O = TrainOptions;
  using N = NetworkOptions;
  static const std::map<std::string_view, Setter> setters = {
      {"algorithm", Set<&O::algorithm, Algorithm>},
      {"order", Set<&O::order, Order>},
      {"zero_is_positive", Set<&O::zero_is_positive, bool>},
      {"eta0", Set<&O::eta, double>},
      {"margin", Set<&O::margin, double>},
      {"scale", Set<&O::scale, Scale>},
      {"fit_intercept", Set<&O::bias, bool>},
      {"random_state", Set<&O::seed, uint64_t>},
      {"kernel", Set<&O::kernel, KernelType>},
      {"gamma", Set<&O::gamma, double>},
      {"degree", Set<&O::degree, int>},
      {"coef0", Set<&O::coef0, double>},
      {"max_iter", Set<&O::max_epochs, uint64_t>},
      {"max_updates", Set<&O::max_updates, uint64_t>},
      {"budget", Set<&O::budget, double>},
      {"measure_means", Set<&O::measure_means, bool>},
      {"one_vs_rest", Set<&O::one_vs_rest, bool>},
      {"learning_rate", Set<&O::learning_rate, double>},
      {"C", Set<&O::c, double>},
      {"tolerance", Set<&O::tolerance, double>},
      {"hidden_layer_sizes", SetInNetwork<&N::hidden, std::vector<uint32_t>>},
      {"activation", SetInNetwork<&N::activation, Activation>},
      {"solver", SetInNetwork<&N::solver, Solver>},
      {"batch_size", SetInNetwork<&N::batch_size, uint32_t>},
      {"alpha", SetInNetwork<&N::l2, double>},
      {"momentum", SetInNetwork<&N::momentum, double>},
      {"early_stopping", SetInNetwork<&N::early_stopping, bool>},
      {"validation_fraction", SetInNetwork<&N::validation_share, double>},
      {"n_iter_no_change", SetInNetwork<&N::patience, uint64_t>},
      {"class_weight",
       [](O& options, nb::handle value) { options.class_weights = VectorOf<double>(value); }},
      {"scorecard",
       [](O& options, nb::handle value) { options.scorecard = nb::cast<ScorecardOptions>(value); }},
      {"init",
       [](O& options, nb::handle value) {
         options.init = {VectorOf<double>(value[0]), VectorOf<double>(value[1])};
       }},
      {"penalty",
       [](O& options, nb::handle value) {
         options.penalty = {nb::cast<double>(value[0]), nb::cast<double>(value[1])};
       }},
      {"tol",
       [](O& options, nb::handle value) {
         options.plateau = {
             nb::cast<double>(value[0]), nb::cast<uint64_t>(value[1]),
             value[2].is_none() ? std::vector<uint32_t>() : VectorOf<uint32_t>(value[2])};
       }},
  };
  return setters;
}

}  // namespace

Matrix MatrixOf(nb::handle rows) {
  if (nb::isinstance<nb::tuple>(rows)) return CsrOf(nb::borrow<nb::tuple>(rows));
  if (nb::isinstance<Encoded>(rows)) return nb::cast<const Encoded&>(rows).rows.data.features;
  const auto array = nb::cast<AnyArray>(rows, false);
  if (array.ndim() != 2 || array.stride(0) < 0 || array.stride(1) < 0) {
    throw nb::value_error("the rows must be a two-dimensional array with no negative stride");
  }
  return {.rows = array.shape(0),
          .columns = array.shape(1),
          .values = array.data(),
          .is_double = IsWide<float, double>(array),
          .row_stride = static_cast<size_t>(array.stride(0)),
          .column_stride = static_cast<size_t>(array.stride(1))};
}

nb::object ToPython(const Matrix& matrix) {
  const auto copy = []<class T>(T, const void* values, size_t count) {
    return std::vector<T>(static_cast<const T*>(values), static_cast<const T*>(values) + count);
  };
  std::vector<double> values = copy(double(), matrix.values, matrix.stored_values());
  if (!matrix.is_sparse()) return ToNumpy(std::move(values), {matrix.rows, matrix.columns});
  return nb::make_tuple(ToNumpy(std::move(values)),
                        ToNumpy(copy(int32_t(), matrix.indices, matrix.stored_values())),
                        ToNumpy(copy(int64_t(), matrix.offsets, matrix.rows + 1)), matrix.columns);
}

Dataset DatasetOf(const nb::tuple& data) {
  return {MatrixOf(data[0]), OptionalSpan<int32_t>(data[1]), nb::cast<size_t>(data[2]),
          OptionalSpan<double>(data[3]), OptionalSpan<uint32_t>(data[4])};
}

nb::tuple ResultOf(TrainResult result) {
  nb::dict own;
  own["optimal"] = result.optimal;
  own["lower_bound"] = result.lower_bound;
  if (result.svm) {
    own["objective"] = result.svm->objective;
    own["duality_gap"] = result.svm->duality_gap;
    own["support"] = ToNumpy(std::move(result.svm->support_rows));
    own["alpha"] = ToNumpy(std::move(result.alpha));
  }
  if (result.model.network() != nullptr) {
    own["losses"] = result.losses;
    own["validation_losses"] = result.validation_losses;
  }
  return nb::make_tuple(std::move(result.model), result.updates, result.epochs,
                        NameOf(result.stop_reason), own);
}

TrainOptions OptionsOf(const nb::dict& options) {
  TrainOptions parsed;
  for (const auto [key, value] : options) {
    const auto name = nb::cast<std::string>(key);
    try {
      if (!value.is_none()) Setters().at(name)(parsed, value);
    } catch (const nb::cast_error&) {
      throw OptionError("the parameter '" + name + "' cannot be " + nb::repr(value).c_str());
    } catch (const std::invalid_argument& hint) {
      throw OptionError("the parameter '" + name + "' cannot be " + nb::repr(value).c_str() +
                        hint.what());
    }
  }
  return parsed;
}

}  // namespace novikoff::python
