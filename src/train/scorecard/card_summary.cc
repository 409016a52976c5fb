#include "train/scorecard/card_summary.h"

#include <fmt/format.h>

#include <bit>

#include "base/random.h"
#include "model/scorecard/lines.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

size_t MostSampled(size_t columns) { return std::clamp<size_t>(4'000'000 / columns, 32, 8192); }

void HalveSample(ColumnTally& tally) {
  Random random(static_cast<uint64_t>(++tally.level));
  std::erase_if(tally.sample, [&](double) { return (random.Next() & 1U) == 0; });
}

// A row is in the samples up to its level. Chance decides it, since files may repeat a pattern.
int LevelOfRow(uint64_t number) { return std::countr_zero(Random::Mix(number + 1)); }

void Tally(double cell, int level, size_t most_sampled, ColumnTally& tally) {
  if (std::isnan(cell)) {
    ++tally.gaps;
    return;
  }
  tally.nonzeros += static_cast<double>(cell != 0);
  tally.least = std::min(tally.least, cell);
  tally.most = std::max(tally.most, cell);
  if (level < tally.level || cell == 0) return;
  tally.sample.push_back(cell);
  if (tally.sample.size() > most_sampled) HalveSample(tally);
}

void CheckRange(const Matrix& matrix, RowList list, const ColumnTally& tally, size_t column) {
  if (tally.least >= -kLargestKnot && tally.most <= kLargestKnot) return;
  for (const uint32_t row : list) {
    ForEachValue(matrix, row, [&](size_t j, double cell) {
      if (std::isinf(cell)) ThrowInfiniteCell(row, j);
    });
  }
  throw DataError(
      fmt::format("feature {} has values beyond {:.0e}; divide the column by a constant",
                  column + 1, kLargestKnot));
}

}  // namespace

void CardSummary::Add(const Dataset& data, RowList list, Job& job) {
  const Matrix& matrix = data.features;
  class_totals.resize(data.class_count);
  columns.resize(matrix.columns);
  for (const uint32_t row : list) {
    const double weight = data.weights.empty() ? 1 : data.weights[row];
    class_totals[static_cast<size_t>(data.labels[row])] += weight;
    total_square += weight * weight;
    has_whole_weights = has_whole_weights && (weight == 1 || weight == std::floor(weight));
  }

  // Each thread takes a stretch of the columns, and a block of rows at a time.
  constexpr size_t kBlock = 256;
  const size_t most_sampled = MostSampled(columns.size());
  const size_t threads = job.ThreadsFor(4 * static_cast<double>(list.size()) * RowWork(matrix));
  job.ForEach(threads, threads, [&](size_t part, size_t) {
    const size_t begin = columns.size() * part / threads;
    const size_t end = columns.size() * (part + 1) / threads;
    for (size_t first = 0; first < list.size(); first += kBlock) {
      job.Poll();
      const RowList block = list.subspan(first, std::min(kBlock, list.size() - first));
      std::array<int, kBlock> levels{};
      for (size_t i = 0; i < block.size(); ++i) levels[i] = LevelOfRow(rows + first + i);
      for (size_t i = 0; i < block.size() && matrix.is_sparse(); ++i) {
        ForEachValue(matrix, block[i], [&](size_t j, double cell) {
          if (j >= begin && j < end) Tally(cell, levels[i], most_sampled, columns[j]);
        });
      }
      for (size_t j = begin; j < end && !matrix.is_sparse(); ++j) {
        ColumnTally own = std::move(columns[j]);
        for (size_t i = 0; i < block.size(); ++i)
          Tally(DenseValue(matrix, block[i], j), levels[i], most_sampled, own);
        columns[j] = std::move(own);
      }
    }
  });
  rows += list.size();
  for (size_t j = 0; j < columns.size(); ++j) CheckRange(matrix, list, columns[j], j);
}

void CardSummary::Merge(CardSummary other) {
  if (columns.size() != other.columns.size())
    throw DataError("the partitions differ in their number of features");
  rows += other.rows;
  total_square += other.total_square;
  has_whole_weights = has_whole_weights && other.has_whole_weights;
  for (size_t k = 0; k < class_totals.size(); ++k) class_totals[k] += other.class_totals[k];
  for (size_t j = 0; j < columns.size(); ++j) {
    ColumnTally& own = columns[j];
    ColumnTally& added = other.columns[j];
    own.nonzeros += added.nonzeros;
    own.gaps += added.gaps;
    own.least = std::min(own.least, added.least);
    own.most = std::max(own.most, added.most);
    while (own.level != added.level) HalveSample(own.level < added.level ? own : added);
    own.sample.append_range(added.sample);
    while (own.sample.size() > MostSampled(columns.size())) HalveSample(own);
  }
}

}  // namespace novikoff
