// The cells of an Arrow array, as numbers and text. The layouts are those of Arrow's columnar
// format, version 1.5.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "novikoff/arrow.h"
#include "table/layout.h"

namespace novikoff {

struct ArrowType {
  enum class Kind : uint8_t {
    kUnreadable,
    kNull,
    kFlag,
    kNumber,
    kDecimal,
    kTime,
    kText,
    kTextView
  };

  Kind kind = Kind::kUnreadable;
  // The format letter of the stored numbers, or of the offsets of text.
  char stored = 0;
  // For a dictionary, the format letter of its indices. The rest then describes its values.
  char index = 0;
  // Of a decimal.
  size_t bytes = 0;
  int scale = 0;
  // Of a time.
  int64_t ticks_per_day = 1;

  explicit ArrowType(const ArrowSchema& schema);
  DeclaredType declared() const;
};

// With a point nowhere, so that no decimal mark matters: "125e-2".
std::string DecimalText(const ArrowType& type, const ArrowArray& array, size_t at);
// "2024-05-17 09:30:00".
std::string TimeText(const ArrowType& type, int64_t ticks);
[[noreturn]] void ThrowMalformedFrame();

template <class T>
T ValueAt(const void* buffer, size_t at) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + at * sizeof(T), sizeof(T));
  return value;
}

inline bool BitAt(const void* buffer, size_t at) {
  return ((ValueAt<uint8_t>(buffer, at / 8) >> (at % 8)) & 1U) != 0;
}

// Calls action(T()) with the type that a format letter stands for.
template <class Action>
void WithNumberType(char letter, const Action& action) {
  // clang-format off
  switch (letter) {
    // NOLINTBEGIN(bugprone-branch-clone): the types differ.
    case 'c': return action(int8_t());
    case 'C': return action(uint8_t());
    case 's': return action(int16_t());
    case 'S': return action(uint16_t());
    case 'i': return action(int32_t());
    case 'I': return action(uint32_t());
    case 'l': return action(int64_t());
    case 'L': return action(uint64_t());
    case 'f': return action(float());
    case 'g': return action(double());
    // NOLINTEND(bugprone-branch-clone)
    default: ThrowMalformedFrame();
  }
  // clang-format on
}

// Calls cell(i, its place in the buffers) for each of `count` cells from `begin` on, or
// text(i, "") if it is null.
template <class Cell, class Text>
void ForEachPresent(const ArrowArray& array, size_t begin, size_t count, const Cell& cell,
                    const Text& text) {
  const void* validity = array.null_count == 0 ? nullptr : array.buffers[0];
  for (size_t i = 0, at = static_cast<size_t>(array.offset) + begin; i < count; ++i, ++at) {
    validity == nullptr || BitAt(validity, at) ? cell(i, at) : text(i, std::string_view());
  }
}

template <class Offset>
std::string_view TextAt(const ArrowArray& array, size_t at) {
  const char* data = static_cast<const char*>(array.buffers[2]);
  return {data + ValueAt<Offset>(array.buffers[1], at),
          data + ValueAt<Offset>(array.buffers[1], at + 1)};
}

// A view is four 32-bit fields: the size, and then up to twelve bytes of text, or else a prefix, a
// buffer's number and an offset into it.
inline std::string_view ViewedTextAt(const ArrowArray& array, size_t at) {
  const char* view = static_cast<const char*>(array.buffers[1]) + 16 * at;
  const size_t size = ValueAt<uint32_t>(view, 0);
  if (size <= 12) return {view + 4, size};
  return {static_cast<const char*>(array.buffers[2 + ValueAt<uint32_t>(view, 2)]) +
              ValueAt<uint32_t>(view, 3),
          size};
}

// As VisitCells, for an array that holds its values itself.
template <class Number, class Text>
void VisitValues(const ArrowType& type, const ArrowArray& array, size_t begin, size_t count,
                 const Number& number, const Text& text) {
  const auto each_text = [&](const auto& text_at) {
    ForEachPresent(array, begin, count, [&](size_t i, size_t at) { text(i, text_at(at)); }, text);
  };
  switch (type.kind) {
    case ArrowType::Kind::kUnreadable:
    case ArrowType::Kind::kNull:
      for (size_t i = 0; i < count; ++i) text(i, std::string_view());
      return;
    case ArrowType::Kind::kFlag:
      return each_text([&](size_t at) { return BitAt(array.buffers[1], at) ? "True" : "False"; });
    case ArrowType::Kind::kNumber:
      return WithNumberType(type.stored, [&]<class T>(T) {
        const void* values = array.buffers[1];
        ForEachPresent(
            array, begin, count, [&](size_t i, size_t at) { number(i, ValueAt<T>(values, at)); },
            text);
      });
    case ArrowType::Kind::kDecimal:
      return each_text([&](size_t at) { return DecimalText(type, array, at); });
    case ArrowType::Kind::kTime:
      return each_text([&](size_t at) {
        return TimeText(type, type.stored == 'i' ? ValueAt<int32_t>(array.buffers[1], at)
                                                 : ValueAt<int64_t>(array.buffers[1], at));
      });
    case ArrowType::Kind::kText:
      if (type.stored == 'i')
        return each_text([&](size_t at) { return TextAt<int32_t>(array, at); });
      return each_text([&](size_t at) { return TextAt<int64_t>(array, at); });
    case ArrowType::Kind::kTextView:
      return each_text([&](size_t at) { return ViewedTextAt(array, at); });
  }
}

// Calls number(i, value) or text(i, text) for each of `count` cells from `begin` on. A number has
// its stored type. A null is empty text.
template <class Number, class Text>
void VisitCells(const ArrowType& type, const ArrowArray& array, size_t begin, size_t count,
                const Number& number, const Text& text) {
  if (type.index == 0) return VisitValues(type, array, begin, count, number, text);
  const auto look_up = [&](size_t i, size_t at) {
    size_t index = 0;
    WithNumberType(type.index, [&]<class T>(T) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
      index = static_cast<size_t>(ValueAt<T>(array.buffers[1], at));
    });
    if (index >= static_cast<size_t>(array.dictionary->length)) ThrowMalformedFrame();
    VisitValues(
        type, *array.dictionary, index, 1, [&](size_t, auto value) { number(i, value); },
        [&](size_t, std::string_view value) { text(i, value); });
  };
  ForEachPresent(array, begin, count, look_up, text);
}

}  // namespace novikoff
