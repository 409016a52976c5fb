#include "separability/signed_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

#include "base/random.h"
#include "model/linear/linear_scorer.h"

namespace novikoff {
namespace {

std::vector<std::pair<size_t, double>> NonZeros(const Matrix& matrix, size_t row) {
  std::vector<std::pair<size_t, double>> entries;
  ForEachValue(matrix, row, [&](size_t column, double value) {
    if (value != 0) entries.emplace_back(column, value);
  });
  return entries;
}

}  // namespace

uint64_t HashOfRow(const Matrix& matrix, size_t row) {
  uint64_t hash = 0;
  ForEachValue(matrix, row, [&](size_t column, double value) {
    hash += value == 0 ? 0 : Random::Mix(std::bit_cast<uint64_t>(value) + column * 0x9e3779b9);
  });
  return hash;
}

std::vector<double> Leads(const SignedRows& data, std::span<const double> plane, Job& job) {
  Buffer<double> scores(data.features.rows);
  LinearScorer(plane.first(data.features.columns), plane.last(1), true, data.features)
      .Predict({}, scores, job);
  std::vector<double> leads(data.rows.size());
  for (size_t i = 0; i < leads.size(); ++i)
    leads[i] = data.Sign(data.rows[i]) * scores[data.rows[i]];
  return leads;
}

double Radius(const SignedRows& data, Job& job) {
  double largest = 0;
  std::mutex mutex;
  job.ForRanges(data.rows.size(), 4 * RowWork(data.features), [&](size_t begin, size_t end) {
    double own = 0;
    for (const uint32_t row : data.rows.subspan(begin, end - begin)) {
      double square = 0;
      data.ForEach(row, [&](size_t, double value) { square += value * value; });
      own = std::max(own, square);
    }
    const std::lock_guard lock(mutex);
    largest = std::max(largest, own);
  });
  return std::sqrt(largest);
}

std::vector<uint32_t> FirstEqualRows(const SignedRows& data, Job& job) {
  std::vector<uint64_t> hashes(data.rows.size());
  job.ForRanges(hashes.size(), 4 * RowWork(data.features), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) hashes[i] = HashOfRow(data.features, data.rows[i]);
  });
  constexpr uint32_t kEmpty = UINT32_MAX;
  const size_t mask = std::bit_ceil(2 * hashes.size()) - 1;
  Buffer<uint32_t> slots(mask + 1, kEmpty);
  std::vector<uint32_t> firsts(hashes.size());
  for (uint32_t i = 0; i < hashes.size(); ++i) {
    if (i % 65536 == 0) job.Poll();
    const auto differs = [&](uint32_t other) {
      return hashes[other] != hashes[i] ||
             NonZeros(data.features, data.rows[other]) != NonZeros(data.features, data.rows[i]);
    };
    size_t slot = hashes[i] & mask;
    while (slots[slot] != kEmpty && differs(slots[slot])) slot = (slot + 1) & mask;
    firsts[i] = slots[slot] = std::min(slots[slot], i);
  }
  return firsts;
}

std::optional<std::pair<uint32_t, uint32_t>> FindContradiction(const SignedRows& data, Job& job) {
  const std::vector<uint32_t> firsts = FirstEqualRows(data, job);
  for (size_t i = 0; i < firsts.size(); ++i) {
    if (data.Sign(data.rows[firsts[i]]) != data.Sign(data.rows[i]))
      return std::pair(data.rows[firsts[i]], data.rows[i]);
  }
  return std::nullopt;
}

}  // namespace novikoff
