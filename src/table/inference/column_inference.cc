// The schema of a table of columns: each one's job and type, its categories, and the classes.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/cells/numbers.h"
#include "table/column_names.h"
#include "table/feature_map.h"
#include "table/inference/classes.h"
#include "table/inference/column_type.h"
#include "table/inference/inference.h"
#include "table/inference/label_choice.h"
#include "table/inference/numeric_ids.h"
#include "table/inference/recoding.h"
#include "table/inference/stray_rows.h"

namespace novikoff {
namespace {

// Beyond this many words that nearly all differ, a column's further words are deferred.
constexpr size_t kWordsBeforeDeferring = 100'000;

class ColumnInference : public Inference {
 public:
  ColumnInference(const SourceReader& source, const TableOptions& options, Job& job)
      : Inference(source, options, job) {
    if (options.has_label && layout().width() < 2) {
      throw DataError(
          Code::kBadFile,
          fmt::format(
              "{} has only one column, but needs features and a label; if it has more, name the "
              "separator with {}",
              name(), Mention(Option::kSeparator)),
          {name()});
    }
    Plan();
  }

  Inferred Settle(const Replay& replay, const WordList& missing_labels) override {
    if (label_) CheckMissingLabels(label(), labels_, missing_labels);
    if (rows() == 0) throw DataError(Code::kBadFile, name() + " has no rows of data", {name()});
    for (ColumnSurvey& survey : surveys_) survey.SortWords(plan_.missing);
    CheckForStrayRows({source_, plan_, surveys_, labels_, label_, rows(), last_row_, last_line_,
                       missing_labels.total(), replay});
    CheckLabels();
    Inferred inferred = {{.source = Source::kTable, .has_header = layout().has_header}};
    SettleColumns(JudgeColumns(replay), inferred);
    std::vector<int32_t> classes;
    if (label_) classes = SettleClasses(labels_, source_, label_, options_, job_, inferred.schema);
    if (label_ && options_.label.empty()) {
      const std::string doubt = DoubtLabel(label(), inferred.schema.classes.size());
      if (!doubt.empty()) job_.Note(Code::kLabel, doubt, source_.PlaceOf(0, label_));
    }
    if (inferred.slots.empty()) {
      throw DataError(Code::kBadFile,
                      fmt::format("{} has no column left to learn from; {} or {} keeps one", name(),
                                  Mention(Option::kNumeric), Mention(Option::kCategorical)),
                      {name()});
    }
    inferred.recode = [classes = std::move(classes), recodings = std::move(recodings_)](
                          Batch& batch, Job& job) {
      Renumber(batch.labels, classes);
      Recode(recodings, batch.cells, job);
    };
    if (!options_.weight.empty())
      inferred.weight_column =
          inferred.schema.columns[FindColumn(layout(), options_.weight, Option::kWeight)].name;
    return inferred;
  }

 private:
  const Layout& layout() const { return plan_.layout; }
  const std::string& name() const { return source_.name(); }
  LabelColumn label() const { return {source_, plan_, options_, label_.value_or(0), rows()}; }

