// exp and log with the same bits on every machine, which those of the C library do not have. Both
// are right to a few units in the last place.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace novikoff {

// The power is clamped to 700 either way, so the result is never zero or infinite. NaN stays.
[[gnu::always_inline]] inline double Exp(double power) {
  power = std::min(std::max(power, -700.0), 700.0);
  // Adding 1.5 * 2^52 rounds to a whole number k, and leaves it in the low bits.
  const double shifted = power * std::numbers::log2e + 0x1.8p52;
  const double k = shifted - 0x1.8p52;
  // power = k log 2 + r. The first part of log 2 is short, so its product is exact.
  const double r = (power - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
  // Taylor's series, in groups that can be worked out side by side.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const double high = (1.0 / 40320 + r * (1.0 / 362880)) +
                      r2 * (1.0 / 3628800 + r * (1.0 / 39916800) + r2 * (1.0 / 479001600));
  const auto two_to_k = std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52U);
  return (low + r4 * middle + r4 * r4 * high) * two_to_k;
}

// Of a finite number above zero.
inline double Log(double value) {
  int exponent = 0;
  double rest = std::frexp(value, &exponent);
  if (rest < std::numbers::sqrt2 / 2) {
    rest *= 2;
    --exponent;
  }
  // log(rest) = 2 (s + s^3 / 3 + s^5 / 5 + ...).
  const double s = (rest - 1) / (rest + 1);
  double series = 0;
  for (int odd = 21; odd > 0; odd -= 2) series = series * (s * s) + 1.0 / odd;
  return exponent * std::numbers::ln2 + 2 * s * series;
}

// The probability that has these log-odds.
[[gnu::always_inline]] inline double Logistic(double log_odds) { return 1 / (1 + Exp(-log_odds)); }

}  // namespace novikoff
