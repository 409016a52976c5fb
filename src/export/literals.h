// What the exporters write alike.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"

namespace novikoff {

// With an exponent, which makes it a double both in C and in SQL.
inline std::string DoubleLiteral(double number) {
  const std::string text = NumberText(number);
  return text.contains('e') ? text : text + "e0";
}

// Exports ignore the case of these letters alone, since others need tables that they do not have.
inline std::string LowerAscii(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

}  // namespace novikoff
