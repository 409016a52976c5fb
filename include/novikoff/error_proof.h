// A proof that no hyperplane has fewer errors than some bound. docs/theory.md explains it, and
// docs/model-file.md has the meaning of the steps.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"

namespace novikoff {

// A proof is kept only up to about this size.
inline constexpr size_t kMostProofBytes = size_t{64} << 20U;

// Covers all hyperplanes by boxes, in each of which enough rows are surely wrong.
struct BoxProof {
  // The rows that it is about, ascending. Empty for all.
  std::vector<uint32_t> rows;
  // Each has a weight per feature, and then one for the bias if there is a bias.
  std::vector<std::vector<double>> axes;
  // For each axis, the steps on the cube's face at -1 and on that at +1.
  std::vector<std::string> faces;
};

// Rows that cannot all be right: with these whole weights, in decimal, their y (x, 1) add up to 0.
struct ExactWitness {
  std::vector<uint32_t> rows;
  std::vector<std::string> weights;
};

struct ErrorProof {
  // The hyperplane that was found, and the total weight of its wrong rows.
  std::vector<double> weights;
  double bias = 0;
  bool has_bias = true;
  bool zero_is_positive = true;
  double errors = 0;

  double lower_bound = 0;
  // The proof counts a row's weight in whole units, rounded down.
  double unit = 1;
  // At most one kind is given. The last of the boxes is about all rows, and uses those before it.
  std::vector<BoxProof> boxes = {};
  std::string witness_steps = {};
  std::vector<ExactWitness> witnesses = {};
};

// Checks both figures in exact arithmetic, and throws DataError for the first fault. The rows count
// by the data set's weights.
void Verify(const ErrorProof& proof, const Dataset& data, const Context& context = {});

}  // namespace novikoff
