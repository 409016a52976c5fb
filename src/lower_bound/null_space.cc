#include "lower_bound/null_space.h"

#include <algorithm>

namespace novikoff {

NullSpace::NullSpace(size_t width) : vectors_(width, std::vector<mpq_class>(width)) {
  // The bias, which is last, becomes the first pivot.
  for (size_t k = 0; k < width; ++k) vectors_[k][own_columns_.emplace_back(width - 1 - k)] = 1;
}

bool NullSpace::Add(std::span<const mpq_class> row) {
  std::vector<mpq_class> dots(vectors_.size());
  for (size_t k = 0; k < vectors_.size(); ++k) {
    for (size_t j = 0; j < vectors_[k].size(); ++j) {
      if (row[j] != 0 && vectors_[k][j] != 0) dots[k] += vectors_[k][j] * row[j];
    }
  }
  const auto lost =
      std::ranges::find_if(dots, [](const mpq_class& dot) { return dot != 0; }) - dots.begin();
  const auto pivot = static_cast<size_t>(lost);
  if (pivot == dots.size()) return false;
  for (size_t k = pivot + 1; k < vectors_.size(); ++k) {
    const mpq_class factor = dots[k] / dots[pivot];
    for (size_t j = 0; j < vectors_[k].size() && factor != 0; ++j) {
      if (vectors_[pivot][j] != 0) vectors_[k][j] -= factor * vectors_[pivot][j];
    }
  }
  pivots_.push_back(own_columns_[pivot]);
  vectors_.erase(vectors_.begin() + lost);
  own_columns_.erase(own_columns_.begin() + lost);
  return true;
}

std::vector<std::vector<double>> NullSpace::WholeBasis() const {
  std::vector<std::vector<double>> basis;
  for (const std::vector<mpq_class>& vector : vectors_) {
    mpz_class multiple = 1;
    for (const mpq_class& value : vector) multiple = lcm(multiple, value.get_den());
    // A power of two keeps them within the range of a double.
    const size_t excess = std::max<size_t>(mpz_sizeinbase(multiple.get_mpz_t(), 2), 64) - 64;
    basis.emplace_back();
    for (const mpq_class& value : vector)
      basis.back().push_back(mpq_class(mpq_class(value * multiple) >> excess).get_d());
  }
  return basis;
}

}  // namespace novikoff
