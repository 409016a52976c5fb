// Mini-batch gradient descent on a network's log loss.
//
// A batch has two phases. First blocks of its rows go forward and their deltas come back. Then
// blocks of the weights' lines each sum their gradient over all the rows, in order, and take their
// step. No sum is shared between tasks, so the threads cannot change a bit.
#pragma once

#include <vector>

#include "matrix/row_scaler.h"
#include "model/network/padded_network.h"
#include "simd/table_kernels.h"
#include "train/problem.h"

namespace novikoff {

class Backpropagation {
 public:
  Backpropagation(const Problem& problem, const NetworkOptions& options, const NetworkModel& start);

  // Makes an update for each batch of `rows`, up to the plan's limit. Both return the mean loss.
  double Learn(RowList rows);
  double Loss(RowList rows);

  uint64_t updates() const { return updates_; }
  std::vector<Layer> Layers() const { return network_.Unpadded(); }

 private:
  static constexpr size_t kBlockRows = 20;

  struct LayerState {
    // The loss's derivative by each unit's sum, for each row of the batch.
    Buffer<float> deltas;
    // For each unit a line of its weights, for the way back. The first layer needs none.
    Buffer<float> transposed;
    Buffer<float> first_moments;
    Buffer<float> second_moments;
  };
  struct LineBlock {
    size_t layer;
    size_t begin;
    size_t end;
  };

  // Returns the block's total loss, and leaves the last layer's deltas.
  double Forward(RowList batch, size_t block);
  void Backward(size_t block);
  void SumGradient(const LineBlock& lines, size_t rows, float* gradient) const;
  void Descend(const LineBlock& lines, size_t rows, float rate, Buffer<float>& gradient);
  void Transpose(const LineBlock& lines);
  float NextRate();
  double MeanLoss(const std::vector<double>& totals, RowList rows) const;

  const Problem& problem_;
  const NetworkOptions& options_;
  const LayerKernels& kernels_ = GetLayerKernels();
  const TableKernels& table_kernels_ = GetTableKernels();
  RowScaler scaler_;
  PaddedNetwork network_;
  size_t batch_size_;
  double mean_weight_ = 0;
  LayerValues values_;
  std::vector<MatrixBuffer> scaled_blocks_;
  std::vector<LayerState> states_;
  std::vector<LineBlock> line_blocks_;
  // One per thread.
  std::vector<Buffer<float>> gradients_;
  uint64_t updates_ = 0;
  // Adam's decays to the power of the updates.
  double first_power_ = 1;
  double second_power_ = 1;
};

}  // namespace novikoff
