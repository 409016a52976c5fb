#include "table/inference/column_type.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.h"
#include "table/cells/numbers.h"
#include "table/text_terms.h"

namespace novikoff {
namespace {

using Word = WordList::Word;

// Each run of digits becomes one '9', and each run of ASCII letters one 'a'.
std::string PatternOf(std::string_view text) {
  std::string shape;
  for (const char c : text.substr(0, 40)) {
    const char kind =
        IsDigit(c) ? '9' : (std::isalpha(static_cast<unsigned char>(c)) != 0 ? 'a' : c);
    if (shape.empty() || kind != shape.back() || (kind != '9' && kind != 'a')) shape += kind;
  }
  return shape;
}

bool NamesAMonth(const std::string& text) {
  static constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                                 "may",       "june",     "july",     "august",
                                                 "september", "october",  "november", "december"};
  const std::string folded = Fold(text.substr(0, 40));
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
  for (size_t begin = folded.find_first_of(kLetters), end = 0; begin != std::string::npos;
       begin = folded.find_first_of(kLetters, end)) {
    end = folded.find_first_not_of(kLetters, begin);
    const std::string word = folded.substr(begin, end - begin);
    if (word.size() >= 3 && std::ranges::any_of(kMonths, [&](std::string_view month) {
          return month.starts_with(word);
        }))
      return true;
  }
  return false;
}

bool IsDate(const std::string& text) {
  static constexpr std::string_view kShapes[] = {"9-9-9", "9/9/9", "9.9.9", "9. 9. 9", "9年9月"};
  const std::string shape = PatternOf(text);
  const size_t colon = text.find(':');
  const bool is_time =
      shape.starts_with("9:9") && colon <= 2 && text.size() > colon + 2 && IsDigit(text[colon + 2]);
  const bool is_month = (shape == "9-9" || shape == "9/9") && text.size() == 7 && !IsDigit(text[4]);
  return is_time || is_month ||
         std::ranges::any_of(kShapes,
                             [&](std::string_view start) { return shape.starts_with(start); }) ||
         (shape.contains('9') && NamesAMonth(text));
}

bool IsSentence(const std::string& text) { return std::ranges::count(text, ' ') >= 4; }

// What stands around the number in "12 kg", "USD 12" or "(12". Empty for other text, such as "A12".
std::string UnitOf(const std::string& text) {
  static const std::set<std::string> prefixes = {"",    "(",   "[",   "usd", "eur", "gbp",
                                                 "chf", "jpy", "cny", "rmb", "inr", "rs",
                                                 "rs.", "cad", "aud", "kr"};
  const size_t begin = text.find_first_of("-0123456789");
  const size_t end = text.find_last_of("0123456789") + 1;
  if (begin >= end || !ReadingsOf(text.substr(begin, end - begin)).is_number()) return "";
  // A padded or masked number, such as 026xx, is a code.
  const bool is_masked =
      text.size() > end + 1 && text.find_first_not_of("xX*#", end) == std::string::npos;
  if (is_masked || IsCodeNumber(text.substr(begin, end - begin))) return "";
  const std::string prefix = Fold(text.substr(0, begin));
  return prefixes.contains(prefix) || prefix.ends_with('$') ? prefix + Fold(text.substr(end)) : "";
}

template <class Test>
bool Mostly(const std::vector<const Word*>& words, const Test& test) {
  const auto looked_at = std::min<ptrdiff_t>(std::ssize(words), 500);
  return 10 * std::count_if(words.begin(), words.begin() + looked_at,
                            [&](const Word* word) { return test(word->text); }) >=
         8 * looked_at;
}

bool IsWhole(double number) { return number == std::floor(number); }
bool IsCodeWord(const Word* word) { return IsCodeNumber(word->text); }

// Capitals and digits, but no quantity: "A12" or "PC 17599", and not "approx 17".
bool IsMixedCode(const std::string& text) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  return std::ranges::any_of(text, IsDigit) &&
         std::ranges::count_if(text, is_capital) > std::ranges::count_if(text, is_small) &&
         UnitOf(text).empty();
}

// What is known of the cells that are not missing.
struct Census {
  const ColumnSurvey& survey;
  const std::vector<const Word*>& words = survey.real_words;
  uint64_t cells = 0;
  uint64_t number_cells = 0;
  double distinct = 0;
  bool are_whole = true;

  double variety() const { return distinct / static_cast<double>(cells); }
  bool nearly_all_differ() const { return variety() > 0.8 && distinct >= 8; }
  ColumnType Fault() const { return {.strays = words}; }
};

ColumnType JudgeWords(const Census& census) {
  const std::vector<const Word*>& words = census.words;
  const double variety = census.variety();
  if (census.survey.named_as_id && variety > 0.5) return {Role::kId, "an ID"};
  if (Mostly(words, IsDate)) return {Role::kIgnored, "dates or times"};
  if (variety > 0.3 && census.distinct >= 4 && Mostly(words, IsSentence))
    return {Role::kIgnored, "free text; " + Mention(Option::kText) + " learns from its words"};
  // A few quantities that repeat, such as "36 months" and "60 months", do well as categories.
  const std::string unit = UnitOf(words[0]->text);
  const bool is_bracket = unit.size() == 1 && unit.find_first_of("()[]") == 0;
  if (!unit.empty() &&
      (is_bracket || census.distinct > kFewNumbers || (variety > 0.8 && census.distinct >= 4)) &&
      Mostly(words, [&](const std::string& text) { return UnitOf(text) == unit; })) {
    return {.strays = {words[0]}};
  }
  if (census.nearly_all_differ())
    return {Role::kId, "an ID or a name: nearly all its values differ"};
  return {Role::kCategory};
}

