// A thin face on nlohmann-json, which keeps that large header in one source file.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "novikoff/names.h"

namespace novikoff {

// Writes one document from start to end, with no tree in memory.
class JsonWriter {
 public:
  // The members of containers up to this depth get a line each.
  explicit JsonWriter(size_t lined_depth = 0) : lined_depth_(lined_depth) {}

  JsonWriter& Key(std::string_view key);
  // Each calls `fill` between the brackets.
  template <class Fill>
  void Object(const Fill& fill) {
    Open('{', true);
    fill();
    Close('}');
  }
  template <class Fill>
  void Array(const Fill& fill) {
    Open('[', true);
    fill();
    Close(']');
  }
  // An array with an object for each item.
  template <class Items, class Fill>
  void Objects(const Items& items, const Fill& fill) {
    Array([&] {
      for (const auto& item : items) Object([&] { fill(item); });
    });
  }

  // A number that is not finite is written as null.
  void Value(double number);
  void Value(std::string_view text);
  template <std::integral Integer>
  void Value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      Raw(number ? "true" : "false");
    } else {
      std::array<char, 24> digits{};
      Raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
    }
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void Value(Enum value) {
    Value(NameOf(value));
  }
  template <class T>
  void Value(const std::optional<T>& value) {
    value ? Value(*value) : Raw("null");
  }
  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  void Value(const Range& values) {
    Open('[', false);
    for (const auto& value : values) Value(value);
    Close(']');
  }
  // A value that is JSON already.
  void Raw(std::string_view json);

  template <class T>
  void Field(std::string_view key, const T& value) {
    Key(key).Value(value);
  }
  // `values` as an array of `count` arrays.
  template <class T>
  void Rows(std::string_view key, const std::vector<T>& values, size_t count) {
    Key(key).Array([&] {
      const size_t width = values.size() / count;
      for (size_t row = 0; row < count; ++row) Value(std::span(values).subspan(row * width, width));
    });
  }

  // What has been written since the last call.
  std::string Take() { return std::exchange(text_, {}); }

 private:
  struct Level {
    bool lined;
    bool empty = true;
  };

  void Separate();
  void Open(char bracket, bool may_be_lined);
  void Close(char bracket);

  size_t lined_depth_;
  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

template <class Fill>
std::string JsonObjectOf(const Fill& fill) {
  JsonWriter json;
  json.Object([&] { fill(json); });
  return json.Take();
}

// A place in a parsed document. Whatever is absent or of the wrong type throws DataError.
class JsonValue {
 public:
  static constexpr size_t kMostDepth = 32;

  static JsonValue Parse(std::string_view text);

  bool Has(std::string_view key) const;
  bool is_null() const;
  JsonValue operator[](std::string_view key) const;
  std::vector<JsonValue> Items() const;

  bool Flag() const;
  double Number() const;
  // A whole number from 0 to `most`.
  uint64_t Count(uint64_t most) const;
  std::string Text() const;
  std::vector<double> Numbers() const;
  std::vector<std::string> Texts() const;
  template <class Integer>
  std::vector<Integer> Counts() const {
    std::vector<Integer> counts;
    for (const JsonValue& item : Items())
      counts.push_back(static_cast<Integer>(item.Count(std::numeric_limits<Integer>::max())));
    return counts;
  }
  template <class Enum>
  Enum Name() const {
    const std::optional<Enum> value = FromName<Enum>(Text());
    if (!value) Fail("a name that this version knows");
    return *value;
  }

  [[noreturn]] void Fail(std::string_view expected) const;

 private:
  JsonValue(std::shared_ptr<const nlohmann::json> value, std::string_view key)
      : value_(std::move(value)), key_(key) {}

  std::shared_ptr<const nlohmann::json> value_;
  // Points into the document.
  std::string_view key_;
};

}  // namespace novikoff
