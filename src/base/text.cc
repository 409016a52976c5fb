#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>

namespace novikoff {
namespace {

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Calls visit(code point, its bytes). A bad byte has the code point -1.
template <class Visit>
void ForEachCharacter(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = -1;
    const auto size = static_cast<size_t>(std::max<utf8proc_ssize_t>(
        1, utf8proc_iterate(Bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &code)));
    visit(code, text.substr(0, size));
    text.remove_prefix(size);
  }
}

std::string MapUnicode(std::string_view text, int options) {
  if (text.empty()) return {};
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(Bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                  UTF8PROC_COMPAT | UTF8PROC_IGNORE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? std::string(text)
                  : std::string(reinterpret_cast<char*>(mapped), static_cast<size_t>(size));
}

std::string FoldUnicode(std::string_view text, int options) {
  std::string folded;
  const char* from = text.data();
  ForEachCharacter(text, [&](int32_t code, std::string_view bytes) {
    if (code < 0 || utf8proc_category(code) != UTF8PROC_CATEGORY_NO) return;
    folded.append(MapUnicode({from, bytes.data()}, options)).append(bytes);
    from = bytes.data() + bytes.size();
  });
  return folded + MapUnicode({from, text.data() + text.size()}, options);
}

std::string FoldWith(std::string_view text, bool folds_case) {
  const std::string mapped =
      IsAscii(text) ? std::string(text) : FoldUnicode(text, folds_case ? UTF8PROC_CASEFOLD : 0);
  std::string folded;
  for (const char c : Trim(mapped)) {
    if (!IsSpace(c)) {
      folded += folds_case && c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    } else if (folded.back() != ' ') {
      folded += ' ';
    }
  }
  return folded;
}

}  // namespace

bool IsAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

bool IsText(std::string_view bytes) {
  bool valid = !bytes.contains('\0');
  if (!IsAscii(bytes))
    ForEachCharacter(bytes, [&](int32_t code, std::string_view) { valid = valid && code >= 0; });
  return valid;
}

std::string Fold(std::string_view text) { return FoldWith(text, true); }
std::string FoldKeepingCase(std::string_view text) { return FoldWith(text, false); }

std::string_view TrimInvisible(std::string_view text) {
  if (IsAscii(text)) return text;
  const char* begin = nullptr;
  const char* end = nullptr;
  ForEachCharacter(text, [&](int32_t code, std::string_view bytes) {
    const utf8proc_category_t category = utf8proc_category(std::max(code, 0));
    if (category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZS) return;
    if (begin == nullptr) begin = bytes.data();
    end = bytes.data() + bytes.size();
  });
  return {begin, end};
}

std::string MatchKey(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  std::string key = Fold(text);
  if (key.starts_with(kMinusSign)) key.replace(0, kMinusSign.size(), "-");
  const std::optional<double> number = ParsePlainNumber(key);
  // Longer codes differ in digits that a double does not hold.
  return number && std::abs(*number) < 0x1p53 ? NumberText(*number) : key;
}

std::string CategoryKey(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  return MatchKey(text);
}

std::optional<double> ParsePlainNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string NumberText(double value) { return fmt::format("{}", value + 0.0); }

bool KeyLess(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return !a.empty();
  const std::optional<double> left = ParsePlainNumber(a);
  const std::optional<double> right = ParsePlainNumber(b);
  if (left.has_value() != right.has_value()) return left.has_value();
  return left && *left != *right ? *left < *right : a < b;
}

bool IsMissingWord(std::string_view text) {
  return text.size() <= 12 && std::ranges::contains(kMissingWords, Fold(text));
}

std::string CharacterText(int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(),
          bytes.begin() + (code == 0 ? 0 : utf8proc_encode_char(code, bytes.data()))};
}

std::string Printable(std::string_view text) {
  std::string shown;
  ForEachCharacter(text, [&](int32_t code, std::string_view bytes) {
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code < 0x20 || code == 0x7F) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else if ((code >= 0x80 && code < 0xA0) || reorders) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += bytes;
    }
  });
  return shown;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string shown;
  size_t count = 0;
  ForEachCharacter(text.substr(0, 4 * kLongest + 4), [&](int32_t, std::string_view bytes) {
    if (++count <= kLongest) shown += bytes;
  });
  return fmt::format("'{}{}'", Printable(shown), count > kLongest ? "..." : "");
}

std::string ListOf(const std::vector<std::string>& words, size_t most) {
  std::string list;
  for (size_t i = 0; i < std::min(words.size(), most); ++i)
    list += (i > 0 ? ", " : "") + Quoted(words[i]);
  return words.size() > most ? fmt::format("{} and {} more", list, words.size() - most) : list;
}

std::vector<std::string_view> SplitAtCommas(std::string_view text) {
  std::vector<std::string_view> items;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(',', begin), text.size());
    items.push_back(Trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return items;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  ForEachCharacter(text, [&](int32_t code, std::string_view) {
    width += code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(code));
  });
  return width;
}

}  // namespace novikoff
