#include "table/category_finder.h"

#include <fmt/format.h>

#include "table/cells/numbers.h"
#include "table/inference/column_type.h"

namespace novikoff {
namespace {

std::string KeyOf(std::string_view word, DecimalMark mark) {
  return CategoryKey(PlainText(word, mark));
}

}  // namespace

CategoryFinder::CategoryFinder(const Column& column, const MissingWords& missing,
                               const std::vector<std::string>& lost_words)
    : missing_(missing) {
  for (size_t k = 0; k < column.categories.size(); ++k) {
    const std::string& category = column.categories[k];
    finder_.Add(KeyOf(category, DecimalMark::kPoint), category, static_cast<int32_t>(k));
    if (ReadingsOf(category).is_ambiguous() && category != PlainText(category, DecimalMark::kPoint))
      spelled_.emplace(category, static_cast<int32_t>(k));
  }
  finder_.AllowOtherFlags();
  std::vector<std::string> lost;
  std::ranges::copy_if(lost_words, std::back_inserter(lost), [&](const std::string& word) {
    return !missing_.Has(word) && Find(word) >= 0;
  });
  if (lost.empty()) return;
  const int32_t code = Find(lost[0]);
  if (lost.size() == 1 && Find("") < 0 && column.categories[static_cast<size_t>(code)] == lost[0]) {
    finder_.Add("", "", code);
    gap_note_ =
        fmt::format("are taken for the category {}, which pandas reads as missing", ListOf(lost));
  } else {
    gap_note_ = fmt::format(
        "may be the category {}, which pandas reads as missing; score the file by its "
        "path, or read it with keep_default_na=False",
        ListOf(lost));
  }
}

int32_t CategoryFinder::Find(std::string_view word, DecimalMark mark) const {
  if (missing_.Has(word)) return finder_.Find("", "");
  // A code keeps its spelling in the model, decimal mark and all.
  const auto spelled = spelled_.find(word);
  return spelled != spelled_.end() ? spelled->second : finder_.Find(KeyOf(word, mark), word);
}

bool CategoryFinder::IsShared(std::string_view number) const {
  return finder_.IsShared(KeyOf(number, DecimalMark::kPoint));
}

}  // namespace novikoff
