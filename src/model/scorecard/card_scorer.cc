#include "model/scorecard/card_scorer.h"

#include <numeric>

#include "base/buffer.h"

namespace novikoff {

CardScorer::CardScorer(const Model& model)
    : card_(RequireScorecard(model)),
      planes_(model.plane_count()),
      is_curved_(card_.has_bands ? 0 : 1),
      zero_is_positive_(model.zero_is_positive) {
  for (uint32_t column = 0; column < model.feature_count; ++column) {
    const Position zero = ColumnLines(card_.layout, column).Find(0);
    bool is_dense = card_.typical[column] != 0;
    for (size_t p = 0; p < planes_ && !is_dense; ++p) is_dense = PointsAt(card_, zero, p) != 0;
    if (is_dense) dense_columns_.push_back(column);
  }
}

// As PointsAt, for all planes. 0 stands for any count of them.
template <size_t kPlanes>
inline void CardScorer::AddPoints(Position position, double* __restrict sums) const {
  if (position.line == kNoLine) return;
  const size_t planes = kPlanes > 0 ? kPlanes : planes_;
  const double* low = &card_.points[position.line * planes];
  const double* high = low + (static_cast<size_t>(position.fraction > 0) & is_curved_) * planes;
  for (size_t p = 0; p < planes; ++p) sums[p] += low[p] + position.fraction * (high[p] - low[p]);
}

// A column at a time, but each row's sum still has the order of the columns.
void CardScorer::AddDenseRows(const Matrix& rows, size_t begin, size_t end, double* sums) const {
  std::array<uint32_t, BlockPositions::kRows> numbers;
  const std::span block(numbers.data(), end - begin);
  std::iota(block.begin(), block.end(), static_cast<uint32_t>(begin));
  BlockPositions found;
  for (size_t column = 0; column < rows.columns; ++column) {
    found.Find(card_.layout, rows, block, column);
    for (size_t i = 0; i < block.size(); ++i) {
      const Position position = {found.lines[i], found.fractions[i]};
      planes_ == 1 ? AddPoints<1>(position, sums + i) : AddPoints<0>(position, sums + i * planes_);
    }
  }
}

void CardScorer::AddSparseRows(const Matrix& rows, size_t begin, size_t end, double* sums) const {
  for (size_t row = begin; row < end; ++row, sums += planes_) {
    ForEachCell(rows, row, dense_columns_, [&](size_t column, double cell) {
      if (std::isinf(cell)) ThrowInfiniteCell(row, column);
      AddPoints<0>(ColumnLines(card_.layout, column).Find(cell), sums);
    });
  }
}

void CardScorer::Predict(const Matrix& rows, std::span<int32_t> classes, std::span<double> scores,
                         Job& job) const {
  const size_t block = std::min(BlockPositions::kRows, 2048 / planes_ + 8);
  const double row_work = RowWork(rows) * static_cast<double>(4 + planes_);
  job.ForRanges(rows.rows, row_work, [&](size_t begin, size_t end) {
    Buffer<double> scratch(scores.empty() ? block * planes_ : 0);
    for (size_t first = begin; first < end; first += block) {
      const size_t last = std::min(end, first + block);
      double* sums = scores.empty() ? scratch.data() : &scores[first * planes_];
      std::fill_n(sums, (last - first) * planes_, 0.0);
      rows.is_sparse() ? AddSparseRows(rows, first, last, sums)
                       : AddDenseRows(rows, first, last, sums);
      for (size_t row = first; row < last; ++row, sums += planes_) {
        for (size_t p = 0; p < planes_; ++p) sums[p] += card_.bias(p);
        if (classes.empty()) continue;
        classes[row] = planes_ == 1
                           ? static_cast<int32_t>(zero_is_positive_ ? sums[0] >= 0 : sums[0] > 0)
                           : static_cast<int32_t>(std::max_element(sums, sums + planes_) - sums);
      }
    }
  });
}

}  // namespace novikoff
