#include "separability/wolfe.h"

#include <gmpxx.h>

#include <algorithm>
#include <type_traits>

#include "base/buffer.h"
#include "base/rows.h"

namespace novikoff {
namespace {

double ToDouble(double value) { return value; }
double ToDouble(const mpf_class& value) {
  // GMP truncates. Adding what is left rounds to the nearest.
  const double truncated = value.get_d();
  return truncated + mpf_class(value - truncated).get_d();
}

template <class Number>
Number PowerOfHalf(Number value, int exponent) {
  value = 1;
  for (int i = 0; i < exponent; ++i) value /= 2;
  return value;
}

}  // namespace

template <class Number>
Wolfe<Number>::Wolfe(const Number& zero, int bits, Budget& budget)
    : zero_(zero),
      pivot_tolerance_(PowerOfHalf(zero, bits - 6)),
      origin_square_(PowerOfHalf(zero, bits + 10)),
      operation_cost_(std::is_same_v<Number, double> ? 1 : bits / 2),
      budget_(budget),
      lift_(zero),
      square_(zero) {}

template <class Number>
void Wolfe<Number>::Spend(double operations) const {
  budget_.Spend(operations * operation_cost_);
}

template <class Number>
Number Wolfe<Number>::Dot(size_t point, const Vector& vector) const {
  Number sum = zero_;
  if constexpr (std::is_same_v<Number, double>) {
    const double* weights = vector.data();
    double l1_norm = 0;
    kernels_->portable_dots(points_, point, point + 1, &weights, 1, &sum, &l1_norm);
  } else {
    Number term = zero_;
    ForEachValue(points_, point, [&](size_t k, double value) {
      if (value == 0) return;
      term = value;
      term *= vector[k];
      sum += term;
    });
  }
  return sum;
}

template <class Number>
void Wolfe<Number>::MeasureLeads() {
  leads_.resize(points_.rows, zero_);
  if constexpr (std::is_same_v<Number, double>) {
    const double* weights = point_.data();
    Buffer<double> l1_norms(points_.rows);
    kernels_->portable_dots(points_, 0, points_.rows, &weights, 1, leads_.data(), l1_norms.data());
  } else {
    for (size_t i = 0; i < points_.rows; ++i) leads_[i] = Dot(i, point_);
  }
}

template <class Number>
void Wolfe<Number>::AddPoint(size_t point, const Number& factor, Vector& vector) const {
  if constexpr (std::is_same_v<Number, double>) {
    kernels_->add(points_, point, factor, vector.data());
  } else {
    ForEachValue(points_, point, [&](size_t k, double value) { vector[k] += factor * value; });
  }
}

template <class Number>
void Wolfe<Number>::Solve(const Matrix& points, size_t warm) {
  points_ = points;
  kernels_ = &RowKernelsFor(points);
  point_.resize(PaddedSize(points.columns), zero_);
  scratch_.resize(point_.size(), zero_);
  if (corral_.empty()) Start(warm);

  while (!at_origin() && !budget_.spent()) {
    size_t worst = 0;
    Number least = square_;
    MeasureLeads();
    for (size_t i = 0; i < points.rows; ++i) {
      if (leads_[i] < least) {
        least = leads_[i];
        worst = i;
      }
    }
    Spend(static_cast<double>(points.rows) * RowWork(points) / 4);
    if (least >= square_ * (1 - 1e-11) || std::ranges::contains(corral_, worst) || !Enter(worst))
      break;
    const Number before = square_;
    WalkToAffineMinimum();
    UpdatePoint();
    if (square_ >= before) break;
  }
  Refine();
}

template <class Number>
void Wolfe<Number>::Start(size_t warm) {
  double largest = 0;
  for (size_t i = 0; i < points_.rows; ++i) {
    double square = 0;
    ForEachValue(points_, i, [&](size_t, double value) { square += value * value; });
    largest = std::max(largest, square);
  }
  lift_ = largest > 0 ? largest : 1;
  for (size_t i = 0; i < std::max<size_t>(warm, 1) && (i == 0 || !budget_.spent()); ++i) Enter(i);
  for (Number& weight : weights_) weight = (zero_ + 1) / static_cast<double>(weights_.size());
  WalkToAffineMinimum();
  UpdatePoint();
}

template <class Number>
bool Wolfe<Number>::Enter(size_t point) {
  AddPoint(point, zero_ + 1, scratch_);
  Vector products;
  for (const size_t other : corral_) products.push_back(Dot(other, scratch_) + lift_);
  products.push_back(Dot(point, scratch_) + lift_);
  ForEachValue(points_, point, [&](size_t k, double) { scratch_[k] = 0; });
  const auto size = static_cast<double>(products.size());
  Spend(size * (size + RowWork(points_)));
  if (!factor_.Append(std::move(products), pivot_tolerance_)) return false;
  corral_.push_back(point);
  weights_.push_back(zero_);
  return true;
}

template <class Number>
auto Wolfe<Number>::AffineMinimum() const -> Vector {
  Vector weights(corral_.size(), lift_);
  factor_.Solve(weights);
  Number sum = zero_;
  for (const Number& weight : weights) sum += weight;
  for (Number& weight : weights) weight /= sum;
  Spend(3.0 * static_cast<double>(weights.size() * weights.size()));
  return weights;
}

template <class Number>
void Wolfe<Number>::WalkToAffineMinimum() {
  for (;;) {
    const Vector target = AffineMinimum();
    size_t blocker = target.size();
    Number share = zero_ + 2;
    for (size_t i = 0; i < target.size(); ++i) {
      if (target[i] > 0) continue;
      const Number reach =
          weights_[i] > 0 ? Number(weights_[i] / (weights_[i] - target[i])) : zero_;
      if (reach < share) {
        share = reach;
        blocker = i;
      }
    }
    if (blocker == target.size() || target.size() == 1) {
      weights_ = target;
      return;
    }
    for (size_t i = 0; i < target.size(); ++i) weights_[i] += share * (target[i] - weights_[i]);
    factor_.Remove(blocker);
    corral_.erase(corral_.begin() + static_cast<ptrdiff_t>(blocker));
    weights_.erase(weights_.begin() + static_cast<ptrdiff_t>(blocker));
  }
}

template <class Number>
void Wolfe<Number>::UpdatePoint() {
  std::fill(point_.begin(), point_.end(), zero_);
  for (size_t i = 0; i < corral_.size(); ++i) AddPoint(corral_[i], weights_[i], point_);
  square_ = Cholesky<Number>::Dot(point_, point_, point_.size());
  Spend(static_cast<double>(point_.size()));
}

// All z_i.p of the corral should be equal. Moving p itself by what evens them out wins back the
// digits that the sum of the weighted points lost.
template <class Number>
void Wolfe<Number>::Refine() {
  const Vector minimum = AffineMinimum();
  for (int round = 0; round < 2; ++round) {
    Vector change;
    for (const size_t point : corral_) change.push_back(square_ - Dot(point, point_));
    factor_.Solve(change);
    Number sum = zero_;
    for (const Number& value : change) sum += value;
    for (size_t i = 0; i < corral_.size(); ++i) {
      change[i] -= sum * minimum[i];
      AddPoint(corral_[i], change[i], point_);
      weights_[i] += change[i];
      if (weights_[i] < 0) weights_[i] = 0;
    }
    square_ = Cholesky<Number>::Dot(point_, point_, point_.size());
  }
}

template <class Number>
std::vector<double> Wolfe<Number>::Weights() const {
  Number sum = zero_;
  for (const Number& weight : weights_) sum += weight;
  std::vector<double> weights;
  for (const Number& weight : weights_) weights.push_back(ToDouble(Number(weight / sum)));
  return weights;
}

template <class Number>
double Wolfe<Number>::Distance() const {
  using std::sqrt;
  return ToDouble(Number(sqrt(square_)));
}

template <class Number>
std::vector<double> Wolfe<Number>::Direction() const {
  using std::sqrt;
  const Number length = sqrt(square_);
  std::vector<double> direction;
  for (const Number& value : point_) direction.push_back(ToDouble(Number(value / length)));
  return direction;
}

template class Wolfe<double>;
template class Wolfe<mpf_class>;

}  // namespace novikoff
