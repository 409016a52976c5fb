// Perceptron passes with the best step, for data too wide for Wolfe's method.
//
// Each row has a count alpha, and u is the sum of alpha z. A visit moves the row's alpha so that
// u.z becomes 1, but never below zero (Hildreth's method). On separable rows u soon separates them,
// and goes on towards the best separator. A pass costs only as much as the rows hold.
#pragma once

#include "base/random.h"
#include "separability/nearest_point.h"

namespace novikoff {

class MarginPasses {
 public:
  explicit MarginPasses(const SignedRows& data);

  // Carries on for `work`, but only for `work_if_separated` once it has a separator.
  NearestPoint Run(double work, double work_if_separated, Budget& budget);

 private:
  // Returns the least u.z that it met.
  double Pass(std::vector<uint32_t>& positions, Budget& budget);

  const SignedRows& data_;
  const RowKernels& kernels_;
  Random random_ = Random(0);
  std::vector<double> alphas_;
  std::vector<double> squares_;
  std::vector<double> weights_;
  double bias_ = 0;
};

}  // namespace novikoff
