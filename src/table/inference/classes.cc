#include "table/inference/classes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "novikoff/data.h"
#include "novikoff/error.h"
#include "table/cells/numbers.h"
#include "table/inference/word_groups.h"

namespace novikoff {
namespace {

struct Class {
  std::string spelling;
  size_t line = 0;
  std::string key;
  uint64_t rows = 0;
  int32_t number = 0;
};
using Classes = std::vector<Class>;

bool IsAffirmative(const std::string& key) {
  static const std::set<std::string> words = {"yes", "y",  "true", "+",   "positive", "ja",
                                              "oui", "si", "sí",   "sim", "да",       "是"};
  return words.contains(key);
}

// Text that runs from right to left, and some ledgers, have "1-" for -1.
std::string WithMinusFirst(std::string_view label) {
  const std::string_view digits = label.substr(0, label.size() - 1);
  const bool moves = label.ends_with('-') && IsDigit(label[0]) && ParsePlainNumber(digits);
  return moves ? "-" + std::string(digits) : std::string(label);
}

// A damaged label must not become a class of its own.
void CheckSpellings(const Classes& classes, uint64_t rows, const SourceReader& source) {
  std::set<std::string> keys;
  for (const Class& group : classes) keys.insert(group.key);
  const auto words =
      std::ranges::count_if(keys, [](const std::string& key) { return !ParsePlainNumber(key); });
  for (const Class& group : classes) {
    const std::string& key = group.key;
    const size_t remark = std::min({key.find(" # "), key.find(" // "), key.find(" % ")});
    const size_t hash = key.find('#');
    const auto is_label = [&](size_t size) { return keys.contains(LabelKey(key.substr(0, size))); };
    const char* cause = nullptr;
    if (IsErrorValue(key) || (words == 1 && classes.size() > 2 && group.rows == 1 && rows >= 10 &&
                              !ParsePlainNumber(key)))
      cause = "is not like the others";
    if (key.ends_with('.') && is_label(key.size() - 1))
      cause = "differs from another only by a full stop";
    if ((remark != std::string::npos &&
         (is_label(remark) || ParsePlainNumber(key.substr(0, remark)))) ||
        (hash != std::string::npos && hash + 2 < key.size() && is_label(hash)))
      cause = "ends in a comment, which a table cannot have";
    if (cause == nullptr) continue;
    source.Fail({Code::kBadLabel, group.line, std::nullopt,
                 fmt::format("the label {} {}; correct it", Quoted(group.spelling), cause)});
  }
}

std::vector<std::string> Spellings(const Classes& classes) {
  std::vector<std::string> spellings;
  for (const Class& group : classes) spellings.push_back(group.spelling);
  return spellings;
}

void MarkPositives(const std::vector<std::string>& items, const std::string& name,
                   Classes& classes) {
  WordFinder finder;
  for (size_t k = 0; k < classes.size(); ++k)
    finder.Add(classes[k].key, classes[k].spelling, static_cast<int32_t>(k));
  finder.AllowOtherFlags();
  const auto find = [&](std::string_view label) { return finder.Find(LabelKey(label), label); };
  for (const std::string& item : items) {
    for (const std::string_view label :
         find(item) >= 0 ? std::vector<std::string_view>{item} : SplitAtCommas(item)) {
      if (find(label) < 0) {
        throw DataError(
            Code::kBadLabel,
            fmt::format("{} {} is not a label in {}; its labels are {}", Mention(Option::kPositive),
                        Quoted(label), name, ListOf(Spellings(classes))),
            {name});
      }
      classes[static_cast<size_t>(find(label))].number = 1;
    }
  }
  if (std::ranges::contains(classes, 0, &Class::number)) return;
  throw DataError(Code::kBadLabel,
                  fmt::format("{} names every label in {}, so no class is left to tell them from",
                              Mention(Option::kPositive), name),
                  {name});
}

// The classes have their numbers, 0 and 1.
void NameTwoClasses(const Classes& classes, Schema& schema) {
  for (const Class& group : classes)
    (group.number == 0 ? schema.rest : schema.positives).push_back(group.spelling);
  const std::string positive = fmt::format("{}", fmt::join(schema.positives, " or "));
  const std::string opposite =
      schema.positives.size() == 1 ? "not " + positive : "not (" + positive + ")";
  schema.classes = {schema.rest.size() == 1 ? schema.rest[0] : opposite, positive};
  if (schema.rest.size() == 1) schema.rest.clear();
  if (schema.positives.size() == 1) schema.positives.clear();
}

}  // namespace

// MatchKey, but a number may also have a decimal comma, or its minus at the end.
std::string LabelKey(std::string_view label) {
  const NumberReadings readings = ReadingsOf(WithMinusFirst(label));
  const bool is_number = readings.unit == 0 && !readings.is_ambiguous() && readings.is_number();
  const double value = readings.Under(DecimalMark::kPoint).value_or(0);
  return is_number && std::abs(value) < 0x1p53 ? NumberText(value) : MatchKey(label);
}

const char* TooVariedForLabels(const WordList& labels) {
  size_t numbers = 0;
  size_t fractions = 0;
  size_t lone = 0;
  for (const WordList::Word& word : labels.words()) {
    const std::optional<double> number = ReadingsOf(word.text).Under(DecimalMark::kPoint);
    numbers += static_cast<size_t>(number.has_value());
    fractions += static_cast<size_t>(number && *number != std::floor(*number));
    lone += static_cast<size_t>(word.count == 1);
  }
  const size_t distinct = labels.size();
  const bool are_numbers = 2 * numbers > distinct;
  const bool mostly_distinct = 2 * distinct > labels.total() && distinct >= (fractions > 0 ? 4 : 8);
  const bool is_measurement =
      are_numbers && distinct > 20 && (fractions > 0 || 10 * lone > distinct);
  if (!mostly_distinct && !is_measurement && distinct <= kMaxClasses) return nullptr;
  return are_numbers ? "numbers" : "values";
}

std::vector<int32_t> SettleClasses(const WordList& labels, const SourceReader& source,
                                   std::optional<size_t> column, const TableOptions& options,
                                   Job& job, Schema& schema) {
  const std::string& name = source.name();

  WordGroups groups =
      GroupWords(labels.words(), LabelKey, options.keep_case, true, source, column, job);
  Classes classes;
  for (const uint32_t first : groups.firsts) {
    const WordList::Word& word = labels.words()[first];
    // Of more than two labels, "2-" may be a grade.
    const std::string_view text = TrimInvisible(word.text);
    classes.push_back({groups.firsts.size() == 2 ? WithMinusFirst(text) : std::string(text),
                       word.line, LabelKey(word.text)});
  }
  for (size_t word = 0; word < labels.size(); ++word)
    classes[static_cast<size_t>(groups.of_word[word])].rows += labels.words()[word].count;
  CheckSpellings(classes, labels.total(), source);
  if (std::ranges::count_if(classes, [](const Class& group) { return group.rows > 0; }) == 1) {
    throw DataError(
        Code::kBadLabel,
        fmt::format(
            "{} has only one class: every row has the label {}; learning needs two or more. "
            "If the label is in another column, name it with {}; if the first row is data, use {}",
            name, Quoted(labels.words()[0].text), Mention(Option::kLabel),
            Mention(Option::kHeader, "no")),
        {name});
  }
  if (!options.positive.empty()) {
    MarkPositives(options.positive, name, classes);
    NameTwoClasses(classes, schema);
  } else if (classes.size() == 2) {
    classes[IsAffirmative(classes[0].key) && !IsAffirmative(classes[1].key) ? 0 : 1].number = 1;
    NameTwoClasses(classes, schema);
  } else {
    schema.classes = Spellings(classes);
    int32_t number = 0;
    for (Class& group : classes) group.number = number++;
  }
  for (const Class& group : classes) {
    if (group.rows != 1 || labels.total() < 5 * classes.size()) continue;
    job.Note(Code::kLabel,
             fmt::format("the label {} has only one row, on {}; is it a slip?",
                         Quoted(group.spelling), source.LineName(group.line)),
             source.PlaceOf(group.line, std::nullopt));
    break;
  }
  for (int32_t& group : groups.of_word) group = classes[static_cast<size_t>(group)].number;
  return std::move(groups.of_word);
}

ClassFinder::ClassFinder(const Schema& schema) {
  for (size_t k = 0; k < schema.classes.size(); ++k) {
    const std::vector<std::string>& members = k == 0 ? schema.rest : schema.positives;
    for (const std::string& label :
         members.empty() ? std::span(&schema.classes[k], 1) : std::span(members)) {
      known_.push_back(label);
      finder_.Add(LabelKey(label), label, static_cast<int32_t>(k));
    }
  }
  finder_.AllowOtherFlags();
}

std::vector<int32_t> ClassFinder::Find(const WordList& labels, std::optional<size_t> column) const {
  std::vector<int32_t> numbers;
  for (const WordList::Word& word : labels.words()) {
    numbers.push_back(Find(word.text));
    if (numbers.back() < 0 && word.count > 0) {
      throw LineError(Code::kBadLabel, word.line, column,
                      fmt::format("the model never saw the label {}; it knows {}. Spell the labels "
                                  "as in the training file",
                                  Quoted(word.text), ListOf(known_, 30)));
    }
  }
  return numbers;
}

int32_t ClassFinder::Find(const std::string& label) const {
  return finder_.Find(LabelKey(label), label);
}

std::vector<int32_t> FindClasses(const Schema& schema, const std::vector<std::string>& labels) {
  const ClassFinder finder(schema);
  std::vector<int32_t> numbers(labels.size());
  std::ranges::transform(labels, numbers.begin(),
                         [&](const std::string& label) { return finder.Find(label); });
  return numbers;
}

}  // namespace novikoff
