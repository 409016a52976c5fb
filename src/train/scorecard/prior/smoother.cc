#include "train/scorecard/prior/smoother.h"

#include <utility>

#include "base/portable_math.h"

namespace novikoff {
namespace {

// A symmetric matrix over the level and the slope.
struct Pair {
  double level = 0;
  double both = 0;
  double slope = 0;
};

}  // namespace

// Bends turn the first slope away from the mean one, so they add to its variance.
Smoother::Smoother(std::span<const double> noises, const CurvePrior& prior)
    : knots_(noises.size()),
      first_noise_(noises[0]),
      bend_(prior.bend),
      first_slope_(prior.slope + prior.bend * static_cast<double>(noises.size()) / 4) {
  // Given the values so far.
  Pair variance = {first_noise_, 0, first_slope_};
  for (size_t k = 1; k < knots_.size(); ++k) {
    const double length = prior.lengths[k];
    const double both = variance.both + length * variance.slope;
    const double level =
        std::max(0.0, variance.level + length * (variance.both + both)) + prior.steps[k];
    const double noise = noises[k];
    const double precision = 1 / (level + noise);
    knots_[k] = {length, prior.steps[k], precision, level * precision, both * precision};
    variance = {level * precision * noise, both * precision * noise,
                std::max(0.0, variance.slope - both * both * precision) + bend_};
  }
}

void Smoother::FindSurprises(const double* values, size_t stride) {
  double level = values[0];
  double slope = 0;
  for (size_t k = 1; k < knots_.size(); ++k) {
    Knot& knot = knots_[k];
    level += knot.length * slope;
    knot.surprise = values[k * stride] - level;
    level += knot.level_gain * knot.surprise;
    slope += knot.slope_gain * knot.surprise;
  }
}

void Smoother::FindPulls() {
  double level = 0;
  double slope = 0;
  for (size_t k = knots_.size() - 1; k > 0; --k) {
    Knot& knot = knots_[k];
    knot.slope_pull = slope;
    level =
        (knot.surprise * knot.precision - knot.slope_gain * slope) + (1 - knot.level_gain) * level;
    knot.level_pull = level;
    slope += knot.length * level;
  }
  knots_[0].level_pull = level;
  knots_[0].slope_pull = slope;
}

void Smoother::Smooth(double* values, size_t stride) {
  FindSurprises(values, stride);
  FindPulls();
  double level = values[0] += first_noise_ * knots_[0].level_pull;
  double slope = first_slope_ * knots_[0].slope_pull;
  for (size_t k = 1; k < knots_.size(); ++k) {
    const Knot& knot = knots_[k];
    level += knot.length * slope + knot.step * knot.level_pull;
    values[k * stride] = level;
    slope += bend_ * knot.slope_pull;
  }
}

double Smoother::LogEvidence(const double* values, size_t stride) {
  FindSurprises(values, stride);
  double twice = 0;
  // One logarithm serves several factors.
  double product = 1;
  for (const Knot& knot : std::span(knots_).subspan(1)) {
    twice -= knot.surprise * knot.surprise * knot.precision;
    product *= knot.precision;
    if (product < 1e-100 || product > 1e100) twice += Log(std::exchange(product, 1));
  }
  return (twice + Log(product)) / 2;
}

void Smoother::AddSteps(const double* values, size_t stride, Evidence* steps) {
  FindSurprises(values, stride);
  FindPulls();
  const auto add = [&](size_t k, double variance, double pull, double pull_variance) {
    steps[k].squares += (variance * pull) * (variance * pull);
    steps[k].count += variance * pull_variance;
  };
  // The variances of the pulls follow the same recursion as the pulls.
  Pair variance;
  for (size_t k = knots_.size() - 1; k > 0; --k) {
    const Knot& knot = knots_[k];
    const double kept = 1 - knot.level_gain;
    const double both = kept * variance.both - knot.slope_gain * variance.slope;
    const double level = knot.precision - knot.slope_gain * both +
                         kept * (kept * variance.level - knot.slope_gain * variance.both);
    add(k, knot.step, knot.level_pull, level);
    variance = {level, both + knot.length * level,
                variance.slope + knot.length * (2 * both + knot.length * level)};
  }
  add(0, first_slope_, knots_[0].slope_pull, variance.slope);
}

}  // namespace novikoff
