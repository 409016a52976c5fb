// From the loop's coefficients to a Model. `flat` has the layout of TrainState::coefficients.
#pragma once

#include <span>
#include <vector>

#include "novikoff/model.h"
#include "train/problem.h"

namespace novikoff {

// Primal coefficients in the units of the features as given, before Plan::unit.
LinearModel UnscaledPlanes(const Problem& problem, std::span<const double> flat);

// Each leaves Plan::unit out, and throws DataError rather than return a number that overflowed.
Model ModelOfPlanes(const Problem& problem, LinearModel planes);
Model ModelOfCoefficients(const Problem& problem, std::span<const double> flat);
// The terms name rows of the data, which become the support rows.
Model ModelOfTerms(const Problem& problem, KernelModel expansion);
Model ModelOfNetwork(const Problem& problem, NetworkModel network);

Model TimesUnit(const Problem& problem, Model model);
// The rounding of that product can tip scores of exactly zero to the wrong side. If that adds
// errors, this moves the bias by as little as tips them back.
Model TimesUnitKeepingTies(const Problem& problem, const Model& model);

// The mean over all visits. Without a lag, the coefficients themselves.
std::vector<double> MeanCoefficients(std::vector<double> flat, std::span<const double> lag,
                                     uint64_t visits);

// TrainResult::alpha, from dual coefficients.
std::vector<double> AlphaOf(const Problem& problem, std::span<const double> flat);

[[noreturn]] void ThrowOverflow();

}  // namespace novikoff
