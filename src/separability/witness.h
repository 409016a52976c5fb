// What a weighted sum of rows z proves.
#pragma once

#include <vector>

#include "novikoff/separability.h"
#include "separability/signed_rows.h"

namespace novikoff {

// Exact weights cost about the fourth power of the count: a second at this size.
inline constexpr size_t kMostExactRows = 300;

// Weights for these rows, none negative, under which the z add up to exactly zero. Empty if there
// are none.
std::vector<WeightedRow> MakeExactWitness(const SignedRows& data,
                                          const std::vector<WeightedRow>& rows, Job& job);

struct HullPoint {
  // Its distance from the origin, rounded up. No margin is larger.
  double distance = 0;
  // In each column the sum is within rounding of zero, beside the values that went into it.
  bool is_zero_but_for_rounding = false;
};

HullPoint MeasureHullPoint(const SignedRows& data, const std::vector<WeightedRow>& rows, Job& job);

}  // namespace novikoff
