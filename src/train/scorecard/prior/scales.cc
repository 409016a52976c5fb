#include "train/scorecard/prior/scales.h"

#include <algorithm>
#include <numeric>

namespace novikoff {
namespace {

double MiddleOf(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>((values.size() - 1) / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// The column's own scale, as a multiple of about the range of its middle half, which is returned.
// No length is over two, so that a long tail has little leverage. A wide gap has none at all, nor
// has the empty stretch to a code at either end, such as a 0 that stands for "unknown".
double MeasureKnots(std::span<const double> knots, const double* rows, const double* fractions,
                    std::span<double> lengths) {
  const size_t count = knots.size();
  for (size_t k = 1; k < count; ++k) lengths[k] = knots[k] - knots[k - 1];
  const double spread = MiddleOf({lengths.begin() + 1, lengths.end()}) *
                        std::max(1.0, static_cast<double>(count - 1) / 2);
  const double middle = knots[count / 2];
  for (size_t k = 1; k < count; ++k) {
    const double inner = std::min(std::abs(knots[k] - middle), std::abs(knots[k - 1] - middle));
    const bool is_code = count > 6 && lengths[k] > 0.75 * spread && fractions[k - 1] < 1 &&
                         ((k == 1 && rows[0] >= 3) || (k + 1 == count && rows[k] >= 3));
    const bool is_gap = is_code || (count > 3 && lengths[k] > 8 * std::max(spread, inner));
    lengths[k] = is_gap ? 0 : std::clamp(lengths[k] / spread, 1e-30, 2.0);
  }
  return spread;
}

struct Shape {
  double unit;
  double skewness;
};

// Divides the lengths by a unit. A sparse column's is the root mean square of its other values. Any
// other's is twice its standard deviation, which is about what a 0/1 column spans.
Shape Standardise(std::span<double> lengths, const double* masses, size_t anchor) {
  const size_t count = lengths.size();
  std::vector<double> places(count);
  std::partial_sum(lengths.begin(), lengths.end(), places.begin());
  const double centre = anchor < count
                            ? places[anchor]
                            : std::inner_product(masses, masses + count, places.begin(), 0.0) /
                                  std::accumulate(masses, masses + count, 1e-100);
  double mass = 1e-100;
  double squares = 0;
  double cubes = 0;
  for (size_t k = 0; k < count; ++k) {
    const double offset = places[k] - centre;
    mass += k == anchor ? 0 : masses[k];
    squares += masses[k] * offset * offset;
    cubes += masses[k] * offset * offset * offset;
  }
  const double deviation = std::sqrt(squares / mass);
  if (count == 2 || !(deviation > 1e-6)) return {1, 0};
  const double unit = anchor < count ? deviation : 2 * deviation;
  for (double& length : lengths) length /= unit;
  return {unit, cubes / squares / deviation};
}

}  // namespace

void MeasureScales(const Survey& survey, CardState& state) {
  state.lengths.assign(state.lines(), 0);
  state.log_lengths.assign(state.lines(), 0);
  std::vector<double> units(state.columns());
  std::vector<double> sparse_units;
  for (size_t j = 0; j < state.columns(); ++j) {
    const ColumnLines lines(state.layout, j);
    const size_t first = lines.first();
    const size_t count = lines.knots_end() - first;
    if (count < 2) continue;
    const std::span lengths(&state.lengths[first], count);
    const double spread = MeasureKnots({&state.layout.knots[first], count}, &survey.rows[first],
                                       &survey.fractions[first], lengths);
    const size_t anchor = state.anchors[j] - first;
    const Shape shape = Standardise(lengths, &survey.masses[first], anchor);
    units[j] = spread * shape.unit;
    if (anchor < count) sparse_units.push_back(units[j]);
    if (std::abs(shape.skewness) < 0.7) continue;
    // Knots stand at quantiles, so evening out their distances works as a logarithm would, and for
    // numbers of any sign.
    const std::span log_lengths(&state.log_lengths[first], count);
    for (size_t k = 1; k < count; ++k) log_lengths[k] = std::sqrt(std::sqrt(lengths[k]));
    Standardise(log_lengths, &survey.masses[first], anchor);
  }

  // Many sparse columns of like sizes, such as TF-IDF weights, were scaled on purpose. They share
  // one unit, which keeps their proportions.
  const double shared = sparse_units.size() < 100 ? 0 : MiddleOf(sparse_units);
  for (size_t j = 0; j < state.columns() && shared > 0; ++j) {
    if (state.anchors[j] == kNoLine || units[j] > 16 * shared || 16 * units[j] < shared) continue;
    for (size_t line = state.layout.starts[j]; line < state.layout.starts[j + 1]; ++line) {
      state.lengths[line] *= units[j] / shared;
      state.log_lengths[line] *= units[j] / shared;
    }
  }
}

}  // namespace novikoff
