// A Cholesky factor L of a Gram matrix, L L^T = G, whose vectors come and go one at a time.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace novikoff {

// Number is double or a multiple-precision float. The order of operations is fixed.
template <class Number>
class Cholesky {
 public:
  using Vector = std::vector<Number>;

  size_t size() const { return rows_.size(); }

  // Takes the new vector's products with the others, and then with itself. Refuses it if less than
  // `tolerance` of its square lies outside their span.
  bool Append(Vector products, const Number& tolerance) {
    using std::sqrt;
    SolveLower(products);
    Number rest = products.back() - Dot(products, products, size());
    if (!(rest > tolerance * products.back())) return false;
    products.back() = sqrt(rest);
    rows_.push_back(std::move(products));
    return true;
  }

  // Each later row then reaches one column too far, which a rotation mends.
  void Remove(size_t index) {
    using std::sqrt;
    rows_.erase(rows_.begin() + static_cast<ptrdiff_t>(index));
    for (size_t k = index; k < size(); ++k) {
      const Number length = sqrt(rows_[k][k] * rows_[k][k] + rows_[k][k + 1] * rows_[k][k + 1]);
      const Number cosine = rows_[k][k] / length;
      const Number sine = rows_[k][k + 1] / length;
      Number rotated = length;
      for (size_t i = k; i < size(); ++i) {
        rotated = cosine * rows_[i][k] + sine * rows_[i][k + 1];
        rows_[i][k + 1] = cosine * rows_[i][k + 1] - sine * rows_[i][k];
        rows_[i][k] = rotated;
      }
      rows_[k].pop_back();
    }
  }

  // In place, on the first size() values: L^-1 v, L^-T v and G^-1 v.
  void SolveLower(Vector& values) const {
    for (size_t i = 0; i < size(); ++i)
      values[i] = (values[i] - Dot(rows_[i], values, i)) / rows_[i][i];
  }
  void SolveUpper(Vector& values) const {
    for (size_t i = size(); i-- > 0;) {
      values[i] /= rows_[i][i];
      const Number known = values[i];
      for (size_t j = 0; j < i; ++j) values[j] -= known * rows_[i][j];
    }
  }
  void Solve(Vector& values) const {
    SolveLower(values);
    SolveUpper(values);
  }

  // Of the first `count` values. `a` must not be empty.
  static Number Dot(const Vector& a, const Vector& b, size_t count) {
    // Four sums hide the latency of addition. Starting from a value keeps its precision.
    Number first = a[0];
    first = 0;
    Number second = first;
    Number third = first;
    Number fourth = first;
    size_t j = 0;
    for (; j + 4 <= count; j += 4) {
      first += a[j] * b[j];
      second += a[j + 1] * b[j + 1];
      third += a[j + 2] * b[j + 2];
      fourth += a[j + 3] * b[j + 3];
    }
    for (; j < count; ++j) first += a[j] * b[j];
    return (first + third) + (second + fourth);
  }

 private:
  std::vector<Vector> rows_;
};

}  // namespace novikoff
