// The one place where cells become features, in training and in scoring.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/parallel.h"
#include "matrix/matrix_buffer.h"
#include "novikoff/table.h"
#include "table/feature_map.h"

namespace novikoff {

// The features that an unseen category sets, so that it scores as its column's average: each
// category's share of the training rows. Of very many, an even sample of the rows stands for all.
using StandIn = std::vector<std::pair<size_t, double>>;
StandIn StandInFor(const FeatureBlock& block, std::span<const double> means);

// How rows of cells stand to a FeatureMap. Each list has an item per block.
struct CellMap {
  // The block's place in a row of cells.
  std::vector<size_t> slots;
  // For each of the cells' own categories, its place among the block's, or -1.
  std::vector<std::vector<int32_t>> codes;
  // Of a column of text, the features of each of the cells' own texts.
  std::vector<MatrixBuffer> texts = {};
  // The cells are the features already.
  bool is_plain = false;
  // A missing number stays NaN, even where the schema has a mean for it.
  bool keeps_gaps = false;
};

// The result may be a view of the cells. Otherwise `consume` frees them on the way.
OwnedMatrix EncodeCells(const Schema& schema, MatrixBuffer& cells, const CellMap& map, Job& job,
                        bool consume = false);

// Encodes the table that the encoder was fitted on a batch at a time. See TableData::ForEachBatch.
void ForEachEncodedBatch(const Encoder& encoder, const Table& table, std::optional<uint64_t> seed,
                         Job& job, const std::function<bool(const Dataset&)>& visit);

}  // namespace novikoff
