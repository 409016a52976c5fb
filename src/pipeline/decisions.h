// Predicts the rows of a source a chunk at a time, with their reasons, and watches them for drift.
#pragma once

#include <optional>

#include "model/column_terms.h"
#include "model/scorer.h"
#include "table/scoring.h"

namespace novikoff {

struct Decisions {
  ScoringChunk chunk;
  Predictions predictions;
  // The rows' reasons, one row after another, and where each row's begin.
  std::vector<ColumnTerm> reasons = {};
  std::vector<size_t> reason_starts = {0};

  std::span<const ColumnTerm> ReasonsOf(size_t row) const {
    if (reasons.empty()) return {};
    return std::span(reasons).subspan(reason_starts[row],
                                      reason_starts[row + 1] - reason_starts[row]);
  }
};

class Decider {
 public:
  // The model and the job must outlive the decider.
  Decider(const Model& model, const TableSource& source, ScoringOptions options, size_t reasons,
          Job& job);

  const ScoringReader& reader() const { return reader_; }
  // The reasons that a row gets: as many as were asked for, but no more than there are columns.
  size_t reason_count() const { return reason_count_; }
  // Null without reasons.
  const ColumnTerms* terms() const { return terms_ ? &*terms_ : nullptr; }

  // As ScoringReader::Read. Without scores, many classes are quicker to tell apart.
  void Read(const std::function<std::function<void()>(Decisions)>& work,
            const std::function<void(size_t)>& skip = {}, bool with_scores = true);

 private:
  Decisions Decide(const ScoringChunk& chunk, bool with_scores) const;

  const Model& model_;
  Job& job_;
  Scorer scorer_;
  // The model that is explained, if that is not the model itself.
  std::optional<Model> mean_of_votes_;
  std::optional<ColumnTerms> terms_;
  size_t reason_count_ = 0;
  ScoringReader reader_;
};

}  // namespace novikoff
