#include "table/inference/recoding.h"

#include <fmt/format.h>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/cells/numbers.h"
#include "table/inference/word_groups.h"

namespace novikoff {
namespace {

double Recoded(const Recoding& recoding, double cell) {
  if (!std::isnan(cell)) return recoding.of_number.empty() ? cell : recoding.of_number.at(cell);
  const size_t word = WordOf(cell);
  return recoding
      .of_word[word < kDeferredWord ? word
                                    : static_cast<size_t>(recoding.deferred[word - kDeferredWord])];
}

}  // namespace

Recoding RecodeNumbers(const ReadPlan& plan, size_t column, const WordList& words,
                       std::string& rounded) {
  Recoding recoding = {plan.slots[column]};
  for (const WordList::Word& word : words.words()) {
    const double value =
        plan.missing.Has(word.text) ? NAN : ParsePlainNumber(word.text).value_or(NAN);
    recoding.of_word.push_back(value);
    if (rounded.empty() && IsRounded(word.text, value)) rounded = word.text;
  }
  return recoding;
}

namespace {

// Puts the column's deferred words and its numbers among its words. The numbers' codes are then
// their places there.
Recoding GatherWords(const SourceReader& source, const ReadPlan& plan, size_t column,
                     ColumnSurvey& survey, Job& job) {
  Recoding recoding = {plan.slots[column]};
  WordList& words = survey.words;
  // The lines of the words that come late are not known. A message then names the first word's.
  const size_t line = words.words()[0].line;
  if (survey.deferred) {
    survey.deferred->ForEach([&](std::string_view word) {
      if (recoding.deferred.size() % 4096 == 0) job.Poll();
      if (!IsText(word))
        throw DataError(Code::kBadCell, source.name() + ": " + NotUtf8(word),
                        source.PlaceOf(0, column));
      recoding.deferred.push_back(words.Add(word, line));
      if (words.size() > kMostCategories) ThrowTooManyCategories(source, column);
    });
    survey.SortWords(plan.missing);
  }
  if (survey.numbers.size() > kMostCategories) ThrowTooManyCategories(source, column);
  for (const double number : survey.numbers)
    recoding.of_number[number] = words.Add(NumberText(number), line, 0);
  return recoding;
}

}  // namespace

Recoding RecodeTexts(const SourceReader& source, const ReadPlan& plan, size_t column,
                     ColumnSurvey& survey, Job& job, std::vector<std::string>& texts) {
  Recoding recoding = GatherWords(source, plan, column, survey, job);
  for (const WordList::Word& word : survey.words.words()) {
    recoding.of_word.push_back(static_cast<double>(texts.size()));
    texts.push_back(plan.missing.Has(word.text) ? "" : word.text);
  }
  survey.real_words = {};
  survey.words = {};
  return recoding;
}

Recoding RecodeCategories(const SourceReader& source, const ReadPlan& plan, size_t column,
                          ColumnSurvey& survey, std::optional<bool> keep_case, Job& job,
                          std::vector<std::string>& categories) {
  Recoding recoding = GatherWords(source, plan, column, survey, job);
  WordList& words = survey.words;
  const auto plain = [&](const std::string& word) {
    return plan.missing.Has(word) ? "" : PlainText(word, plan.layout.decimals[column]);
  };
  const auto key_of = [&](const std::string& word) { return CategoryKey(plain(word)); };
  const WordGroups groups =
      GroupWords(words.words(), key_of, keep_case, false, source, column, job);
  recoding.of_word.assign(groups.of_word.begin(), groups.of_word.end());
  for (auto& [number, code] : recoding.of_number) code = groups.of_word[static_cast<size_t>(code)];
  categories.reserve(groups.firsts.size());
  for (const uint32_t first : groups.firsts) {
    const std::string& word = words.words()[first].text;
    categories.push_back(groups.are_codes && !plan.missing.Has(word) ? word : plain(word));
  }
  survey.real_words = {};
  words = {};
  return recoding;
}

void Recode(const std::vector<Recoding>& recodings, MatrixBuffer& cells, Job& job) {
  if (recodings.empty()) return;
  job.ForRanges(cells.rows, 16.0 * static_cast<double>(recodings.size()),
                [&](size_t begin, size_t end) {
                  for (size_t row = begin; row < end; ++row) {
                    for (const Recoding& recoding : recodings) {
                      double& cell = cells.values[row * cells.columns + recoding.slot];
                      cell = Recoded(recoding, cell);
                    }
                  }
                });
}

void ThrowTooManyCategories(const SourceReader& source, size_t column) {
  throw DataError(
      Code::kOverLimit,
      fmt::format("{}: {} has more categories than the limit of {}; leave it out with {}",
                  source.name(), source.layout().ColumnName(column), kMostCategories,
                  Mention(Option::kIgnore)),
      source.PlaceOf(0, column));
}

}  // namespace novikoff
