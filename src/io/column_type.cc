#include "column_type.h"

#include <algorithm>
#include <cctype>

#include "numbers.h"
#include "text.h"

namespace novikoff {
namespace {

using Word = WordList::Word;

// Each run of digits becomes one '9', and each run of ASCII letters one 'a'.
std::string ShapeOf(std::string_view text) {
  std::string shape;
  for (const char c : text.substr(0, 40)) {
    const char kind =
        IsDigit(c) ? '9' : (std::isalpha(static_cast<unsigned char>(c)) != 0 ? 'a' : c);
    if (shape.empty() || kind != shape.back() || (kind != '9' && kind != 'a')) shape += kind;
  }
  return shape;
}

bool IsDate(const std::string& text) {
  static constexpr std::string_view kShapes[] = {"9-9-9",   "9/9/9", "9.9.9",
                                                 "9. 9. 9", "9:9",   "9年9月"};
  static constexpr std::string_view kMonths[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                                 "jul", "aug", "sep", "oct", "nov", "dec"};
  const std::string shape = ShapeOf(text);
  if (std::any_of(std::begin(kShapes), std::end(kShapes),
                  [&](std::string_view start) { return shape.starts_with(start); }))
    return true;
  const std::string folded = Fold(text.substr(0, 40));
  return std::count(shape.begin(), shape.end(), '9') >= 2 &&
         std::any_of(std::begin(kMonths), std::end(kMonths), [&](std::string_view month) {
           return folded.find(month) != std::string::npos;
         });
}

bool IsSentence(const std::string& text) { return std::count(text.begin(), text.end(), ' ') >= 4; }

// A number and then a word: "12 kg".
bool IsQuantity(const std::string& text) {
  const std::string shape = ShapeOf(text);
  return shape == "9 a" || shape == "9.9 a" || shape == "9,9 a" || shape == "9.9a" ||
         shape == "9,9.9 a" || shape == "9.9,9 a";
}

// What a failed formula or calculation leaves in a cell.
bool IsErrorValue(const std::string& text) {
  const std::string key = Fold(text);
  return (key.starts_with('#') &&
          (key.ends_with('!') || key.ends_with('?') || key.starts_with("###"))) ||
         key == "inf" || key == "-inf" || key == "+inf" || key == "infinity" ||
         key == "-infinity" || key == "∞";
}

template <class Test>
bool Mostly(const std::vector<const Word*>& words, const Test& test) {
  const auto looked_at = std::min<ptrdiff_t>(std::ssize(words), 500);
  return 10 * std::count_if(words.begin(), words.begin() + looked_at,
                            [&](const Word* word) { return test(word->text); }) >=
         8 * looked_at;
}

ColumnType LeftOut(Role role, std::string reason) { return {role, std::move(reason)}; }

ColumnType JudgeWords(const ColumnSurvey& survey, const std::vector<const Word*>& words,
                      uint64_t cells) {
  const auto distinct = static_cast<double>(words.size() + survey.numbers.size());
  const double variety = survey.abandoned ? 1 : distinct / static_cast<double>(cells);
  if (survey.named_as_id && variety > 0.5) return LeftOut(Role::kId, "an ID");
  if (Mostly(words, IsDate)) return LeftOut(Role::kIgnored, "dates or times");
  if (variety > 0.3 && distinct >= 4 && Mostly(words, IsSentence))
    return LeftOut(Role::kIgnored, "free text");
  if (distinct > kFewNumbers && Mostly(words, IsQuantity))
    return {.odd_word = words[0], .is_fault = true};
  if (variety > 0.8 && distinct >= 8)
    return LeftOut(Role::kId, "an ID or a name: nearly all its values differ");
  return {Role::kCategory};
}

}  // namespace

uint64_t ColumnSurvey::MissingCells() const {
  uint64_t missing = 0;
  for (const Word& word : words.words()) missing += IsMissingWord(word.text) ? word.count : 0;
  return missing;
}

ColumnType JudgeColumn(const ColumnSurvey& survey, uint64_t rows) {
  std::vector<const Word*> words;
  uint64_t missing = 0;
  for (const Word& word : survey.words.words()) {
    if (IsMissingWord(word.text)) {
      missing += word.count;
    } else {
      words.push_back(&word);
    }
  }
  if (missing == rows) return LeftOut(Role::kIgnored, "empty");
  if (survey.declared_categorical) return {Role::kCategory};
  if (words.empty()) return {Role::kNumber};
  const uint64_t number_cells = survey.abandoned ? 0 : rows - survey.words.total();
  if (2 * number_cells < rows - missing) return JudgeWords(survey, words, rows - missing);

  // Mostly numbers. Words among few that repeat are categories, as "3+" is among 0, 1 and 2.
  const size_t distinct = survey.numbers.size();
  const bool are_few = distinct <= kFewNumbers && (distinct <= 4 || 2 * distinct <= number_cells);
  const auto error = std::find_if(words.begin(), words.end(),
                                  [](const Word* word) { return IsErrorValue(word->text); });
  return {Role::kCategory, "", error != words.end() ? *error : words[0],
          !are_few || error != words.end()};
}

bool NamesAnId(const std::string& name, size_t column) {
  static const std::set<std::string> names = {"id",    "uuid",     "guid",       "identifier",
                                              "rowid", "rownames", "row number", "unnamed: 0",
                                              "编号",  "序号"};
  // Spreadsheets and data frames put their row numbers first.
  static const std::set<std::string> first_names = {"",   "#",   "index", "row",
                                                    "no", "no.", "nr",    "nr."};
  const std::string key = Fold(name);
  if (names.contains(key) || (column == 0 && first_names.contains(key))) return true;
  const auto is_break = [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; };
  if (key.size() < 4) return false;
  const char before = name.size() < 3 ? ' ' : name[name.size() - 3];
  const bool ends_camel_case =
      (name.ends_with("Id") || name.ends_with("ID")) && before >= 'a' && before <= 'z';
  return (key.starts_with("id") && is_break(key[2])) ||
         (key.ends_with("id") && is_break(key[key.size() - 3])) || ends_camel_case;
}

std::string CategoryText(std::string_view word, DecimalMark mark) {
  if (IsMissingWord(word)) return "";
  const std::optional<double> number = ReadNumber(word).Under(mark);
  return number && std::abs(*number) < 0x1p53 ? NumberText(*number) : std::string(word);
}

}  // namespace novikoff
