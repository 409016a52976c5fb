#include "separability/witness.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "separability/integer_solver.h"
#include "simd/rows/exact_sum.h"

namespace novikoff {
namespace {

struct Entry {
  size_t member;
  double value;
};

// Calls visit(entries) for each column in which some of the rows are not zero.
template <class Visit>
void ForEachColumn(const SignedRows& data, const std::vector<WeightedRow>& rows, Job& job,
                   const Visit& visit) {
  const auto for_each_entry = [&](const auto& take) {
    for (size_t member = 0; member < rows.size(); ++member) {
      if (member % 16 == 0) job.Poll();
      data.ForEach(rows[member].row, [&](size_t column, double value) {
        if (value != 0) take(column, Entry{member, value});
      });
    }
  };
  // A counting sort, after which each column's place has moved on to its end.
  std::vector<size_t> places(data.features.columns + 2);
  for_each_entry([&](size_t column, const Entry&) { ++places[column + 1]; });
  std::partial_sum(places.begin(), places.end(), places.begin());
  Buffer<Entry> entries(places.back());
  for_each_entry([&](size_t column, const Entry& entry) { entries[places[column]++] = entry; });
  size_t begin = 0;
  for (const size_t end : places) {
    if (end == begin) continue;
    if (end - begin > 256) job.Poll();
    visit(std::span(&entries[begin], end - begin));
    begin = end;
  }
}

// A column times the power of two that makes it whole.
IntegerRow WholeEquation(std::span<const Entry> entries, size_t unknowns) {
  std::vector<std::pair<int64_t, int>> values;
  int least = 0;
  for (const Entry& entry : entries) {
    int exponent = 0;
    const auto digits = static_cast<int64_t>(std::ldexp(std::frexp(entry.value, &exponent), 53));
    const int zeros = std::countr_zero(static_cast<uint64_t>(digits));
    least = std::min(least, values.emplace_back(digits >> zeros, exponent - 53 + zeros).second);
  }
  IntegerRow equation(unknowns);
  for (size_t i = 0; i < entries.size(); ++i) {
    equation[entries[i].member] = mpz_class(values[i].first)
                                  << static_cast<mp_bitcnt_t>(values[i].second - least);
  }
  return equation;
}

}  // namespace

std::vector<WeightedRow> MakeExactWitness(const SignedRows& data,
                                          const std::vector<WeightedRow>& rows, Job& job) {
  std::vector<IntegerRow> equations;
  ForEachColumn(data, rows, job, [&](std::span<const Entry> entries) {
    equations.push_back(WholeEquation(entries, rows.size()));
  });
  const IntegerRow weights = SolveAffineKernel(equations, rows.size(), job);
  mpz_class sum;
  for (const mpz_class& weight : weights) {
    if (weight < 0) return {};
    sum += weight;
  }
  std::vector<WeightedRow> witness;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    witness.push_back({rows[i].row, mpq_class(weights[i], sum).get_d(), weights[i].get_str()});
  }
  return witness;
}

HullPoint MeasureHullPoint(const SignedRows& data, const std::vector<WeightedRow>& rows, Job& job) {
  double total = 0;
  for (const WeightedRow& row : rows) total += row.weight;
  HullPoint point = {.is_zero_but_for_rounding = true};
  ForEachColumn(data, rows, job, [&](std::span<const Entry> entries) {
    ExactSum sum;
    double peak = 0;
    for (const Entry& entry : entries) {
      sum.AddProduct(rows[entry.member].weight, entry.value);
      peak = std::max(peak, std::abs(entry.value));
    }
    const double value = sum.Approximate() / total;
    point.distance = std::hypot(point.distance, value);
    point.is_zero_but_for_rounding =
        point.is_zero_but_for_rounding && std::abs(value) <= 0x1p-46 * peak;
  });
  point.distance *= 1 + 1e-10;
  return point;
}

}  // namespace novikoff
