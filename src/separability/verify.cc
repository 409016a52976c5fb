// The checker. It shares no code with the solver, and all its arithmetic is on exact fractions.
#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "matrix/checks.h"
#include "novikoff/separability.h"

namespace novikoff {
namespace {

using Fraction = mpq_class;

void Require(bool holds, std::string_view otherwise) {
  if (!holds) throw DataError(std::string(otherwise));
}

Fraction Exactly(double value) {
  Require(std::isfinite(value), "a number is not finite");
  return value;
}

// Figures that were rounded to doubles must be right to nine digits.
bool Agrees(const Fraction& claimed, const Fraction& actual) {
  return abs(claimed - actual) * 1'000'000'000 <= actual;
}

Fraction Square(const Fraction& value) { return value * value; }

// Calls visit(column, value) for the non-zeros of z = y (x, 1).
template <class Visit>
void ForEachInZ(const Separability& claim, const Dataset& data, size_t row, const Visit& visit) {
  const int sign = data.labels[row] == claim.positive ? 1 : -1;
  ForEachValue(data.features, row, [&](size_t column, double value) {
    if (value != 0) visit(column, Exactly(sign * value));
  });
  if (claim.has_bias) visit(data.features.columns, Fraction(sign));
}

// The radius and, for a "yes", the separator, its margin and the bound.
void CheckAllRows(const Separability& claim, const Dataset& data, RowList rows, Job& job) {
  const bool separates = claim.separable == true;
  Require(claim.weights.size() == (separates ? data.features.columns : 0),
          "the separator has the wrong number of weights");
  std::vector<Fraction> plane;
  plane.reserve(claim.weights.size());
  for (const double weight : claim.weights) plane.push_back(Exactly(weight));
  plane.push_back(Exactly(claim.bias));
  Require(claim.has_bias || claim.bias == 0, "the separator has a bias");

  Fraction squared_radius;
  std::optional<Fraction> least_lead;
  for (const uint32_t row : rows) {
    job.Poll();
    Fraction square;
    Fraction lead;
    ForEachInZ(claim, data, row, [&](size_t column, const Fraction& value) {
      square += value * value;
      if (separates) lead += plane[column] * value;
    });
    if (separates && lead <= 0)
      throw DataError(fmt::format("the separator does not put row {} on its side", row + 1));
    squared_radius = std::max(squared_radius, square);
    if (!least_lead || lead < *least_lead) least_lead = lead;
  }
  Require(claim.radius >= 0 && Agrees(Square(Exactly(claim.radius)), squared_radius),
          "the radius is not that of the rows");
  if (!separates)
    return Require(claim.margin == 0 && claim.novikoff_bound == 0,
                   "a margin is given without a separator");

  Fraction squared_length;
  for (const Fraction& value : plane) squared_length += value * value;
  Require(Agrees(squared_length, 1), "the separator is not of unit length");
  const Fraction squared_margin = Square(*least_lead) / squared_length;
  Require(claim.margin > 0 && Agrees(Square(Exactly(claim.margin)), squared_margin),
          "the margin is not that of the separator");
  Require(Agrees(Exactly(claim.novikoff_bound), squared_radius / squared_margin),
          "the bound is not (radius / margin)^2");
}

Fraction WeightOf(const WeightedRow& row, bool exact) {
  if (!exact) return Exactly(row.weight);
  mpz_class whole;
  Require(whole.set_str(row.exact_weight, 10) == 0, "an exact weight is not a whole number");
  return whole;
}

// For unit u, min u.z_i is at most u.(the weighted mean of the z_i), so at most that mean's length.
void CheckWeightedRows(const Separability& claim, const Dataset& data, RowList rows) {
  const bool exact_witness = claim.separable == false && claim.exact;
  std::vector<bool> usable(data.features.rows);
  for (const uint32_t row : rows) usable[row] = true;
  Fraction total;
  for (const WeightedRow& row : claim.rows) {
    Require(row.row < usable.size() && usable[row.row],
            "a row is named twice, or is not in the data");
    usable[row.row] = false;
    Require(WeightOf(row, exact_witness) > 0, "a row's weight is not positive");
    total += WeightOf(row, exact_witness);
  }
  Require(exact_witness ? total > 0 : Agrees(total, 1), "the rows' weights do not add up to 1");

  std::map<size_t, std::pair<Fraction, Fraction>> sums_and_peaks;
  for (const WeightedRow& row : claim.rows) {
    const Fraction weight = WeightOf(row, exact_witness);
    Require(abs(Exactly(row.weight) - weight / total) * 1'000'000'000 <= 1,
            "a weight differs from its exact value");
    ForEachInZ(claim, data, row.row, [&](size_t column, const Fraction& value) {
      auto& [sum, peak] = sums_and_peaks[column];
      sum += weight * value;
      peak = std::max<Fraction>(peak, abs(value));
    });
  }
  Fraction square;
  for (const auto& [column, sum_and_peak] : sums_and_peaks) {
    const Fraction mean = sum_and_peak.first / total;
    square += mean * mean;
    Require(claim.separable != false ||
                abs(mean) <= sum_and_peak.second * (exact_witness ? 0 : 0x1p-45),
            "the witness's two convex hulls do not meet at the point given");
  }
  const Fraction limit = Square(Exactly(claim.margin_limit));
  Require(claim.margin_limit >= 0 && limit >= square && Agrees(limit, square),
          "the limit on the margin does not follow from the rows");
}

}  // namespace

void Verify(const Separability& claim, const Dataset& data, const Context& context) {
  Job job(context);
  CheckDataset(data, job);
  Require(claim.separable ? claim.exact || !*claim.separable : !claim.exact,
          "the verdict and `exact` contradict each other");
  Require(claim.positive >= 0 && static_cast<size_t>(claim.positive) < data.class_count,
          "the class is not in the data");
  const Buffer<uint32_t> rows = ListRows(data);
  CheckWeightedRows(claim, data, rows);
  CheckAllRows(claim, data, rows, job);
}

}  // namespace novikoff
