// Finds the schema of a training table. Types and classes are known only at its end, so it works in
// two steps, between which the caller holds the batches: in memory, or on disk.
#pragma once

#include <functional>
#include <memory>

#include "base/parallel.h"
#include "novikoff/schema.h"
#include "table/source.h"

namespace novikoff {

using BatchVisitor = std::function<void(const Batch&)>;
// Visits all the batches again.
using Replay = std::function<void(const BatchVisitor&)>;

struct Inferred {
  // Without means, and with every category of the whole table.
  Schema schema;
  // For each column that gives features, its place in a row of cells.
  std::vector<size_t> slots = {};
  bool has_missing_numbers = false;
  // Puts a batch into the terms of the schema: labels become classes, and words categories.
  std::function<void(Batch&, Job&)> recode = {};
  // The name of the column of weights, if there is one.
  std::string weight_column = {};
};

class Inference {
 public:
  // All three must outlive the inference.
  Inference(const SourceReader& source, const TableOptions& options, Job& job)
      : source_(source),
        options_(options),
        job_(job),
        plan_{.layout = source.layout(), .missing = MissingWords(options.missing)} {}
  Inference(const Inference&) = delete;
  Inference& operator=(const Inference&) = delete;
  virtual ~Inference() = default;

  const ReadPlan& plan() const { return plan_; }
  uint64_t rows() const { return rows_; }
  // See TableData.
  const std::string& rounded() const { return rounded_; }

  // 1. Takes in the next chunk, and renumbers its words by the whole table's lists.
  void Add(CellReader& chunk, size_t first_line);
  // 2. Decides the columns and the classes.
  virtual Inferred Settle(const Replay& replay, const WordList& missing_labels) = 0;

 protected:
  virtual void AddCells(CellReader& chunk, size_t first_line) = 0;
  // Throws DataError if the labels cannot be classes.
  virtual void CheckLabels() const = 0;

  const SourceReader& source_;
  const TableOptions& options_;
  Job& job_;
  ReadPlan plan_;
  WordList labels_;

  std::string rounded_;

 private:
  uint64_t rows_ = 0;
};

std::unique_ptr<Inference> InferColumns(const SourceReader& source, const TableOptions& options,
                                        Job& job);
std::unique_ptr<Inference> InferIndices(const SourceReader& source, const TableOptions& options,
                                        Job& job);

}  // namespace novikoff
