// Gathers the public Reasons from terms, batch after batch.
#pragma once

#include "model/column_terms.h"

namespace novikoff {

class ReasonList {
 public:
  // Each row gets `count` reasons. `terms` must outlive the list.
  ReasonList(const ColumnTerms& terms, size_t count);

  // As ColumnTerms::FindReasons gives them. Rows that have fewer are filled up with empty ones.
  void Add(std::span<const ColumnTerm> found, size_t rows);
  Reasons Finish() && { return std::move(reasons_); }

 private:
  int32_t WordOf(const ColumnTerm& term);

  const ColumnTerms& terms_;
  Reasons reasons_;
  // For each column, the places in Reasons::words of an unseen category and then of each of its
  // own, or -1. A text may have very many, so only those that occur are spelled out.
  std::vector<std::vector<int32_t>> places_;
};

}  // namespace novikoff
