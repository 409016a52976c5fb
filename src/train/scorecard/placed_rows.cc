#include "train/scorecard/placed_rows.h"

#include <bit>
#include <numeric>

namespace novikoff {

PlacedRows::PlacedRows(const CardState& state, const Dataset& data, RowList list, Job& job)
    : fraction_bits_(std::min(16U, 32 - static_cast<unsigned>(std::bit_width(state.lines())))),
      fraction_unit_(1.0 / (1U << fraction_bits_)),
      starts_(list.size() + 1),
      labels_(list.size()),
      weights_(data.weights.empty() ? 0 : list.size()) {
  const Matrix& matrix = data.features;
  std::vector<uint32_t> dense_columns;
  for (uint32_t j = 0; j < state.columns(); ++j) {
    if (state.anchors[j] == kNoLine) dense_columns.push_back(j);
  }
  starts_[0] = 0;
  // Counting is worth it only if many of the cells are zeros that will be left out.
  const bool counts_cells = matrix.is_sparse() || 4 * dense_columns.size() < 3 * matrix.columns;
  job.ForRanges(list.size(), counts_cells ? RowWork(matrix) : 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const uint32_t row = list[i];
      // PlaceDense needs one cell to spare.
      const size_t room =
          counts_cells ? CountNonZeros(matrix, row) + dense_columns.size() + 1 : matrix.columns;
      starts_[i + 1] = 1 + std::min(room, matrix.columns);
      labels_[i] = data.labels[row];
      if (!weights_.empty()) weights_[i] = data.weights[row] * state.weight_factor;
    }
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // The room at the end is for the prefetches.
  cells_.resize(starts_[list.size()] + 64);

  constexpr size_t kBlock = BlockPositions::kRows;
  job.ForRanges(list.size(), 16 * RowWork(matrix), [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end && !matrix.is_sparse(); first += kBlock)
      PlaceDense(state, matrix, list.subspan(first, std::min(kBlock, end - first)), first);
    for (size_t i = begin; i < end && matrix.is_sparse(); ++i) {
      uint32_t* row = &cells_[starts_[i]];
      row[0] = 0;
      ForEachCell(matrix, list[i], dense_columns, [&](size_t column, double cell) {
        const Position position = ColumnLines(state.layout, column).Find(cell);
        if (position.line != kNoLine) row[++row[0]] = Pack(position);
      });
    }
  });
}

// A fraction that rounds to 1 carries over into the next line, as it should.
inline uint32_t PlacedRows::Pack(Position position) const {
  const double scaled = position.fraction * (1U << fraction_bits_) + 0.5;
  return (position.line << fraction_bits_) + static_cast<uint32_t>(static_cast<int32_t>(scaled));
}

void PlacedRows::PlaceDense(const CardState& state, const Matrix& matrix, RowList list,
                            size_t first) {
  std::array<uint32_t*, BlockPositions::kRows> ends;
  for (size_t i = 0; i < list.size(); ++i) ends[i] = &cells_[starts_[first + i] + 1];
  BlockPositions found;
  for (size_t column = 0; column < matrix.columns; ++column) {
    found.Find(state.layout, matrix, list, column);
    const auto keeps_zeros = static_cast<uint32_t>(state.anchors[column] == kNoLine);
    std::array<uint32_t, BlockPositions::kRows> packed;
    for (size_t i = 0; i < list.size(); ++i) packed[i] = Pack({found.lines[i], found.fractions[i]});
    // A cell that is not kept is written over by the next.
    for (size_t i = 0; i < list.size(); ++i) {
      *ends[i] = packed[i];
      ends[i] += static_cast<uint32_t>(found.lines[i] != kNoLine) &
                 (static_cast<uint32_t>(found.cells[i] != 0) | keeps_zeros);
    }
  }
  for (size_t i = 0; i < list.size(); ++i) {
    uint32_t* row = &cells_[starts_[first + i]];
    row[0] = static_cast<uint32_t>(ends[i] - row - 1);
  }
}

}  // namespace novikoff
