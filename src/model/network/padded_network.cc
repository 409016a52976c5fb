#include "model/network/padded_network.h"

#include <numeric>

#include "matrix/checks.h"
#include "matrix/row_scaler.h"
#include "model/store_decision.h"

namespace novikoff {

PaddedNetwork::PaddedNetwork(const NetworkModel& model) : activation(model.activation) {
  for (const Layer& layer : model.layers) {
    const size_t units = layer.biases.size();
    const size_t inputs = layer.weights.size() / units;
    const size_t width = RoundUp(units, kLayerBlock);
    Buffer<float> lines((inputs + 1) * width, 0);
    for (size_t k = 0; k < inputs; ++k)
      std::copy_n(&layer.weights[k * units], units, &lines[k * width]);
    std::ranges::copy(layer.biases, &lines[inputs * width]);
    layers.push_back({inputs, units, width, std::move(lines)});
  }
}

std::vector<Layer> PaddedNetwork::Unpadded() const {
  std::vector<Layer> plain;
  for (const PaddedLayer& layer : layers) {
    Layer& own = plain.emplace_back();
    for (size_t k = 0; k <= layer.inputs; ++k) {
      std::vector<float>& to = k < layer.inputs ? own.weights : own.biases;
      const float* line = &layer.lines[k * layer.width];
      to.insert(to.end(), line, line + layer.units);
    }
  }
  return plain;
}

LayerValues PaddedNetwork::Room(size_t rows, bool is_sparse) const {
  LayerValues values;
  for (size_t index = 0; index <= layers.size(); ++index)
    values.emplace_back(index == 0 && is_sparse ? 0 : rows * stride(index));
  return values;
}

void PaddedNetwork::Forward(const MatrixBuffer& rows, size_t at, LayerValues& values) const {
  if (!rows.sparse)
    kernels_.narrow(rows.values.data(), rows.values.size(), &values[0][at * rows.columns]);
  for (size_t index = 0; index < layers.size(); ++index) {
    const PaddedLayer& layer = layers[index];
    const float* biases = &layer.lines[layer.inputs * layer.width];
    float* out = &values[index + 1][at * layer.width];
    if (index > 0 || !rows.sparse) {
      kernels_.multiply({&values[index][at * stride(index)], stride(index), 1, rows.rows,
                         layer.inputs, layer.lines.data(), layer.width, biases, out});
    } else {
      for (size_t row = 0; row < rows.rows; ++row) {
        float* sums = std::copy_n(biases, layer.width, out + row * layer.width) - layer.width;
        ForEachValue(rows.view(), row, [&](size_t column, double value) {
          kernels_.add_line(static_cast<float>(value), &layer.lines[column * layer.width],
                            layer.width, sums);
        });
      }
    }
    if (index + 1 < layers.size()) kernels_.activate(activation, rows.rows * layer.width, out);
  }
}

double PaddedNetwork::RowWork(const Matrix& matrix) const {
  double work = novikoff::RowWork(matrix) * static_cast<double>(layers[0].width + 16);
  for (size_t index = 1; index < layers.size(); ++index)
    work += static_cast<double>(layers[index].inputs * layers[index].width);
  return work / 16;
}

void PaddedNetwork::Predict(const Model& model, const Matrix& matrix, std::span<int32_t> classes,
                            std::span<double> scores, Job& job) const {
  constexpr size_t kBlock = 32;
  const RowScaler scaler(matrix, model.network()->scaling);
  job.ForRanges(
      DivideUp(matrix.rows, kBlock), kBlock * RowWork(matrix), [&](size_t begin, size_t end) {
        LayerValues values = Room(std::min(kBlock, matrix.rows), matrix.is_sparse());
        MatrixBuffer scaled(matrix.columns, matrix.is_sparse());
        std::vector<uint32_t> rows(std::min(end * kBlock, matrix.rows) - begin * kBlock);
        std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(begin * kBlock));
        CheckRowsAreFinite(matrix, rows, job);
        for (size_t i = 0; i < rows.size(); ++i) {
          if (i % kBlock == 0) {
            scaled.Clear();
            scaler.Append(RowList(rows).subspan(i), std::min(kBlock, rows.size() - i), scaled);
            Forward(scaled, 0, values);
          }
          StoreDecision(model, rows[i], &values.back()[i % kBlock * layers.back().width], 1,
                        classes, scores);
        }
      });
}

}  // namespace novikoff
