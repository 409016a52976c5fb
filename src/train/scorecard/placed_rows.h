// Training rows whose cells have been given their positions on the card, once for all passes.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "base/parallel.h"
#include "simd/card_kernels.h"
#include "train/scorecard/card_state.h"

namespace novikoff {

class PlacedRows {
 public:
  // A position takes 32 bits, of which the fraction has at least 6.
  static constexpr size_t kMostLines = (size_t{1} << 26U) - 1;

  PlacedRows(const CardState& state, const Dataset& data, RowList list, Job& job);

  size_t size() const { return labels_.size(); }
  // The memory held, in cells of 4 bytes.
  size_t cells() const { return cells_.size() + 3 * size() + 2 * weights_.size(); }
  const Buffer<int32_t>& labels() const { return labels_; }
  // Empty, or one per row, times CardState::weight_factor.
  const Buffer<double>& weights() const { return weights_; }

  PlacedRow operator[](size_t row) const {
    const uint32_t* count = &cells_[starts_[row]];
    return {{count + 1, *count}, fraction_bits_, fraction_unit_};
  }

  // Each asks the cache for what will be needed: first the row's start, and later its cells.
  [[gnu::always_inline]] void PrefetchStart(size_t row) const {
    __builtin_prefetch(&starts_[row]);
    __builtin_prefetch(&labels_[row]);
  }
  [[gnu::always_inline]] void PrefetchCells(size_t row) const {
    for (size_t at = 0; at <= 32; at += 16) __builtin_prefetch(cells_.data() + starts_[row] + at);
  }

  // Writes a row's score in each plane. Several planes need the room that kPlaneBlock tells of.
  void Score(const CardState& state, size_t planes, size_t row, double* scores) const;

 private:
  uint32_t Pack(Position position) const;
  void PlaceDense(const CardState& state, const Matrix& matrix, RowList list, size_t first);

  const CardKernels& kernels_ = GetCardKernels();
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
    (*this)[row].ForEachPosition([&](size_t line, double fraction) {
      sum += weights[line] + fraction * (weights[line + 1] - weights[line]);
    });
    scores[0] = sum;
    return;
  }
  std::copy_n(biases, planes, scores);
  kernels_.score((*this)[row], weights, planes, scores);
}

}  // namespace novikoff