  void Plan() {
    std::vector<Use>& uses = plan_.uses;
    uses.assign(layout().width(), Use::kMixed);
    reasons_.resize(layout().width());
    for (const size_t column : FindColumns(layout(), options_.categorical, Option::kCategorical))
      uses[column] = Use::kWords;
    const std::vector<size_t> texts = FindColumns(layout(), options_.text, Option::kText);
    for (const size_t column : texts) {
      if (std::exchange(uses[column], Use::kWords) == Use::kMixed ||
          std::ranges::count(texts, column) > 1)
        continue;
      throw OptionError(fmt::format("{} cannot be in both {} and {}", layout().ColumnName(column),
                                    Mention(Option::kText), Mention(Option::kCategorical)));
    }
    for (const size_t column : FindColumns(layout(), options_.numeric, Option::kNumeric)) {
      if (std::exchange(uses[column], Use::kNumbers) != Use::kWords) continue;
      throw OptionError(fmt::format(
          "{} cannot be in both {} and {}", layout().ColumnName(column), Mention(Option::kNumeric),
          Mention(std::ranges::contains(texts, column) ? Option::kText : Option::kCategorical)));
    }
    for (const size_t column : FindColumns(layout(), options_.ignore, Option::kIgnore)) {
      uses[column] = Use::kSkip;
      reasons_[column] = fmt::format(", as {} says", Mention(Option::kIgnore));
    }
    if (!options_.weight.empty())
      uses[FindColumn(layout(), options_.weight, Option::kWeight)] = Use::kWeight;
    plan_.has_labels = options_.has_label;
    if (options_.has_label) PlanLabel();
    for (const size_t column : texts) {
      if (uses[column] != Use::kLabel) continue;
      throw OptionError(fmt::format("{} is the label, so it cannot be {}; name the label with {}",
                                    layout().ColumnName(column), Mention(Option::kText),
                                    Mention(Option::kLabel)));
    }
    for (size_t column = 0; column < layout().width(); ++column) {
      if (uses[column] == Use::kMixed) PlanDeclared(column);
    }

    plan_.AssignSlots();
    surveys_.resize(plan_.slot_count);
    // Declared numbers without a label are a matrix with gaps, whose columns are all features.
    const bool is_matrix =
        !options_.has_label && std::ranges::all_of(layout().types, [](DeclaredType type) {
          return type == DeclaredType::kNumber || type == DeclaredType::kFlag;
        });
    for (size_t column = 0; column < layout().width(); ++column) {
      if (!plan_.HasSlot(column)) continue;
      ColumnSurvey& survey = surveys_[plan_.slots[column]];
      if (uses[column] == Use::kWords)
        survey.declared = std::ranges::contains(texts, column) ? Role::kText : Role::kCategory;
      if (uses[column] == Use::kNumbers ||
          (is_matrix && layout().types[column] == DeclaredType::kNumber))
        survey.declared = Role::kNumber;
      survey.is_alone = plan_.slot_count == 1;
      survey.named_as_id =
          layout().has_header && !survey.declared && NamesAnId(layout().names[column], column);
      if (survey.named_as_id) uses[column] = Use::kWords;
    }
  }

  void PlanLabel() {
    const size_t column = options_.label.empty()
                              ? DefaultLabel(plan_)
                              : FindColumn(layout(), options_.label, Option::kLabel);
    if (!plan_.HasSlot(column)) {
      throw OptionError(fmt::format("the label, {}, cannot also be ignored or be the weight",
                                    layout().ColumnName(column)));
    }
    plan_.uses[label_.emplace(column)] = Use::kLabel;
  }

  // A type that the source declares is not second-guessed.
  void PlanDeclared(size_t column) {
    switch (layout().types[column]) {
      case DeclaredType::kNone:
      case DeclaredType::kNumber:
      case DeclaredType::kFlag:
        return;
      case DeclaredType::kCategory:
        plan_.uses[column] = Use::kWords;
        return;
      case DeclaredType::kDate:
        reasons_[column] = ": dates or times";
        break;
      case DeclaredType::kUnreadable:
        reasons_[column] = ": its cells are neither numbers nor text";
        break;
    }
    plan_.uses[column] = Use::kSkip;
  }

  void AddCells(CellReader& chunk, size_t first_line) override {
    if (chunk.batch.cells.rows == 0) return;
    last_row_ = std::move(chunk.last_row);
    last_line_ = first_line + chunk.last_line;
    for (size_t column = 0; column < layout().width(); ++column) {
      if (!plan_.HasSlot(column)) continue;
      MergeUnits(chunk.units[plan_.slots[column]], column, first_line);
      if (chunk.words[plan_.slots[column]].size() > 0 || plan_.deferred[plan_.slots[column]])
        MergeWords(chunk, column, first_line);
    }
  }

  void MergeUnits(const UnitTally& chunk, size_t column, size_t first_line) {
    if (chunk.count == 0) return;
    UnitTally& all = surveys_[plan_.slots[column]].units;
    if (all.count == 0) all = {chunk.unit, 0, chunk.example, first_line + chunk.line};
    if (all.unit != chunk.unit)
      throw LineError(Code::kBadCell, chunk.line, column, MixedUnits(chunk.example));
    all.count += chunk.count;
  }

  void MergeWords(CellReader& chunk, size_t column, size_t first_line) {
    const size_t slot = plan_.slots[column];
    ColumnSurvey& survey = surveys_[slot];
    const WordList& words = chunk.words[slot];
    Buffer<double>& cells = chunk.batch.cells.values;
    if (survey.deferred) {
      // A chunk that was begun before the deferral has looked its words up.
      for (size_t at = slot; at < cells.size(); at += plan_.slot_count) {
        if (!std::isnan(cells[at])) continue;
        const size_t word = WordOf(cells[at]);
        cells[at] =
            WordCell(kDeferredWord |
                     survey.deferred->Add(word < kDeferredWord ? words.words()[word].text
                                                               : chunk.DeferredWord(cells[at])));
      }
      return;
    }
    const std::vector<int32_t> numbers = survey.words.Merge(words, first_line);
    for (size_t at = slot; at < cells.size(); at += plan_.slot_count) {
      if (std::isnan(cells[at])) cells[at] = WordCell(numbers[WordOf(cells[at])]);
    }
    const size_t distinct = survey.words.size();
    if (!survey.declared && distinct > kWordsBeforeDeferring && 10 * distinct > 9 * rows()) {
      survey.deferred = std::make_unique<DeferredWords>();
      plan_.deferred[slot] = true;
    }
    if (distinct > kMostCategories) ThrowTooManyCategories(source_, column);
  }

