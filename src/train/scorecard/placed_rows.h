// Training rows whose cells have been given their positions on the card, once for all passes.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "base/parallel.h"
#include "train/scorecard/card_state.h"

namespace novikoff {

class PlacedRows {
 public:
  // A position takes 32 bits, of which the fraction has at least 6.
  static constexpr size_t kMostLines = (size_t{1} << 26U) - 1;

  PlacedRows(const CardState& state, const Dataset& data, RowList list, Job& job);

  size_t size() const { return labels_.size(); }
  const Buffer<int32_t>& labels() const { return labels_; }
  // Empty, or one per row, times CardState::weight_factor.
  const Buffer<double>& weights() const { return weights_; }

  // Calls visit(line, fraction) for each of a row's cells, but for the zeros of sparse columns.
  template <class Visit>
  [[gnu::always_inline]] void ForEachPosition(size_t row, const Visit& visit) const {
    const uint32_t* cell = &cells_[starts_[row]];
    const unsigned bits = fraction_bits_;
    const uint32_t mask = (1U << bits) - 1;
    const double unit = fraction_unit_;
    for (const uint32_t* end = cell + 1 + *cell; ++cell != end;)
      visit(size_t{*cell >> bits}, static_cast<int32_t>(*cell & mask) * unit);
  }

  // Each asks the cache for what will be needed: first the row's start, and later its cells.
  [[gnu::always_inline]] void PrefetchStart(size_t row) const {
    __builtin_prefetch(&starts_[row]);
    __builtin_prefetch(&labels_[row]);
  }
  [[gnu::always_inline]] void PrefetchCells(size_t row) const {
    for (size_t at = 0; at <= 32; at += 16) __builtin_prefetch(cells_.data() + starts_[row] + at);
  }

  // Writes a row's score in each plane.
  void Score(const CardState& state, size_t planes, size_t row, double* scores) const;

 private:
  uint32_t Pack(Position position) const;
  void PlaceDense(const CardState& state, const Matrix& matrix, RowList list, size_t first);

  unsigned fraction_bits_;
  double fraction_unit_;
  // A row is its count of cells, and then the cells.
  Buffer<uint32_t> cells_;
  Buffer<uint64_t> starts_;
  Buffer<int32_t> labels_;
  Buffer<double> weights_;
};

inline void PlacedRows::Score(const CardState& state, size_t planes, size_t row,
                              double* scores) const {
  const double* weights = state.weights.data();
  const double* biases = weights + state.bias_line() * planes;
  if (planes == 1) {
    double sum = biases[0];
    ForEachPosition(row, [&](size_t line, double fraction) {
      sum += weights[line] + fraction * (weights[line + 1] - weights[line]);
    });
    scores[0] = sum;
    return;
  }
  std::copy_n(biases, planes, scores);
  ForEachPosition(row, [&](size_t line, double fraction) {
    const double* low = weights + line * planes;
    const double* high = low + (fraction > 0 ? planes : 0);
    for (size_t p = 0; p < planes; ++p) scores[p] += low[p] + fraction * (high[p] - low[p]);
  });
}

}  // namespace novikoff
