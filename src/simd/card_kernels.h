// The vector kernels that train a scorecard. No lane's sums depend on the others, so they give the
// same bits on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace novikoff {

// A row's places on the card, but for the zeros of sparse columns. The high bits of a cell are its
// line, and the low ones its fraction of the way to the next line.
struct PlacedRow {
  std::span<const uint32_t> cells;
  unsigned fraction_bits;
  double fraction_unit;

  // Calls visit(line, fraction) for each cell.
  template <class Visit>
  [[gnu::always_inline]] void ForEachPosition(const Visit& visit) const {
    const uint32_t mask = (1U << fraction_bits) - 1;
    for (const uint32_t cell : cells)
      visit(size_t{cell >> fraction_bits}, static_cast<int32_t>(cell & mask) * fraction_unit);
  }
};

// The kernels take whole vectors, so the lists of scores and steps need room for a multiple of this
// many planes. In the weights, the spare line and the biases at their end give that room.
inline constexpr size_t kPlaneBlock = 8;

struct CardKernels {
  // These two are for three or more classes. The first adds the row's weights to `scores`.
  void (*score)(PlacedRow row, const double* weights, size_t planes, double* scores);
  // Adds each plane's step, times each line's share of the row and its rate. The steps in the room
  // beyond the planes must be -0.0, which changes no weight, not even the sign of a zero.
  void (*update)(PlacedRow row, const double* steps, const double* rates, size_t planes,
                 double* weights);
  // For a survey, whose `sums` have 2 * width items per line, and a spare line at the end. It adds
  // `width` terms to each cell's line, and after them the same terms times the cell's fraction.
  // `terms` lists them twice, and is then filled up with -0.0 as above.
  void (*add_terms)(PlacedRow row, const double* terms, size_t width, double* sums);
};

const CardKernels& GetCardKernels();

}  // namespace novikoff
