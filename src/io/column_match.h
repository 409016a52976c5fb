// Where a model's columns stand in a file that is to be scored.
#pragma once

#include <optional>
#include <vector>

#include "layout.h"
#include "novikoff/schema.h"

namespace novikoff {

// Whether a row is the header, as far as the model's own columns tell.
std::optional<bool> IsHeaderFor(const Schema& schema, const Cells& row);

// For each column of the schema, its position in the file, if it is there. They are matched by name
// if the file has theirs, and else by position. Throws DataError if a feature's column is missing.
std::vector<std::optional<size_t>> MatchColumns(const Schema& schema, const Layout& layout,
                                                const std::string& file,
                                                const ReadOptions& options);

}  // namespace novikoff
