#pragma once

#include <tuple>
#include <type_traits>

#include "convert.h"

namespace novikoff::python {

template <class Field>
concept IsNumbers = std::is_arithmetic_v<typename Field::value_type>;

// Pickles a struct as the tuple of the fields that `tie` gives.
template <class Struct, class Tie>
void BindPickling(nb::class_<Struct>& type, Tie tie) {
  type.def("__getstate__", [tie](Struct& self) {
    return std::apply(
        [](const auto&... fields) {
          const auto pack = []<class Field>(const Field& field) {
            if constexpr (!IsNumbers<Field>) {
              return nb::cast(field);
            } else {
              return ToNumpy(field);
            }
          };
          return nb::make_tuple(pack(fields)...);
        },
        tie(self));
  });
  type.def("__setstate__", [tie](Struct& self, const nb::tuple& packed) {
    Struct unpacked;
    size_t index = 0;
    const auto unpack = [&]<class Field>(Field& field) {
      if constexpr (!IsNumbers<Field>) {
        field = nb::cast<Field>(packed[index++]);
      } else {
        field = VectorOf<typename Field::value_type>(packed[index++]);
      }
    };
    std::apply([&](auto&... fields) { (unpack(fields), ...); }, tie(unpacked));
    new (&self) Struct(std::move(unpacked));
  });
}

}  // namespace novikoff::python
