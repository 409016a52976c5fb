#include "train/scorecard/placed_rows.h"

#include <bit>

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
  for (size_t i = 0; i < list.size(); ++i) {
    const uint32_t row = list[i];
    const size_t room = matrix.is_sparse()
                            ? matrix.offset(row + 1) - matrix.offset(row) + dense_columns.size()
                            : matrix.columns;
    starts_[i + 1] = starts_[i] + 1 + std::min(room, matrix.columns);
    labels_[i] = data.labels[row];
    if (!weights_.empty()) weights_[i] = data.weights[row] * state.weight_factor;
  }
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
  // Dense rows all have the same room.
  const size_t room = matrix.columns + 1;
  uint32_t* rows = &cells_[first * room];
  std::array<uint32_t, BlockPositions::kRows> counts{};
  BlockPositions found;
  for (size_t column = 0; column < matrix.columns; ++column) {
    found.Find(state.layout, matrix, list, column);
    const auto keeps_zeros = static_cast<uint32_t>(state.anchors[column] == kNoLine);
    std::array<uint32_t, BlockPositions::kRows> packed;
    for (size_t i = 0; i < list.size(); ++i) packed[i] = Pack({found.lines[i], found.fractions[i]});
    // A cell that is not kept is written over by the next.
    for (size_t i = 0; i < list.size(); ++i) {
      rows[i * room + 1 + counts[i]] = packed[i];
      counts[i] += static_cast<uint32_t>(found.lines[i] != kNoLine) &
                   (static_cast<uint32_t>(found.cells[i] != 0) | keeps_zeros);
    }
  }
  for (size_t i = 0; i < list.size(); ++i) rows[i * room] = counts[i];
}

}  // namespace novikoff
