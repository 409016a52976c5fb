#include "model/reason_list.h"

namespace novikoff {

ReasonList::ReasonList(const ColumnTerms& terms, size_t count)
    : terms_(terms), reasons_{.count = count}, places_(terms.columns()) {
  for (size_t column = 0; column < terms.columns(); ++column) {
    reasons_.names.push_back(terms.Name(column));
    if (const size_t words = terms.WordCount(column); words > 0)
      places_[column].assign(words + 1, -1);
  }
}

void ReasonList::Add(std::span<const ColumnTerm> found, size_t rows) {
  const size_t first = reasons_.reasons.size();
  reasons_.reasons.resize(first + rows * reasons_.count);
  for (size_t row = 0; row < rows; ++row) {
    const size_t per_row = found.size() / rows;
    for (size_t rank = 0; rank < per_row; ++rank) {
      const ColumnTerm& term = found[row * per_row + rank];
      if (term.column == kNoColumn) break;
      const bool is_number = places_[term.column].empty();
      reasons_.reasons[first + row * reasons_.count + rank] = {
          static_cast<int32_t>(term.column), is_number ? -1 : WordOf(term),
          is_number ? term.cell : NAN, term.contribution};
    }
  }
}

int32_t ReasonList::WordOf(const ColumnTerm& term) {
  std::vector<int32_t>& places = places_[term.column];
  const bool is_seen = term.cell >= 0 && term.cell + 1 < static_cast<double>(places.size());
  int32_t& place = places[is_seen ? static_cast<size_t>(term.cell) + 1 : 0];
  if (place < 0) {
    place = static_cast<int32_t>(reasons_.words.size());
    reasons_.words.push_back(terms_.Category(term));
  }
  return place;
}

}  // namespace novikoff
