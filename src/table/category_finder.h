// Finds which of a column's categories a cell stands for.
#pragma once

#include <map>

#include "novikoff/table.h"
#include "table/cells/missing_words.h"
#include "table/cells/word_finder.h"

namespace novikoff {

class CategoryFinder {
 public:
  // The first two must outlive the finder. `lost_words` are those of ArrowOptions.
  CategoryFinder(const Column& column, const MissingWords& missing,
                 const std::vector<std::string>& lost_words = {});

  // The category's place, or -1.
  int32_t Find(std::string_view word, DecimalMark mark = DecimalMark::kPoint) const;
  // Whether several categories, such as 007 and 7, have this number's value.
  bool IsShared(std::string_view number) const;
  // What to say of the column's empty cells, if anything.
  const std::string& gap_note() const { return gap_note_; }

 private:
  const MissingWords& missing_;
  WordFinder finder_;
  std::map<std::string_view, int32_t> spelled_;
  std::string gap_note_;
};

}  // namespace novikoff