// All cells are numbers, but some have a leading zero, or more digits than a double holds.
ColumnType JudgeCodeNumbers(const Census& census) {
  const std::set<double>& numbers = census.survey.numbers;
  const size_t width = census.words[0]->text.size();
  bool have_one_width = numbers.empty() || (NumberText(*numbers.begin()).size() == width &&
                                            NumberText(*numbers.rbegin()).size() == width);
  uint64_t padded = 0;
  uint64_t long_words = 0;
  std::set<double> long_values;
  for (const Word* word : census.words) {
    have_one_width = have_one_width && word->text.size() == width;
    const double value = ParsePlainNumber(word->text).value_or(0);
    padded += word->text[0] == '0' ? word->count : 0;
    if (std::abs(value) < 0x1p53) continue;
    ++long_words;
    long_values.insert(value);
  }
  const bool collide = long_values.size() < long_words;
  const bool are_codes = census.are_whole && (have_one_width || 5 * padded >= census.cells);
  if (!collide &&
      (!are_codes || (census.variety() > 0.8 && (census.survey.is_alone || census.distinct < 8))))
    return {Role::kNumber};
  if (census.nearly_all_differ() && !census.survey.is_alone)
    return {Role::kId, "codes that nearly all differ; " + Mention(Option::kNumeric) +
                           " reads them as numbers"};
  if (collide && (census.variety() > 0.5 || !census.are_whole)) return census.Fault();
  return {Role::kCategory,
          fmt::format("numbers such as {} are spelled as codes", Quoted(census.words[0]->text))};
}

ColumnType JudgeMixture(const Census& census) {
  const std::vector<const Word*>& words = census.words;
  const size_t numbers = census.survey.numbers.size();
  const auto error =
      std::ranges::find_if(words, [](const Word* word) { return IsErrorValue(word->text); });
  // Words among few numbers that repeat are categories, as "3+" is among 0, 1 and 2.
  const bool are_few = numbers <= kFewNumbers &&
                       ((numbers <= 4 && census.are_whole) || 2 * numbers <= census.number_cells);
  const bool are_codes =
      census.are_whole && words.size() >= 3 &&
      Mostly(words,
             [](const std::string& text) { return IsMixedCode(text) || IsCodeNumber(text); }) &&
      (words.size() > kFewNumbers || 10 * census.number_cells <= 9 * census.cells);
  // Placeholders, such as "-" and "ND", can fill most of a column of numbers.
  const bool has_placeholders =
      ((words.size() <= 2 || !census.are_whole) && numbers > words.size()) ||
      (words.size() <= kFewNumbers && numbers > kFewNumbers);
  if (are_codes && !are_few && census.variety() > 0.5)
    return {Role::kId, "codes that nearly all differ"};
  if (2 * census.number_cells < census.cells && (are_codes || !has_placeholders))
    return JudgeWords(census);
  if (error != words.end()) return {.strays = {*error}};
  if (!are_few && !are_codes) return census.Fault();
  return {Role::kCategory, fmt::format("it has {}words such as {}",
                                       are_few ? "few different numbers, and " : "numbers and ",
                                       Quoted(words[0]->text))};
}

}  // namespace

void ColumnSurvey::SortWords(const MissingWords& missing) {
  real_words.clear();
  missing_cells = 0;
  for (const Word& word : words.words()) {
    if (missing.Has(word.text)) {
      missing_cells += word.count;
    } else {
      real_words.push_back(&word);
    }
  }
}

size_t NumbersNeeded(const ColumnSurvey& survey, uint64_t rows, bool has_fraction) {
  const bool are_mostly_numbers = 2 * (rows - survey.words.total()) >= rows - survey.missing_cells;
  const bool may_be_codes = !has_fraction && (survey.real_words.size() >= 3 ||
                                              std::ranges::any_of(survey.real_words, IsCodeWord));
  return are_mostly_numbers && !may_be_codes ? kFewNumbers : kMostCategories;
}

bool CanBeText(const ColumnSurvey& survey) {
  return !survey.named_as_id && !survey.real_words.empty() &&
         Mostly(survey.real_words, IsSeveralWords) && !Mostly(survey.real_words, IsDate);
}

ColumnType JudgeColumn(const ColumnSurvey& survey, uint64_t rows) {
  const std::vector<const Word*>& words = survey.real_words;
  if (survey.missing_cells == rows) return {Role::kIgnored, "empty"};
  if (survey.declared == Role::kCategory || survey.declared == Role::kText)
    return {*survey.declared};
  if (words.empty()) return {Role::kNumber};
  if (survey.declared == Role::kNumber) {
    ColumnType type;
    std::ranges::remove_copy_if(words, std::back_inserter(type.strays), IsCodeWord);
    return type;
  }
  Census census = {.survey = survey, .cells = rows - survey.missing_cells};
  if (survey.deferred) {
    census.distinct = survey.deferred->CountDistinct(survey.words);
    census.cells = survey.words.total() + survey.deferred->size();
    return JudgeWords(census);
  }
  census.number_cells = rows - survey.words.total();
  census.distinct = static_cast<double>(words.size() + survey.numbers.size());
  census.are_whole = std::ranges::all_of(survey.numbers, IsWhole);
  if (survey.named_as_id) return JudgeWords(census);
  return std::ranges::all_of(words, IsCodeWord) ? JudgeCodeNumbers(census) : JudgeMixture(census);
}

std::string PlainText(std::string_view word, DecimalMark mark) {
  const std::optional<double> number = ReadingsOf(word).Under(mark);
  return number && std::abs(*number) < 0x1p53 ? NumberText(*number)
                                              : std::string(TrimInvisible(word));
}

}  // namespace novikoff
