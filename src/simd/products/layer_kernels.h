// The vector kernels of a network's layers. A lane is a unit, and sums its terms one by one, each
// product and each sum rounded once. So they give the same bits on every instruction set.
#pragma once

#include <cstddef>

#include "novikoff/model.h"

namespace novikoff {

// Every width and count below is a multiple of this.
inline constexpr size_t kLayerBlock = 16;

// out[i] = start + the sum over k < depth of left(i, k) * lines[k], for `rows` lines of `width`.
struct Product {
  // left(i, k) is left[i * row_stride + k * depth_stride].
  const float* left;
  size_t row_stride;
  size_t depth_stride;
  size_t rows;
  size_t depth;
  const float* lines;
  size_t width;
  // A line, or null for zeros.
  const float* start;
  float* out;
};

// One step of a solver on a run of weights, whose gradient first gains l2 times the weights.
struct Descent {
  float rate;
  float l2;
  // How much of the moments is kept. SGD has only the first, its velocity.
  float first_decay;
  float second_decay;
  const float* gradient;
  float* weights;
  float* first_moments;
  float* second_moments;
};

struct LayerKernels {
  void (*multiply)(const Product& product);
  // sums += value * line.
  void (*add_line)(float value, const float* line, size_t width, float* sums);
  // The count may be any.
  void (*narrow)(const double* values, size_t count, float* narrowed);
  void (*activate)(Activation activation, size_t count, float* values);
  // Multiplies each delta by the activation's slope where it gave that output.
  void (*times_slope)(Activation activation, const float* outputs, size_t count, float* deltas);
  void (*adam)(const Descent& descent, size_t count);
  void (*nesterov)(const Descent& descent, size_t count);
};

const LayerKernels& GetLayerKernels();

}  // namespace novikoff
