// The primal form: the weights themselves, with every decision an exact sign.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/fast_paths.h"
#include "matrix/matrix_buffer.h"
#include "model/linear/weight_table.h"
#include "train/form.h"
#include "train/primal/plateau.h"
#include "train/primal/scaled_chunks.h"
#include "train/primal/screen.h"
#include "train/problem.h"

namespace novikoff {

class PrimalForm : public Form {
 public:
  // `start` has the layout of TrainState::coefficients.
  PrimalForm(const Problem& problem, const Rule& rule, std::span<const double> start);

  size_t chunk_rows() const override { return chunk_rows_; }
  void Load(RowList upcoming, size_t count) override;
  void Unload() override;
  std::span<const uint32_t> MakeFusedUpdates(size_t& from, uint64_t most) override;
  void StepsAt(size_t position, Steps& steps) const override;
  size_t FindMistake(size_t from, Steps& steps) override;
  void Apply(size_t position, const Steps& steps) override;
  void AddTo(size_t position, const Steps& steps, double factor, Coefficients& sum) const override;
  bool EndEpoch(uint64_t updates) override;

  // Whether a plane was stopped by the plateau rule.
  bool stalled() const { return stalled_; }
  // The updates of each plane, added up.
  uint64_t plane_updates() const { return plane_updates_; }

 protected:
  // Scores one row against all active planes, and judges it with these biases.
  void JudgeRow(size_t position, const double* biases, const ErrorBound& bound, Steps& steps);
  // The dot and the score, the same on every machine.
  double PortableDot(size_t position, size_t plane) const;
  virtual double PortableScore(size_t position, size_t plane) const;
  // Keeps the error bound valid after weights have moved by at most `change`.
  void NoteChange(double change, size_t plane);
  void MeasureWeights();

  const Problem& problem_;
  const Plan& plan_;
  const Targets& targets_;
  const Rule& rule_;
  // The rows as the rule sees them: the data itself, a scaled copy of it, or of the chunk.
  Matrix matrix_;
  const RowKernels* kernels_ = nullptr;
  Scan scan_;
  std::vector<size_t> active_;
  Magnitudes largest_;
  // Of the row last judged.
  double l1_norm_ = 0;
  // Per plane, in this epoch.
  std::vector<uint64_t> epoch_updates_;
  std::vector<double> epoch_losses_;
  std::optional<PlateauWatch> plateau_;

 private:
  // The position whose row is to be prefetched. It prefetches what else that will need.
  size_t LookAhead(size_t position) const;
  // For a rule that wants the scores themselves, which must be the same on every machine.
  void JudgeByScores(size_t position, Steps& steps);
  void Judge(size_t position, double bound, const double* biases, Steps& steps);
  void CountUpdates(size_t count, size_t plane);
  void Retire(size_t plane);
  void ListActiveWeights();

  std::optional<ScaledChunks> chunks_;
  MatrixBuffer scaled_;
  Buffer<uint32_t> in_order_;
  size_t chunk_rows_;
  bool can_fuse_;
  bool scan_fuses_ = IsOn(FastPath::kFusedUpdates);
  size_t fused_length_;
  FusedUpdates fused_;
  std::vector<const double*> active_weights_;
  // A copy of the weights, where many classes compete on sparse rows. Its biases stay zero.
  std::optional<WeightTable> table_;
  std::vector<double> dots_;
  std::vector<double> scores_;
  size_t changes_since_measured_ = 0;
  uint64_t plane_updates_ = 0;
  bool stalled_ = false;
  ScreenChooser screens_;
};

}  // namespace novikoff