  void CheckLabels() const override {
    if (label_) CheckLabelVariety(label(), labels_);
  }

  void GatherNumbers(const std::vector<size_t>& slots, const Replay& replay, bool wants_all) {
    if (slots.empty()) return;
    replay([&](const Batch& batch) {
      for (const size_t slot : slots) {
        ColumnSurvey& survey = surveys_[slot];
        const size_t with_fraction =
            wants_all ? kMostCategories : NumbersNeeded(survey, rows(), true);
        size_t enough = wants_all ? kMostCategories : NumbersNeeded(survey, rows(), false);
        for (size_t at = slot; at < batch.cells.values.size() && survey.numbers.size() <= enough;
             at += plan_.slot_count) {
          const double cell = batch.cells.values[at];
          if (std::isnan(cell)) continue;
          survey.numbers.insert(cell);
          if (cell != std::floor(cell)) enough = with_fraction;
        }
      }
    });
  }

  // A type for each slot.
  std::vector<ColumnType> JudgeColumns(const Replay& replay) {
    std::vector<size_t> mixed;
    for (size_t slot = 0; slot < surveys_.size(); ++slot) {
      const ColumnSurvey& survey = surveys_[slot];
      if (!survey.deferred && survey.words.total() < rows() && !survey.real_words.empty())
        mixed.push_back(slot);
    }
    GatherNumbers(mixed, replay, false);
    std::vector<ColumnType> types;
    std::vector<size_t> plain;
    for (size_t column = 0; column < layout().width(); ++column) {
      if (!plan_.HasSlot(column)) continue;
      const ColumnSurvey& survey = surveys_[plan_.slots[column]];
      const ColumnType& type = types.emplace_back(JudgeColumn(survey, rows()));
      if (survey.deferred && type.strays.empty() && (type.role == Role::kCategory))
        GatherNumbers({plan_.slots[column]}, replay, true);
      if (survey.real_words.empty() && type.role == Role::kNumber && survey.units.count == 0 &&
          !survey.declared && !survey.is_alone)
        plain.push_back(column);
    }
    for (const size_t column : FindNumericIds(plan_, plain, rows(), replay)) {
      types[plan_.slots[column]] = {
          Role::kId, fmt::format("an ID, for its whole numbers do not repeat; {} keeps it",
                                 Mention(Option::kNumeric, std::to_string(column + 1)))};
    }
    FallBackOnText(types, replay);
    return types;
  }

  // With nothing else to learn from, any column of several words to a cell is text. One word in
  // every row is nothing to learn from, and hundreds of sentences are text even if they repeat.
  void FallBackOnText(std::vector<ColumnType>& types, const Replay& replay) {
    for (size_t slot = 0; slot < types.size(); ++slot) {
      const ColumnSurvey& survey = surveys_[slot];
      const std::vector<const WordList::Word*>& words = survey.real_words;
      const bool says_little = types[slot].role == Role::kCategory && !survey.declared &&
                               ((words.size() == 1 && words[0]->count == rows()) ||
                                (words.size() >= 200 && CanBeText(survey)));
      if (GivesFeatures({"", types[slot].role}) && !says_little) return;
    }
    for (size_t slot = 0; slot < types.size(); ++slot) {
      if (surveys_[slot].real_words.size() < 2 || !CanBeText(surveys_[slot])) continue;
      types[slot] = {Role::kText, "there is nothing else to learn from"};
      GatherNumbers({slot}, replay, true);
    }
  }

