// Reads a source in the terms of a trained model, a chunk at a time, keeping none of it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "novikoff/table.h"
#include "table/source.h"
#include "table/text_terms.h"

namespace novikoff {

struct ScoringOptions {
  bool with_labels = false;
  // The label's column, if it is not where training had it.
  std::string label = {};
  bool with_ids = false;
  // Columns whose text is wanted as it stands: names, or positions from 1.
  std::vector<std::string> keep = {};
  // A missing number becomes NaN, and not the mean.
  bool keeps_gaps = false;
  // The schema's column of weights, if they are wanted. Rows of weight 0 are then left out.
  std::string weight = {};
};

struct ScoringChunk {
  Matrix features;
  // Classes of the model. Empty unless labels were asked for.
  std::span<const int32_t> labels;
  // Empty unless IDs were asked for, and the source has them.
  std::span<const std::string> ids = {};
  // For each of the kept columns.
  std::vector<std::span<const std::string>> kept = {};
  std::span<const double> weights = {};
};

// Runs on any thread, and returns what is to be done with the chunk alone and in the source's
// order. The chunk is valid until then.
using ScoringWork = std::function<std::function<void()>(const ScoringChunk&)>;

// What the readers for one model can share. With many terms, it takes longer than reading a few
// rows.
struct ScoringSchema {
  ScoringSchema(Schema own, size_t feature_count);

  bool knows_its_label;
  Schema schema;
  // For each column that gives features.
  std::vector<TermFinder> term_finders;
};

class ScoringReader {
 public:
  // Throws DataError if the source lacks a column. The job must outlive the reader.
  ScoringReader(const TableSource& source, const Schema& schema, size_t feature_count,
                const ScoringOptions& options, Job& job)
      : ScoringReader(source, std::make_shared<ScoringSchema>(schema, feature_count), options,
                      job) {}
  ScoringReader(const TableSource& source, std::shared_ptr<const ScoringSchema> shared,
                const ScoringOptions& options, Job& job);

  const std::string& name() const { return source_->name(); }
  // The name of the ID column, if there is one.
  const std::optional<std::string>& id_name() const { return id_name_; }
  // Those of the kept columns. The ID column is not among them.
  const std::vector<std::string>& kept_names() const { return kept_names_; }

  // Either may be called, once. Read returns the count of rows. `skip` is called in the source's
  // order, with a count of rows that have no cell filled and lie between two others.
  uint64_t Read(const ScoringWork& work, const std::function<void(size_t)>& skip = {});
  EncodedRows ReadAll();
  // How many of their values had a category or an index that the model lacks.
  uint64_t unseen() const { return unseen_; }

 private:
  void PlanColumns(const ScoringOptions& options);
  void PlanKept(const std::vector<std::string>& names);
  ScoringChunk ChunkOf(const Matrix& features, const CellReader& chunk) const;

  Job& job_;
  std::shared_ptr<const ScoringSchema> shared_;
  const Schema& schema_;
  std::unique_ptr<SourceReader> source_;
  ReadPlan plan_;
  // Where each of the schema's feature columns, and the label, stands in the source.
  std::vector<size_t> positions_;
  std::optional<size_t> label_;
  std::optional<size_t> id_;
  std::vector<size_t> kept_;
  std::optional<std::string> id_name_;
  std::vector<std::string> kept_names_;
  bool keeps_gaps_;
  uint64_t unseen_ = 0;
};

// Chunks put together, for the callers that need all the rows at once.
class GatheredRows {
 public:
  void Append(const ScoringChunk& chunk);
  EncodedRows Share(size_t class_count) &&;

 private:
  Batch batch_;
};

}  // namespace novikoff
