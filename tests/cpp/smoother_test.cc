// The scorecard's arithmetic: exp and log against the C library's, and the smoother against the
// same Gaussian model written out as a full matrix.
#include "train/scorecard/prior/smoother.h"

#include <gtest/gtest.h>

#include "base/portable_math.h"
#include "cases.h"

namespace novikoff::test {
namespace {

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double power = std::clamp(random.Bell() * Pick(random, {1e-9, 1.0, 300.0}), -700., 700.);
    const double value = std::exp(power);
    EXPECT_NEAR(Exp(power), value, 1e-15 * value);
    EXPECT_NEAR(Log(value), std::log(value), 1e-15 * std::abs(std::log(value)));
  }
  EXPECT_EQ(Logistic(0), 0.5);
  EXPECT_GT(Logistic(-1e300), 0);
  EXPECT_EQ(Logistic(1e300), 1);
}

using Square = std::vector<std::vector<long double>>;

// Of the curve's values. A vast variance stands for the unknown first level.
Square Covariances(const CurvePrior& prior, size_t count) {
  Square covariances(count, std::vector<long double>(count, 1e9));
  // Adds a chance that moves the level by `level` at a knot, and the slope from there on.
  const auto add = [&](size_t from, double level, double slope, double variance) {
    std::vector<long double> effect(count);
    effect[from] = level;
    for (size_t k = from + 1; k < count; ++k) effect[k] = effect[k - 1] + slope * prior.lengths[k];
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < count; ++k) covariances[i][k] += variance * effect[i] * effect[k];
    }
  };
  add(0, 0, 1, prior.slope + prior.bend * static_cast<double>(count) / 4);
  for (size_t k = 1; k < count; ++k) {
    add(k, 1, 0, prior.steps[k]);
    add(k, 0, 1, prior.bend);
  }
  return covariances;
}

struct Posterior {
  std::vector<long double> curve;
  long double log_evidence = 0;
};

Posterior Solve(const CurvePrior& prior, std::span<const double> noises,
                std::span<const double> values) {
  const size_t count = values.size();
  Square matrix = Covariances(prior, count);
  for (size_t k = 0; k < count; ++k) {
    matrix[k][k] += noises[k];
    matrix[k].push_back(values[k]);
  }
  Posterior result;
  for (size_t k = 0; k < count; ++k) {
    const long double pivot = matrix[k][k];
    result.log_evidence -= std::log(pivot) / 2;
    for (long double& entry : matrix[k]) entry /= pivot;
    for (size_t i = 0; i < count; ++i) {
      const long double factor = i == k ? 0 : matrix[i][k];
      for (size_t j = 0; j <= count; ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
  for (size_t k = 0; k < count; ++k) {
    result.log_evidence -= values[k] * matrix[k].back() / 2;
    result.curve.push_back(values[k] - noises[k] * matrix[k].back());
  }
  return result;
}

TEST(Smoother, EqualsTheFullGaussianModel) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const size_t count = 2 + random.Below(12);
    const auto draw = [&](std::initializer_list<double> choices) {
      std::vector<double> drawn(count);
      for (double& value : drawn) value = Pick(random, choices);
      return drawn;
    };
    const std::vector<double> lengths = draw({0, 0.1, 0.7, 2});
    const std::vector<double> steps = draw({0, 0, 0.05, 3});
    std::vector<double> noises = draw({0.01, 0.3, 5});
    if (trial % 4 == 0) noises[0] = 0;
    std::vector<double> values = draw({-2, -0.3, 0, 0.5, 1, 3});
    const CurvePrior prior = {lengths.data(), steps.data(), Pick(random, {0.0, 0.4}), 0.2};

    const Posterior expected = Solve(prior, noises, values);
    Smoother smoother(noises, prior);
    EXPECT_NEAR(smoother.LogEvidence(values.data(), 1) - std::log(1e9) / 2,
                static_cast<double>(expected.log_evidence), 1e-4);
    smoother.Smooth(values.data(), 1);
    for (size_t k = 0; k < count; ++k)
      EXPECT_NEAR(values[k], static_cast<double>(expected.curve[k]), 1e-6);
  }
}

}  // namespace
}  // namespace novikoff::test
