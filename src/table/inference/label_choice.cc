#include "table/inference/label_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/cells/numbers.h"
#include "table/column_names.h"
#include "table/inference/classes.h"

namespace novikoff {
namespace {

struct LikelyLabel {
  size_t column;
  bool is_named;
  size_t values;
  bool has_words;
};

bool IsNamedAsLabel(const Layout& layout, size_t column) {
  return layout.has_header && HintsAtALabel(layout.names[column]);
}

// The likeliest first.
std::vector<LikelyLabel> FindLikelyLabels(const ReadPlan& plan, size_t label, uint64_t rows) {
  constexpr size_t kMostValues = 30;
  const Layout& layout = plan.layout;
  std::vector<LikelyLabel> likely;
  for (size_t column = 0; column < layout.width(); ++column) {
    if (column == label || !plan.HasSlot(column)) continue;
    std::set<std::string> values;
    for (size_t row = 0; row < layout.sample.size() && values.size() <= kMostValues; ++row) {
      const std::string& cell = layout.sample[row][column];
      if (!plan.missing.Has(cell)) values.insert(MatchKey(cell));
    }
    const bool is_named = IsNamedAsLabel(layout, column);
    // A file that is sorted by class shows only one at its start.
    const size_t fewest = layout.sample.size() < rows ? 1 : 2;
    if (values.size() < fewest || values.size() > kMostValues ||
        (2 * values.size() > layout.sample.size() + 1 && !is_named))
      continue;
    likely.push_back({column, is_named, std::max<size_t>(values.size(), 2),
                      !ReadingsOf(*values.begin()).is_number()});
  }
  std::ranges::stable_sort(likely, {}, [](const LikelyLabel& one) {
    return std::tuple(!one.is_named, one.values > 2, !one.has_words, one.values);
  });
  return likely;
}

std::string ListColumns(const Layout& layout, std::span<const LikelyLabel> columns) {
  constexpr size_t kMostListed = 30;
  std::string list;
  for (const LikelyLabel& one : columns.first(std::min(columns.size(), kMostListed)))
    list += (list.empty() ? "" : ", ") + layout.ColumnName(one.column);
  return columns.size() > kMostListed
             ? fmt::format("{} and {} more", list, columns.size() - kMostListed)
             : list;
}

std::string ListLikelyLabels(const LabelColumn& label) {
  const std::vector<LikelyLabel> likely = FindLikelyLabels(label.plan, label.column, label.rows);
  return likely.empty()
             ? "No other column looks like one"
             : "These columns look like labels: " + ListColumns(label.plan.layout, likely);
}

// As "EU" and "NA" are, but not the two answers.
bool IsCapitalCode(const WordList::Word& word) {
  const std::string& text = word.text;
  return text.size() >= 2 && text.size() <= 5 && text != "YES" && text != "NO" && text != "TRUE" &&
         std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

size_t DefaultLabel(const ReadPlan& plan) {
  const Layout& layout = plan.layout;
  size_t last = layout.width() - 1;
  while (last > 0 && !plan.HasSlot(last)) --last;
  std::vector<size_t> named;
  for (size_t column = 0; column < layout.width() && layout.has_header; ++column) {
    const std::string name = Fold(layout.names[column]);
    if (plan.HasSlot(column) && (name == "label" || name == "target")) named.push_back(column);
  }
  return named.size() == 1 && !NamesALabel(layout.names[last]) ? named[0] : last;
}

void CheckMissingLabels(const LabelColumn& label, const WordList& labels, const WordList& missing) {
  if (missing.size() == 0) return;
  const std::string keep = Mention(Option::kMissing, "\"\"");
  for (const WordList::Word& word : missing.words()) {
    if (label.options.missing || !IsCapitalCode(word) ||
        !std::ranges::all_of(labels.words(), IsCapitalCode))
      continue;
    label.source.Fail(
        {Code::kBadLabel, word.line, label.column,
         fmt::format("the label {} may be missing, or a code like the others; use {} if it is a "
                     "class, or {} to leave its rows out",
                     Quoted(word.text), keep, Mention(Option::kMissing, word.text))});
  }
  const Layout& layout = label.plan.layout;
  const bool is_chosen = !label.options.label.empty() ||
                         (layout.has_header && NamesALabel(layout.names[label.column]));
  if (is_chosen && label.rows > 0) return;
  const WordList::Word& first = missing.words()[0];
  const bool is_word = !first.text.empty();
  label.source.Fail(
      {Code::kBadLabel, first.line, label.column,
       fmt::format("the label is missing{}; remove the line if it is one of totals or units. Or "
                   "name the label with {}; rows that lack it are then "
                   "left out{}. {}",
                   is_word ? " (" + Quoted(first.text) + ")" : "", Mention(Option::kLabel),
                   is_word ? ", unless " + keep + " makes that a class" : "",
                   ListLikelyLabels(label))});
}

void CheckLabelVariety(const LabelColumn& label, const WordList& labels) {
  const char* kind = TooVariedForLabels(labels);
  const bool may_be_meant = !label.options.label.empty() && labels.size() <= kMaxClasses &&
                            2 * labels.size() <= label.rows;
  if (kind == nullptr || may_be_meant) return;
  throw DataError(
      Code::kBadLabel,
      fmt::format("{}: the label, {}, has {} different {} in {} rows, too many to be classes{}. "
                  "Name the label with {}. {}",
                  label.source.name(), label.plan.layout.ColumnName(label.column), labels.size(),
                  kind, label.rows,
                  labels.size() > kMaxClasses ? fmt::format(" (the limit is {})", kMaxClasses) : "",
                  Mention(Option::kLabel), ListLikelyLabels(label)),
      label.source.PlaceOf(0, label.column));
}

std::string DoubtLabel(const LabelColumn& label, size_t class_count) {
  const Layout& layout = label.plan.layout;
  const size_t last = layout.width() - 1;
  if (label.column < last && label.plan.HasSlot(last) &&
      std::ranges::contains(FindLikelyLabels(label.plan, label.column, label.rows), last,
                            &LikelyLabel::column)) {
    return fmt::format("the label is {}, by its name; if it should be the last column, {}, use {}",
                       layout.ColumnName(label.column), Quoted(layout.names[last]),
                       Mention(Option::kLabel));
  }
  if (IsNamedAsLabel(layout, label.column)) return "";
  const auto is_number = [&](const Cells& row) {
    return ReadingsOf(row[label.column]).is_number();
  };
  const bool has_numbers = std::ranges::all_of(layout.sample, is_number);
  const bool has_names = layout.has_header;
  // Without names, the search is worth its time only for a label of several classes.
  if (class_count == 2 && (!has_names || std::ranges::none_of(layout.names, HintsAtALabel)))
    return "";
  std::vector<LikelyLabel> likely = FindLikelyLabels(label.plan, label.column, label.rows);
  std::erase_if(likely, [&](const LikelyLabel& one) {
    const bool looks_better = (one.values == 2 && has_names) || (one.has_words && has_numbers);
    return !one.is_named && (class_count == 2 || !looks_better);
  });
  if (likely.empty()) return "";
  return fmt::format("the label is the last column; if it should be {}{}, use {}",
                     likely.size() > 1 ? "one of " : "", ListColumns(layout, likely),
                     Mention(Option::kLabel));
}

}  // namespace novikoff
