// Once a column has its type, what its stored words and numbers become: the indices of its
// categories, or plain numbers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "table/inference/column_type.h"
#include "table/source.h"

namespace novikoff {

struct Recoding {
  size_t slot = 0;
  std::vector<double> of_word = {};
  // For each deferred cell, its word.
  std::vector<int32_t> deferred = {};
  // Empty if the numbers stay as they are.
  std::map<double, int32_t> of_number = {};
};

// For numbers that were kept as words, in case they were codes. One that a double does not hold is
// left in `rounded`.
Recoding RecodeNumbers(const ReadPlan& plan, size_t column, const WordList& words,
                       std::string& rounded);

// Lists the categories, and frees the survey's words.
Recoding RecodeCategories(const SourceReader& source, const ReadPlan& plan, size_t column,
                          ColumnSurvey& survey, std::optional<bool> keep_case, Job& job,
                          std::vector<std::string>& categories);

// The same for the different texts of a column, as they are spelled.
Recoding RecodeTexts(const SourceReader& source, const ReadPlan& plan, size_t column,
                     ColumnSurvey& survey, Job& job, std::vector<std::string>& texts);

void Recode(const std::vector<Recoding>& recodings, MatrixBuffer& cells, Job& job);

[[noreturn]] void ThrowTooManyCategories(const SourceReader& source, size_t column);

}  // namespace novikoff
