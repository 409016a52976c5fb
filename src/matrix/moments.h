// Column statistics, and the scaling that follows from them. Both depend on the values alone, not
// on their storage.
#pragma once

#include <cstdint>
#include <vector>

#include "base/parallel.h"
#include "base/rows.h"
#include "novikoff/data.h"

namespace novikoff {

// See MomentArrays for the fields.
struct Moments {
  uint64_t rows = 0;
  std::vector<double> counts;
  std::vector<double> shifts;
  std::vector<double> sums;
  std::vector<double> squares;
  std::vector<double> peaks;

  Moments() = default;
  explicit Moments(size_t columns) { Widen(columns); }
  size_t columns() const { return counts.size(); }
  void Widen(size_t columns);

  // Rows of a row-major matrix. Adding them in pieces gives the same bits as all at once.
  void Add(const Matrix& matrix, RowList list, Job& job);
  void Merge(const Moments& other);

  double Mean(size_t column) const;
  double Variance(size_t column) const;
  std::vector<double> Means() const;

  // Whether the squares of a column's values stay well within the range of a double.
  bool InRange(size_t column) const;
  bool AllInRange() const;
};

// The mean of each feature, at less cost than its moments.
class MeanRow {
 public:
  void Add(const Matrix& matrix, RowList rows, Job& job);
  std::vector<double> Values() const;

 private:
  // Times 2^-32, so that they cannot overflow.
  std::vector<double> sums_;
  size_t columns_ = 0;
  uint64_t rows_ = 0;
};

// Throws DataError if a column's values differ by more than rounding, but by too small a share of
// their size for a hyperplane in their own units to tell them apart.
void CheckSpreads(const Moments& moments);

// A column that is mostly zeros is divided by the root mean square of the rest, so sparse data
// stays sparse. Any other is centred and divided by its standard deviation. Without `center`, all
// are treated as the former. A 0/1 column of nearly all ones is only centred, and sparse rows
// of length 1 are left as they are. Throws DataError if a column is out of range.
Scaling StandardScaling(const Moments& moments, bool center);

// Over the scaled rows: the mean of |x|^2, and the sum of the columns' variances.
double MeanSquaredNorm(const Moments& moments, const Scaling& scaling);
double TotalVariance(const Moments& moments, const Scaling& scaling);

}  // namespace novikoff