  void SettleColumns(const std::vector<ColumnType>& types, Inferred& inferred) {
    Schema& schema = inferred.schema;
    std::string gaps;
    uint64_t missing_cells = 0;
    for (size_t column = 0; column < layout().width(); ++column) {
      const std::string& given = layout().names[column];
      Column& settled = schema.columns.emplace_back(
          Column{given, column == label_ ? Role::kLabel : Role::kIgnored});
      if (plan_.HasSlot(column)) settled.role = SettleRole(column, types[plan_.slots[column]]);
      if (!reasons_[column].empty()) {
        job_.Note(Code::kLeftOut, "left out " + layout().ColumnName(column) + reasons_[column],
                  source_.PlaceOf(0, column));
      }
      if (!GivesFeatures(settled)) continue;
      ColumnSurvey& survey = surveys_[inferred.slots.emplace_back(plan_.slots[column])];
      if (settled.role == Role::kNumber) {
        settled.unit = CharacterText(survey.units.unit);
        if (!survey.real_words.empty())
          recodings_.push_back(RecodeNumbers(plan_, column, survey.words, rounded_));
      } else if (settled.role == Role::kText) {
        recodings_.push_back(RecodeTexts(source_, plan_, column, survey, job_, settled.categories));
        continue;
      } else {
        recodings_.push_back(RecodeCategories(source_, plan_, column, survey, options_.keep_case,
                                              job_, settled.categories));
      }
      schema.decimal_comma =
          schema.decimal_comma || layout().decimals[column] == DecimalMark::kComma;
      const uint64_t missing = survey.missing_cells;
      if (missing > 0 && settled.role == Role::kNumber) inferred.has_missing_numbers = true;
      missing_cells += missing;
      if (missing > 0 && gaps.size() < 300)
        gaps += fmt::format("{}{} in {}", gaps.empty() ? "" : ", ", missing,
                            given.empty() ? layout().ColumnName(column) : Quoted(given));
    }
    if (missing_cells == 0) return;
    job_.Note(
        Code::kMissingValues,
        fmt::format("{} missing value(s): {}{}. A scorecard gives them points of their own; other "
                    "models take a missing number for the column's mean",
                    missing_cells, gaps, gaps.size() >= 300 ? ", ..." : ""),
        {name()});
  }

  [[noreturn]] void FailStrays(size_t column,
                               const std::vector<const WordList::Word*>& strays) const {
    const std::string position = std::to_string(column + 1);
    const std::string ways = fmt::format("{} or {}", Mention(Option::kCategorical, position),
                                         Mention(Option::kIgnore, position));
    const auto stray = std::ranges::find_if(
        strays, [](const WordList::Word* word) { return !IsCodeNumber(word->text); });
    if (stray == strays.end()) {
      source_.Fail(
          {Code::kBadCell, strays[0]->line, column,
           fmt::format(
               "whole numbers such as {} have more digits than a double holds, and some would "
               "round to the same; subtract a constant from them, or use {}",
               Quoted(strays[0]->text), ways)});
    }
    std::vector<std::string> words;
    for (auto word = stray; word != strays.end(); ++word) words.push_back((*word)->text);
    const bool may_be_header = !layout().has_header && (*stray)->line == 1;
    source_.Fail(
        {Code::kBadCell, (*stray)->line, column,
         fmt::format("{} is not a number{}, but the column holds numbers; correct the cell or "
                     "empty it, list the words for a missing value with {}, or use {}{}",
                     Quoted(words[0]),
                     words.size() > 1 ? ", nor is " + ListOf({words.begin() + 1, words.end()}) : "",
                     Mention(Option::kMissing), ways,
                     may_be_header ? ", or " + Mention(Option::kHeader, "yes") : "")});
  }

  Role SettleRole(size_t column, const ColumnType& type) {
    const ColumnSurvey& survey = surveys_[plan_.slots[column]];
    if (!type.strays.empty()) FailStrays(column, type.strays);
    if (type.role == Role::kNumber && survey.units.unit == '%' &&
        survey.units.count + survey.words.total() < rows()) {
      source_.Fail({Code::kBadCell, survey.units.line, column, MixedUnits(survey.units.example)});
    }
    if (type.reason.empty()) return type.role;
    if (type.role == Role::kCategory) {
      const size_t line = survey.real_words[0]->line;
      job_.Note(Code::kColumnType,
                fmt::format("read {} as categories: {}, on {}", layout().ColumnName(column),
                            type.reason, source_.LineName(line)),
                source_.PlaceOf(line, column));
    } else if (type.role == Role::kText) {
      job_.Note(Code::kColumnType,
                fmt::format("read {} as text, since {}", layout().ColumnName(column), type.reason),
                source_.PlaceOf(0, column));
    } else {
      reasons_[column] = ": " + type.reason;
    }
    return type.role;
  }

  std::optional<size_t> label_;
  // For each column that is left out, the end of the note that says so.
  std::vector<std::string> reasons_;
  std::vector<ColumnSurvey> surveys_;
  Cells last_row_;
  size_t last_line_ = 0;
  std::vector<Recoding> recodings_;
};

}  // namespace

std::unique_ptr<Inference> InferColumns(const SourceReader& source, const TableOptions& options,
                                        Job& job) {
  return std::make_unique<ColumnInference>(source, options, job);
}

}  // namespace novikoff
