// What a Table holds.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "table/batch_cache.h"
#include "table/inference/inference.h"

namespace novikoff {

// A cell is a number, NaN if that is missing, or an index into its column's categories. The cells
// of indexed rows are their features.
struct TableData {
  std::string name;
  size_t rows = 0;
  Inferred inferred;
  // A whole number among the features that a double does not hold, if there is one.
  std::string rounded;
  // What reading told the user, for the report.
  std::vector<Message> notes;
  // One of the two is set. The batches on disk have yet to be recoded.
  std::shared_ptr<Batch> in_memory;
  std::unique_ptr<BatchCache> on_disk;

  // Whether a row of cells has some of a column that was left out.
  bool has_unused_slots = false;
  // Whether the cells are the features already.
  bool is_plain = false;

  // Visits all rows until `visit` returns false. On disk, a seed makes each batch a fair sample.
  void ForEachBatch(std::optional<uint64_t> seed, Job& job,
                    const std::function<bool(Batch&)>& visit) const;
};

// Throws DataError if the table was read without them.
void RequireLabels(const Table& table);

}  // namespace novikoff
