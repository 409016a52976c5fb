#include "matrix/moments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "matrix/checks.h"
#include "simd/column_kernels.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {
namespace {

// Of a variance, over the squared mean.
constexpr double kLeastSpread = 1e-28;

// A column's non-zero values, or any other group of values.
struct Group {
  double count;
  double mean;
  // The sum of squared deviations from the mean.
  double scatter;
};

Group NonZeros(const Moments& moments, size_t column) {
  const double count = moments.counts[column];
  if (count == 0) return {0, 0, 0};
  const double offset = moments.sums[column] / count;
  return {count, moments.shifts[column] + offset,
          std::max(0.0, moments.squares[column] - offset * moments.sums[column])};
}

Group Join(const Group& a, const Group& b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const double count = a.count + b.count;
  const double gap = b.mean - a.mean;
  return {count, a.mean + gap * (b.count / count),
          a.scatter + b.scatter + gap * gap * (a.count * b.count / count)};
}

Group AllValues(const Moments& moments, size_t column) {
  return Join(NonZeros(moments, column),
              {static_cast<double>(moments.rows) - moments.counts[column], 0, 0});
}

void CheckRange(const Moments& moments, size_t column) {
  if (moments.InRange(column)) return;
  throw DataError(fmt::format(
      "feature {} has values of about {:.0e}, too extreme to square; multiply the column by a "
      "constant that brings them between 1e-100 and 1e100",
      column + 1, moments.peaks[column]));
}

// Whether the rows are wide, sparse and of length 1, as TF-IDF leaves them. Their columns have been
// weighted on purpose.
bool HasUnitRows(const Moments& moments) {
  if (moments.columns() < 100 || !moments.AllInRange()) return false;
  const double values = std::accumulate(moments.counts.begin(), moments.counts.end(), 0.0);
  return 4 * values < static_cast<double>(moments.rows * moments.columns()) &&
         std::abs(MeanSquaredNorm(moments, {}) - 1) < 0.05;
}

size_t RowsBetweenPolls(const Matrix& matrix) {
  return static_cast<size_t>(1e7 / RowWork(matrix)) + 1;
}

// Columns `begin` to `end`. Meanwhile each one's sums lie side by side, so a value meets one line
// of the cache instead of five.
void AddSparse(const Matrix& matrix, RowList rows, size_t begin, size_t end,
               const MomentArrays& arrays, Job& job) {
  Buffer<ColumnMoments> own(end - begin);
  for (size_t j = begin; j < end; ++j) own[j - begin] = ColumnMoments::Of(arrays, j);
  for (size_t i = 0, next_poll = 0; i < rows.size(); ++i) {
    constexpr size_t kAhead = 8;
    if (i == next_poll) {
      job.Poll();
      next_poll += RowsBetweenPolls(matrix);
    }
    if (i + kAhead < rows.size()) PrefetchRow(matrix, rows[i + kAhead]);
    ForEachValue(matrix, rows[i], [=, data = own.data()](size_t column, double value) {
      if (column - begin < end - begin) data[column - begin].Add(value);
    });
  }
  for (size_t j = begin; j < end; ++j) own[j - begin].StoreIn(arrays, j);
}

}  // namespace

void Moments::Widen(size_t columns) {
  for (std::vector<double>* field : {&counts, &shifts, &sums, &squares, &peaks})
    field->resize(columns);
}

void Moments::Add(const Matrix& matrix, RowList list, Job& job) {
  const MomentArrays arrays = {counts.data(), shifts.data(), sums.data(), squares.data(),
                               peaks.data()};
  if (matrix.is_sparse()) {
    // Each thread takes a stretch of the columns, so every sum keeps its order.
    const size_t threads =
        columns() < 4096 ? 1 : job.ThreadsFor(static_cast<double>(list.size()) * RowWork(matrix));
    job.ForEach(threads, threads, [&](size_t index, size_t /*worker*/) {
      AddSparse(matrix, list, columns() * index / threads, columns() * (index + 1) / threads,
                arrays, job);
    });
  } else {
    const size_t block = RowsBetweenPolls(matrix);
    for (size_t first = 0; first < list.size(); first += block) {
      job.Poll();
      GetColumnKernels().add_moments(
          matrix, list.subspan(first, std::min(block, list.size() - first)), arrays);
    }
  }
  rows += list.size();
  if (!std::all_of(sums.begin(), sums.end(), [](double sum) { return std::isfinite(sum); })) {
    CheckRowsAreFinite(matrix, list, job);
  }
}

