// The quick way to read a number that is written plainly.
#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <cstdint>

namespace novikoff {

// Returns where the number ends, or null if there is no finite one at `begin`.
inline const char* ParseQuickly(const char* begin, const char* end, char decimal_mark,
                                double& value) {
  const auto [stop, error] = fast_float::from_chars_advanced(
      begin, end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return error == std::errc() && std::isfinite(value) ? stop : nullptr;
}

// The same for a whole number that is not negative.
inline const char* ParseIndexQuickly(const char* begin, const char* end, int32_t& index) {
  const auto [stop, error] = std::from_chars(begin, end, index);
  return error == std::errc() && index >= 0 ? stop : nullptr;
}

}  // namespace novikoff
