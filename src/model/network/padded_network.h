// A network laid out for the vector kernels, as training and prediction share it.
#pragma once

#include <vector>

#include "matrix/matrix_buffer.h"
#include "novikoff/model.h"
#include "simd/products/layer_kernels.h"

namespace novikoff {

struct PaddedLayer {
  size_t inputs;
  size_t units;
  // The units, and spare ones whose weights are zero.
  size_t width;
  // A line of weights for each input, and then the biases.
  Buffer<float> lines;
};

// For some rows, the dense inputs of the first layer, and then each layer's outputs.
using LayerValues = std::vector<Buffer<float>>;

class PaddedNetwork {
 public:
  explicit PaddedNetwork(const NetworkModel& model);

  std::vector<Layer> Unpadded() const;

  // How far apart the rows lie in LayerValues.
  size_t stride(size_t index) const {
    return index == 0 ? layers[0].inputs : layers[index - 1].width;
  }
  LayerValues Room(size_t rows, bool is_sparse) const;
  // Passes scaled rows through all layers. Their values go to the rows from `at` on.
  void Forward(const MatrixBuffer& rows, size_t at, LayerValues& values) const;

  // For all rows of a row-major matrix. Either output may be empty.
  void Predict(const Model& model, const Matrix& matrix, std::span<int32_t> classes,
               std::span<double> scores, Job& job) const;
  // In multiply-adds of a pass over memory.
  double RowWork(const Matrix& matrix) const;

  Activation activation;
  std::vector<PaddedLayer> layers;

 private:
  const LayerKernels& kernels_ = GetLayerKernels();
};

}  // namespace novikoff
