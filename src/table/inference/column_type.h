// What a column is, judged from all its cells: numbers, categories, or nothing to learn from.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "novikoff/schema.h"
#include "table/cells/cell_reader.h"
#include "table/inference/deferred_words.h"

namespace novikoff {

// More distinct numbers than this, and a word among them is a mistake, not a category.
inline constexpr size_t kFewNumbers = 20;

struct ColumnSurvey {
  WordList words;
  UnitTally units;
  // The distinct numbers. They are gathered only beside words, and only while their count matters.
  std::set<double> numbers;
  // Set once its words have nearly all differed for long.
  std::unique_ptr<DeferredWords> deferred;
  // These two are filled in by SortWords, at the table's end.
  std::vector<const WordList::Word*> real_words;
  uint64_t missing_cells = 0;

  // As the user or the source says.
  std::optional<Role> declared;
  bool named_as_id = false;
  // It is the table's only column but for the label, so it cannot be meant as an ID.
  bool is_alone = false;

  void SortWords(const MissingWords& missing);
};

struct ColumnType {
  Role role = Role::kNumber;
  // For a column that is left out: "an ID", "dates" and so on. For categories that hold numbers,
  // why.
  std::string reason = {};
  // The words that do not belong among its numbers. They are a fault.
  std::vector<const WordList::Word*> strays = {};
};

// How many distinct numbers JudgeColumn needs to see, if the survey has these so far.
size_t NumbersNeeded(const ColumnSurvey& survey, uint64_t rows, bool has_fraction);

ColumnType JudgeColumn(const ColumnSurvey& survey, uint64_t rows);

// Whether most cells have several words, and are no IDs or dates.
bool CanBeText(const ColumnSurvey& survey);

// A number is spelled plainly, so that its spellings have one key.
std::string PlainText(std::string_view word, DecimalMark mark);

}  // namespace novikoff
