#include "train/scorecard/knots.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/scorecard/lines.h"

namespace novikoff {
namespace {

// A distinct value, and about how many rows have it.
struct ValueRun {
  double value;
  double rows;
};

std::vector<ValueRun> RunsOf(ColumnTally& tally, double zeros) {
  std::vector<double> sample = std::move(tally.sample);
  std::ranges::sort(sample);
  const double each = tally.nonzeros / static_cast<double>(std::max<size_t>(sample.size(), 1));
  std::vector<ValueRun> runs;
  for (const double value : sample) {
    if (runs.empty() || runs.back().value != value) runs.push_back({value, 0});
    runs.back().rows += each;
  }
  if (zeros > 0 || runs.empty())
    runs.insert(std::ranges::lower_bound(runs, 0.0, {}, &ValueRun::value), {0, zeros});
  return runs;
}

double MedianOf(const std::vector<ValueRun>& runs, double rows) {
  double below = 0;
  for (size_t k = 0; k + 1 < runs.size(); ++k) {
    below += runs[k].rows;
    if (2 * below > rows) return runs[k].value;
    if (2 * below == rows) return (runs[k].value + runs[k + 1].value) / 2;
  }
  return runs.back().value;
}

// About twice the cube root of the rows.
double KnotsFor(double rows) {
  constexpr double kMostKnots = 48;
  double count = 2;
  while (count < kMostKnots && count * count * count < 8 * rows) ++count;
  return count;
}

// The number with the fewest digits in a range around `value`.
double Roundest(double value, double least, double most) {
  for (int digits = 0; digits < 15; ++digits) {
    const double rounded = ParsePlainNumber(fmt::format("{:.{}e}", value, digits)).value_or(value);
    if (rounded >= least && rounded <= most && std::abs(rounded) <= kLargestKnot) return rounded;
  }
  return value;
}

// A card is easier to read with round knots. One that many rows have stays, and the outer ones move
// only outwards.
std::vector<double> RoundKnots(const std::vector<ValueRun>& chosen, double many_rows) {
  std::vector<double> knots;
  for (size_t k = 0; k < chosen.size(); ++k) {
    const double value = chosen[k].value;
    const bool is_first = k == 0;
    const bool is_last = k + 1 == chosen.size();
    const double room = std::min(is_first ? HUGE_VAL : value - chosen[k - 1].value,
                                 is_last ? HUGE_VAL : chosen[k + 1].value - value) /
                        3;
    knots.push_back(
        chosen[k].rows >= many_rows || value == 0
            ? value
            : Roundest(value, is_last ? value : value - room, is_first ? value : value + room));
  }
  // Neighbours that are a rounding apart may have met.
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

// Knots at equal steps through the rows that lack the commonest value.
std::vector<double> QuantileKnots(std::span<const ValueRun> runs, double other_rows) {
  // A few rows in a thousand lie beyond the outer knots, so that an outlier cannot stretch a curve.
  const double trimmed = other_rows * 0.002;
  double low = 0;
  double high = 0;
  while ((low += runs.front().rows) < trimmed) runs = runs.subspan(1);
  while ((high += runs.back().rows) < trimmed) runs = runs.first(runs.size() - 1);

  const double count = KnotsFor(other_rows);
  // A column of a few amounts that recur, such as fees, gets a knot for each.
  const auto values = static_cast<double>(runs.size());
  const bool takes_all = values <= count || (values <= 128 && other_rows >= 12 * values);
  const double step = takes_all ? 0 : other_rows / count;
  const double many_rows = std::min(step, std::max(step / 8, 16.0));
  // Some rows that share a value far from the rest, as a 0 that stands for "unknown".
  const double middle_half = runs[3 * runs.size() / 4].value - runs[runs.size() / 4].value;
  const auto is_code = [&](size_t k, size_t inner) {
    return runs[k].rows >= 3 && std::abs(runs[k].value - runs[inner].value) > middle_half * 0.75;
  };
  std::vector<ValueRun> chosen;
  double passed = 0;
  for (size_t k = 0; k < runs.size(); ++k) {
    passed += runs[k].rows;
    // A value that many rows have may be special, and the curve may have to jump on either side of
    // one that very many have.
    const bool is_wanted = k == 0 || k + 1 == runs.size() || passed >= step ||
                           runs[k].rows >= many_rows ||
                           std::max(runs[k - 1].rows, runs[k + 1].rows) >= 4 * step ||
                           (k == 1 && is_code(0, k)) || (k + 2 == runs.size() && is_code(k + 1, k));
    if (!is_wanted) continue;
    chosen.push_back(runs[k]);
    passed = 0;
  }
  return RoundKnots(chosen, many_rows);
}

}  // namespace

bool IsSparse(const ColumnTally& tally, double rows) {
  return 2 * (tally.gaps + tally.nonzeros) < rows;
}

ColumnKnots PlaceKnots(ColumnTally& tally, double rows, bool is_category, bool is_wide,
                       bool is_term) {
  const double zeros = rows - tally.gaps - tally.nonzeros;
  const std::vector<ValueRun> runs = RunsOf(tally, zeros);
  const ValueRun commonest = *std::ranges::max_element(runs, {}, &ValueRun::rows);
  if (is_category) return {{}, commonest.value, false, true};

  ColumnKnots column = {.typical = MedianOf(runs, rows - tally.gaps),
                        .is_sparse = IsSparse(tally, rows),
                        .has_few_values = runs.size() <= 32};
  if (is_term) column = {.typical = 0, .is_sparse = true};
  // So few rows can show no bend.
  if (is_term || (column.is_sparse && tally.nonzeros < (is_wide ? 1000 : 32))) {
    column.knots = {std::min(tally.least, 0.0) + 0.0, 0, std::max(tally.most, 0.0) + 0.0};
    column.knots.erase(std::unique(column.knots.begin(), column.knots.end()), column.knots.end());
  } else {
    column.knots = QuantileKnots(runs, rows - tally.gaps - commonest.rows);
  }
  return column;
}

}  // namespace novikoff
