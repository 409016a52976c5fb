#include "table/cells/numbers.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/text.h"

namespace novikoff {
namespace {

constexpr size_t kLongestNumber = 400;

// Every script has its ten digits in a row, from zero.
char DigitOf(int32_t code) {
  int32_t zero = code;
  while (utf8proc_category(zero - 1) == UTF8PROC_CATEGORY_ND) --zero;
  return static_cast<char>('0' + (code - zero) % 10);
}

// The folded text in ASCII, with 'u' for its unit and '_' for what can only group digits. Empty if
// it has a character that no number has.
std::string Simplify(std::string_view text, int32_t& unit) {
  std::string simple;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (size < 0) return {};
    text.remove_prefix(static_cast<size_t>(size));
    const utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_ND) {
      simple += DigitOf(code);
    } else if ((category == UTF8PROC_CATEGORY_SC || code == '%') && unit == 0) {
      unit = code;
      simple += 'u';
    } else if (code == 0x2212 || code == 0x2013) {
      simple += '-';
    } else if (code == ' ' || code == '\'' || code == 0x2019 || code == 0x066C) {
      simple += '_';
    } else if (code == 0x066B) {
      simple += '.';
    } else if (code < 0x80 && std::string_view("+-.,()e").contains(static_cast<char>(code))) {
      simple += static_cast<char>(code);
    } else {
      return {};
    }
  }
  return simple;
}

// Takes the unit, the sign and an accountant's parentheses off both ends. Returns the sign, or 0.
int StripSign(std::string_view& text) {
  int sign = 0;
  for (;;) {
    if (text.starts_with('u') || text.starts_with('_')) {
      text.remove_prefix(1);
    } else if (text.ends_with('u') || text.ends_with('_')) {
      text.remove_suffix(1);
    } else if (sign == 0 && text.starts_with('(') && text.ends_with(')')) {
      text = text.substr(1, text.size() - 2);
      sign = -1;
    } else if (sign == 0 && (text.starts_with('-') || text.starts_with('+'))) {
      sign = text.front() == '-' ? -1 : 1;
      text.remove_prefix(1);
    } else {
      return sign;
    }
  }
}

// Groups of three digits after a first of up to three, or India's twos before the last three.
bool IsGrouped(std::string_view whole, char mark) {
  const size_t first = whole.find(mark);
  if (first == 0 || first > 3 || whole.front() == '0' || whole.size() - whole.rfind(mark) != 4)
    return false;
  const size_t step = whole.find(mark, first + 1) == first + 3 && mark == ',' && first < 3 ? 3 : 4;
  for (size_t i = first; i + 3 < whole.size(); ++i) {
    if ((whole[i] == mark) != ((i - first) % step == 0)) return false;
  }
  return true;
}

std::optional<double> ReadWithMark(std::string_view text, char decimal, bool percent) {
  const std::string_view whole = text.substr(0, std::min(text.find(decimal), text.find('e')));
  std::string plain(whole);
  const auto* group = std::find_if_not(whole.begin(), whole.end(), IsDigit);
  if (group != whole.end()) {
    if ((*group != '_' && *group != ',' && *group != '.') || !IsGrouped(whole, *group))
      return std::nullopt;
    std::erase(plain, *group);
    if (!std::all_of(plain.begin(), plain.end(), IsDigit)) return std::nullopt;
  }
  plain += text.substr(whole.size());
  std::replace(plain.begin(), plain.end(), decimal, '.');
  return ParsePlainNumber(percent ? plain + "e-2" : plain);
}

}  // namespace

std::optional<double> NumberReadings::Under(DecimalMark mark) const {
  if (!is_ambiguous()) return with_point ? with_point : with_comma;
  if (mark == DecimalMark::kUnknown) return std::nullopt;
  return mark == DecimalMark::kPoint ? with_point : with_comma;
}

bool IsCodeNumber(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 2 || !std::ranges::all_of(text, IsDigit)) return false;
  return (text[0] == '0' && !is_negative) || ParsePlainNumber(text).value_or(0) >= 0x1p53;
}

bool IsRounded(std::string_view text, double value) {
  return std::abs(value) >= 0x1p53 && IsCodeNumber(text) &&
         !text.ends_with(fmt::format("{:.0f}", std::abs(value)));
}

bool IsErrorValue(const std::string& text) {
  const std::string key = Fold(text);
  return (key.starts_with('#') &&
          (key.ends_with('!') || key.ends_with('?') || key.starts_with("###"))) ||
         key == "inf" || key == "-inf" || key == "+inf" || key == "infinity" ||
         key == "-infinity" || key == "∞";
}

NumberReadings ReadingsOf(std::string_view text) {
  NumberReadings readings;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  if (text.empty() || is_letter(text.front()) || is_letter(text.back()) ||
      text.size() > kLongestNumber)
    return readings;
  const std::string simple = Simplify(Fold(text), readings.unit);
  std::string_view digits = simple;
  const double sign = StripSign(digits) < 0 ? -1 : 1;
  for (const char decimal : {'.', ','}) {
    const std::optional<double> value = ReadWithMark(digits, decimal, readings.unit == '%');
    if (value) (decimal == '.' ? readings.with_point : readings.with_comma) = sign * *value;
  }
  return readings;
}

}  // namespace novikoff
