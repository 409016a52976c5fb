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
  // As ColumnTerms::FindReasons gives them.
  std::vector<ColumnTerm> reasons = {};

  std::span<const ColumnTerm> ReasonsOf(size_t row) const {
    const size_t count = reasons.size() / chunk.features.rows;
    const auto own = std::span(reasons).subspan(row * count, count);
    return {own.begin(), std::ranges::find(own, kNoColumn, &ColumnTerm::column)};
  }
};

// All that is worked out from a model before any row is seen. The model must outlive it.
struct Preparation {
  Preparation(const Model& own, Job& job);

  const Model& model;
  Scorer scorer;
  std::shared_ptr<const ScoringSchema> schema;
};

class Decider {
 public:
  // The model and the job must outlive the decider.
  Decider(const Model& model, const TableSource& source, ScoringOptions options, size_t reasons,
          Job& job)
      : Decider(std::make_shared<Preparation>(model, job), source, std::move(options), reasons,
                job) {}
  Decider(std::shared_ptr<const Preparation> prepared, const TableSource& source,
          ScoringOptions options, size_t reasons, Job& job);

  const ScoringReader& reader() const { return reader_; }
  // The reasons that a row gets: as many as were asked for, but no more than there can be.
  size_t reason_count() const { return reason_count_; }
  // Null without reasons.
  const ColumnTerms* terms() const { return terms_ ? &*terms_ : nullptr; }

  // As ScoringReader::Read. Without scores, many classes are quicker to tell apart.
  void Read(const std::function<std::function<void()>(Decisions)>& work,
            const std::function<void(size_t)>& skip = {}, bool with_scores = true);

 private:
  Decisions Decide(const ScoringChunk& chunk, bool with_scores) const;

  std::shared_ptr<const Preparation> prepared_;
  const Model& model_;
  Job& job_;
  // The model that is explained, if that is not the model itself.
  std::optional<Model> mean_of_votes_;
  std::optional<ColumnTerms> terms_;
  size_t reason_count_ = 0;
  ScoringReader reader_;
};

}  // namespace novikoff
