// The likeliest curve behind noisy values at its knots.
//
// From knot to knot the curve follows its slope, and then both change by chance: the level takes a
// step, and the slope a bend. Those, the first slope and the noise are independent and Gaussian,
// with means of zero, and nothing is known of the first level. That is the "local linear trend" of
// time series, which Kalman's filter and smoother solve in a few sweeps (Durbin and Koopman, Time
// Series Analysis by State Space Methods).
#pragma once

#include <span>
#include <vector>

namespace novikoff {

// Each list has an item per knot, for the way to it from the knot before.
struct CurvePrior {
  const double* lengths;
  // Variances. Without steps and bends the curve is straight.
  const double* steps;
  double bend;
  double slope;
};

// What the data says of some Gaussian numbers that share a variance: the sum of the squares of
// their likeliest sizes, and of the shares of their variance that the data has taken away.
struct Evidence {
  double squares = 0;
  double count = 0;

  // MacKay's estimate, after `weight` more observations of a typical variance.
  double Variance(double typical, double weight = 1) const {
    return (squares + weight * typical) / (count + weight);
  }
};

// The values of one curve lie `stride` apart, since those of other planes lie between.
class Smoother {
 public:
  // `noises` has each value's variance, of which one may be zero.
  Smoother(std::span<const double> noises, const CurvePrior& prior);

  // Replaces the values by the likeliest curve.
  void Smooth(double* values, size_t stride);

  // The log of the values' probability under the prior, but for a constant.
  double LogEvidence(const double* values, size_t stride);

  // Adds to an item for each knot's step. Item 0 is for the first slope.
  void AddSteps(const double* values, size_t stride, Evidence* steps);

 private:
  struct Knot {
    double length = 0;
    double step = 0;
    // The precision of the surprise at this knot, and how far it moves the level and the slope.
    double precision = 0;
    double level_gain = 0;
    double slope_gain = 0;
    // For the last values: the surprise, and how hard those from here on pull at level and slope.
    double surprise = 0;
    double level_pull = 0;
    double slope_pull = 0;
  };

  void FindSurprises(const double* values, size_t stride);
  void FindPulls();

  std::vector<Knot> knots_;
  double first_noise_;
  double bend_;
  double first_slope_;
};

}  // namespace novikoff
