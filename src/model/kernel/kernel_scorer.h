// Prediction from support rows: kernel and voted models.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "device/device.h"
#include "model/kernel/gram.h"
#include "novikoff/model.h"

namespace novikoff {

class KernelScorer {
 public:
  // `model` must hold a KernelModel and outlive the scorer.
  KernelScorer(const Model& model, Job& job);

  // The matrix must be row-major. Either output may be empty.
  void Predict(const Matrix& matrix, std::span<int32_t> classes, std::span<double> scores,
               Job& job) const;

  // The kernel value of each support row with one row.
  std::vector<double> KernelValues(const Matrix& matrix, uint32_t row, Job& job) const;

 private:
  struct Scratch;

  void EvaluateAll(Scratch& scratch, size_t threads, Job& job) const;
  void ScorePanel(Scratch& scratch, size_t threads, Job& job) const;
  void PredictOnDevice(const RowScaler& scaler, std::span<int32_t> classes,
                       std::span<double> scores, Job& job) const;

  const Model& model_;
  const KernelModel& expansion_;
  GramLayout layout_;
  GramSources<double> support_;
  std::unique_ptr<DeviceScores> device_;
  mutable std::mutex device_mutex_;
};

}  // namespace novikoff
