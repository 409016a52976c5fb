// The vectors that are at right angles to some rows, in exact arithmetic.
#pragma once

#include <gmpxx.h>

#include <span>
#include <vector>

namespace novikoff {

class NullSpace {
 public:
  // With no rows, it is the whole space.
  explicit NullSpace(size_t width);

  // Returns whether the row is independent of those before.
  bool Add(std::span<const mpq_class> row);
  bool Add(std::span<const double> row) {
    return Add(std::vector<mpq_class>(row.begin(), row.end()));
  }

  bool empty() const { return vectors_.empty(); }
  // A largest set of columns that are independent on the rows. The others add no hyperplane.
  const std::vector<size_t>& pivots() const { return pivots_; }
  // A basis of whole numbers. Those of over 53 bits are rounded.
  std::vector<std::vector<double>> WholeBasis() const;

 private:
  // Each has a 1 in its own column, where the others have 0.
  std::vector<std::vector<mpq_class>> vectors_;
  std::vector<size_t> own_columns_;
  std::vector<size_t> pivots_;
};

}  // namespace novikoff