void Moments::Merge(const Moments& other) {
  for (size_t j = 0; j < columns(); ++j) {
    const Group joined = Join(NonZeros(*this, j), NonZeros(other, j));
    counts[j] = joined.count;
    shifts[j] = joined.mean;
    sums[j] = 0;
    squares[j] = joined.scatter;
    peaks[j] = std::max(peaks[j], other.peaks[j]);
  }
  rows += other.rows;
}

double Moments::Mean(size_t column) const { return AllValues(*this, column).mean; }

double Moments::Variance(size_t column) const {
  return AllValues(*this, column).scatter / static_cast<double>(rows);
}

std::vector<double> Moments::Means() const {
  std::vector<double> means(columns());
  for (size_t j = 0; j < columns(); ++j) means[j] = Mean(j);
  return means;
}

bool Moments::InRange(size_t column) const {
  return peaks[column] == 0 || (peaks[column] >= 1e-100 && peaks[column] <= 1e100);
}

bool Moments::AllInRange() const {
  for (size_t j = 0; j < columns(); ++j) {
    if (!InRange(j)) return false;
  }
  return true;
}

void MeanRow::Add(const Matrix& matrix, RowList rows, Job& job) {
  const RowKernels& kernels = RowKernelsFor(matrix);
  columns_ = matrix.columns;
  sums_.resize(PaddedSize(columns_));
  const size_t lookahead = LookaheadFor(matrix);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (++rows_ % 4096 == 0) job.Poll();
    if (i + lookahead < rows.size()) PrefetchRow(matrix, rows[i + lookahead]);
    kernels.add(matrix, rows[i], 0x1p-32, sums_.data());
  }
}

std::vector<double> MeanRow::Values() const {
  std::vector<double> means(columns_);
  for (size_t j = 0; j < columns_; ++j) means[j] = sums_[j] / static_cast<double>(rows_) * 0x1p32;
  return means;
}

void CheckSpreads(const Moments& moments) {
  for (size_t j = 0; j < moments.columns(); ++j) {
    // Rounding does not move a number of ordinary size by a whole unit.
    if (moments.peaks[j] < 1e12 || moments.peaks[j] > 1e20) continue;
    const double mean = moments.Mean(j);
    const double variance = moments.Variance(j);
    if (variance < 0.01 || variance >= kLeastSpread * mean * mean) continue;
    throw DataError(
        Code::kBadCell,
        fmt::format(
            "feature {} varies by only about {:.2g} around {:.0f}, too little for weights in "
            "double precision; subtract a constant from the column",
            j + 1, std::sqrt(variance), mean));
  }
}

Scaling StandardScaling(const Moments& moments, bool center) {
  Scaling scaling = {std::vector<double>(moments.columns(), 0),
                     std::vector<double>(moments.columns(), 1)};
  if (HasUnitRows(moments)) return scaling;
  for (size_t j = 0; j < moments.columns(); ++j) {
    CheckRange(moments, j);
    const Group non_zeros = NonZeros(moments, j);
    double square = 0;
    if (center && 2 * non_zeros.count >= static_cast<double>(moments.rows)) {
      scaling.centers[j] = moments.Mean(j);
      square = moments.Variance(j);
      // Magnifying a spread that is mere rounding would ruin the weights in the file's units.
      const double mean_square = scaling.centers[j] * scaling.centers[j];
      if (square < kLeastSpread * mean_square) square = mean_square;
      // Nor must the few rows that lack a nearly universal category become far-off ones.
      const bool is_flag = non_zeros.scatter == 0;
      if (is_flag && non_zeros.count > 0.95 * static_cast<double>(moments.rows))
        square = mean_square;
    } else if (non_zeros.count > 0) {
      square = non_zeros.scatter / non_zeros.count + non_zeros.mean * non_zeros.mean;
    }
    if (square > 0) scaling.factors[j] = 1 / std::sqrt(square);
  }
  return scaling;
}

double MeanSquaredNorm(const Moments& moments, const Scaling& scaling) {
  double sum = TotalVariance(moments, scaling);
  for (size_t j = 0; j < moments.columns(); ++j) {
    const double mean = scaling.empty()
                            ? moments.Mean(j)
                            : (moments.Mean(j) - scaling.centers[j]) * scaling.factors[j];
    sum += mean * mean;
  }
  return sum;
}

double TotalVariance(const Moments& moments, const Scaling& scaling) {
  double sum = 0;
  for (size_t j = 0; j < moments.columns(); ++j) {
    CheckRange(moments, j);
    const double factor = scaling.empty() ? 1 : scaling.factors[j];
    sum += moments.Variance(j) * factor * factor;
  }
  return sum;
}

}  // namespace novikoff
