// Finds a cell's place on a card. Training and scoring share it.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "base/rows.h"
#include "novikoff/model.h"
#include "simd/knot_kernels.h"

namespace novikoff {

inline constexpr size_t kMostCardPoints = 200'000'000;
inline constexpr uint32_t kNoLine = UINT32_MAX;
// The distance between two knots cannot overflow.
inline constexpr double kLargestKnot = 1e300;

// A line, and how far the cell is on the way to the next, from 0 to 1.
struct Position {
  uint32_t line = kNoLine;
  double fraction = 0;
};

// One column's lines.
class ColumnLines {
 public:
  ColumnLines(const CardLayout& layout, size_t column)
      : knots_(layout.knots.data()),
        first_(layout.starts[column]),
        end_(layout.starts[column + 1]),
        is_category_(layout.is_category[column] != 0),
        knots_end_(is_category_ ? first_ : end_ - (std::isnan(knots_[end_ - 1]) ? 1 : 0)) {}

  bool is_category() const { return is_category_; }
  // The knots come first. The lines after them are categories, or the one for a missing number.
  uint32_t first() const { return first_; }
  uint32_t knots_end() const { return knots_end_; }
  uint32_t end() const { return end_; }

  Position Find(double cell) const {
    if (is_category_) {
      const bool is_known = cell >= 0 && cell < end_ - first_;
      return {is_known ? first_ + static_cast<uint32_t>(cell) : kNoLine};
    }
    if (std::isnan(cell)) return {knots_end_ < end_ ? knots_end_ : kNoLine};
    if (knots_end_ - first_ == 1) return {first_};
    // A binary search for the segment, with no branch on the cell.
    const double* knot = knots_ + first_;
    for (size_t count = knots_end_ - first_ - 1; count > 1; count -= count / 2)
      knot += knot[count / 2] <= cell ? count / 2 : 0;
    const double fraction = (std::max(cell, knot[0]) - knot[0]) / (knot[1] - knot[0]);
    const bool is_past = cell >= knot[1];
    return {static_cast<uint32_t>(knot - knots_) + static_cast<uint32_t>(is_past),
            is_past ? 0 : fraction};
  }

 private:
  const double* knots_;
  uint32_t first_;
  uint32_t end_;
  bool is_category_;
  uint32_t knots_end_;
};

// The positions of one column's cells in a block of dense rows. It refuses infinity.
class BlockPositions {
 public:
  static constexpr size_t kRows = 128;

  BlockPositions();
  void Find(const CardLayout& layout, const Matrix& matrix, RowList rows, size_t column);

  std::array<double, kRows> cells;
  std::array<uint32_t, kRows> lines;
  std::array<double, kRows> fractions;

 private:
  const KnotKernels* kernels_;
};

inline double PointsAt(const ScorecardModel& card, Position position, size_t plane) {
  if (position.line == kNoLine) return 0;
  const size_t planes = card.base_points.size();
  const double* points = &card.points[position.line * planes + plane];
  // The last line has none after it, and its fraction is always zero.
  const size_t next = static_cast<size_t>(position.fraction > 0 && !card.has_bands) * planes;
  return points[0] + position.fraction * (points[next] - points[0]);
}

// Calls visit(column, cell) in the order of the columns: for a row's cells that are not zero, and
// for those of the columns in `always`. So sparse rows cost only what they hold.
template <class Visit>
void ForEachCell(const Matrix& rows, size_t row, std::span<const uint32_t> always,
                 const Visit& visit) {
  auto next = always.begin();
  ForEachValue(rows, row, [&](size_t column, double cell) {
    for (; next != always.end() && *next < column; ++next) visit(*next, 0.0);
    const bool is_listed = next != always.end() && *next == column;
    next += is_listed ? 1 : 0;
    if (is_listed || cell != 0) visit(column, cell);
  });
  for (; next != always.end(); ++next) visit(*next, 0.0);
}

// NaN is a missing cell, but infinity is refused. Both count from 0.
[[noreturn]] void ThrowInfiniteCell(size_t row, size_t column);

// Throws OptionError for another kind of model.
const ScorecardModel& RequireScorecard(const Model& model);

// The points of a card that says nothing either way.
double EvenPoints(const ScorecardModel& card);
// The log-odds that one point is worth.
double LogOddsPerPoint(const ScorecardModel& card);

}  // namespace novikoff
