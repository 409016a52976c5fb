// How users' words are compared, ordered and shown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace novikoff {

bool IsAscii(std::string_view text);
// Valid UTF-8, with no NUL.
bool IsText(std::string_view bytes);

inline bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

// Without letter case, compatibility forms, invisible characters and surplus spaces.
// A raised or circled digit is kept, since 10² is not 102.
std::string Fold(std::string_view text);
std::string FoldKeepingCase(std::string_view text);

// Without a byte-order mark or another invisible character at either end.
std::string_view TrimInvisible(std::string_view text);

// Two names, labels or categories are the same if their keys are: " YES " and "yes", "+1" and
// "1.0".
std::string MatchKey(std::string_view text);

// The same, for categories, where a final full stop does not matter either.
std::string CategoryKey(std::string_view text);

// A finite number in the plain form of programming languages, with an optional plus sign.
std::optional<double> ParsePlainNumber(std::string_view text);

// The shortest text that reads back as the number.
std::string NumberText(double value);

// Numbers by value, then words, then the empty key.
bool KeyLess(const std::string& a, const std::string& b);

inline constexpr std::string_view kMissingWords[] = {"",     "?",   "na",   "n/a", "#n/a",
                                                     "<na>", "nan", "-nan", "null"};
// One of those, in any case.
bool IsMissingWord(std::string_view text);

// A code point in UTF-8, or nothing for 0.
std::string CharacterText(int32_t code);

// Safe to show on a terminal: control characters and bad bytes become escapes such as \x1b.
std::string Printable(std::string_view text);

// 'text', printable and cut short if it is long.
std::string Quoted(std::string_view text);

// "'a', 'b' and 3 more".
std::string ListOf(const std::vector<std::string>& words, size_t most = 12);

// The items, trimmed.
std::vector<std::string_view> SplitAtCommas(std::string_view text);

// The columns that it takes on a terminal.
size_t DisplayWidth(std::string_view text);

}  // namespace novikoff
