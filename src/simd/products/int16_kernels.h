// The 16-bit matrix product behind pocket's error counts.
#pragma once

#include <cstddef>
#include <cstdint>

namespace novikoff {

// Rows come in panels of this many. A panel holds columns 0 and 1 of each of its rows, then columns
// 2 and 3 of each, and so on.
inline constexpr size_t kInt16PanelRows = 64;
// Candidates are taken this many at a time.
inline constexpr size_t kInt16Candidates = 4;

// For each of kInt16Candidates weight vectors, adds to its total the costs of the rows whose dot
// with it is below -threshold. The costs of one call must add up to less than 2^31.
using CountBelowKernel = void (*)(const int16_t* panels, const int32_t* costs, size_t panel_count,
                                  size_t column_pairs, const int16_t* const* candidates,
                                  int32_t threshold, uint64_t* totals);

CountBelowKernel GetCountBelowKernel();

}  // namespace novikoff
