#include "model/kernel/kernel_scorer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/fast_paths.h"
#include "matrix/checks.h"
#include "model/store_decision.h"

namespace novikoff {
namespace {

constexpr size_t kRows = kPanelRows<double>;

}  // namespace

struct KernelScorer::Scratch {
  explicit Scratch(const GramLayout& layout) : targets(layout), worker(layout) {}

  void Open(const RowScaler& scaler, size_t first, size_t count) {
    std::array<uint32_t, kRows> rows{};
    std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(first));
    for (size_t i = 0; i < count; ++i) CheckRowIsFinite(scaler.matrix(), rows[i]);
    targets.Clear();
    targets.Append(scaler, RowList(rows).first(count));
    worker.Open(targets, 0);
  }

  GramTargets<double> targets;
  GramWorker<double> worker;
  Buffer<double> values;
  Buffer<double> running;
  Buffer<double> scores;
};

KernelScorer::KernelScorer(const Model& model, Job& job)
    : model_(model),
      expansion_(std::get<KernelModel>(model.predictor)),
      layout_{expansion_.kernel, model.feature_count, expansion_.support.view.is_sparse()},
      support_(layout_) {
  std::vector<uint32_t> rows = expansion_.support_rows;
  if (!layout_.precomputed()) std::iota(rows.begin(), rows.end(), 0);
  const RowScaler scaler(expansion_.support.view, expansion_.scaling);
  support_.Append(scaler, rows);
  // A vote needs every partial sum, which is no matrix product.
  if (!rows.empty() && !layout_.precomputed() && expansion_.votes.empty() &&
      SuitsDevice(scaler.matrix(), job)) {
    NoteRan(FastPath::kDevice);
    device_ = DeviceScores::Make(expansion_.kernel, model.plane_count(), scaler, rows, job);
  }
}

void KernelScorer::EvaluateAll(Scratch& scratch, size_t threads, Job& job) const {
  constexpr size_t kTile = 32;
  scratch.values.resize(support_.size() * kRows);
  std::vector<std::optional<GramWorker<double>>> helpers(threads - 1);
  job.ForEach(DivideUp(support_.size(), kTile), threads, [&](size_t tile, size_t thread) {
    if (thread > 0 && !helpers[thread - 1])
      helpers[thread - 1].emplace(layout_).Open(scratch.targets, 0);
    GramWorker<double>& worker = thread > 0 ? *helpers[thread - 1] : scratch.worker;
    const size_t first = tile * kTile;
    worker.Evaluate(support_, first, std::min(kTile, support_.size() - first),
                    &scratch.values[first * kRows]);
  });
}

void KernelScorer::ScorePanel(Scratch& scratch, size_t threads, Job& job) const {
  const size_t planes = model_.plane_count();
  scratch.scores.assign(planes * kRows, 0);
  if (threads > 1 || !expansion_.votes.empty()) EvaluateAll(scratch, threads, job);
  if (expansion_.votes.empty()) {
    if (threads > 1) {
      GetGramKernels<double>().accumulate(scratch.values.data(), 0, expansion_.terms,
                                          scratch.scores.data());
    } else {
      scratch.worker.AddTerms(support_, expansion_.terms, scratch.scores.data());
    }
    for (size_t at = 0; at < planes * kRows; ++at)
      scratch.scores[at] += expansion_.biases[at / kRows];
    return;
  }
  scratch.running.assign(planes * kRows, 0);
  GetVoteKernel()(scratch.values.data(), expansion_, planes, model_.zero_is_positive,
                  scratch.running.data(), scratch.scores.data());
  // A score is a share of the votes: of several classes its own, of two the lead.
  const double total = std::accumulate(expansion_.votes.begin(), expansion_.votes.end(), 0.0);
  for (size_t at = 0; at < planes * kRows; ++at) {
    double& score = scratch.scores[at];
    score = (planes == 1 ? 2 * score - total : score) / total;
    if (!std::isfinite(scratch.running[at])) score = scratch.running[at];
  }
}

void KernelScorer::Predict(const Matrix& matrix, std::span<int32_t> classes,
                           std::span<double> scores, Job& job) const {
  if (layout_.precomputed() && matrix.is_sparse())
    throw DataError("a precomputed kernel must be dense");
  const RowScaler scaler(matrix, expansion_.scaling);
  if (device_) return PredictOnDevice(scaler, classes, scores, job);
  const double row_work = static_cast<double>(support_.size()) * layout_.Work(matrix) +
                          static_cast<double>(expansion_.terms.size());
  const size_t threads = job.ThreadsFor(static_cast<double>(matrix.rows) * row_work);
  // Threads can share a lone panel, but must then write down a line of kernel values for each
  // support row. That pays only if a support row is much longer than such a line.
  const size_t stored = expansion_.support.view.stored_values();
  const bool is_shared = matrix.rows <= kRows && stored >= 8 * kRows * support_.size();
  const size_t panel_threads = is_shared ? job.ThreadsFor(2 * static_cast<double>(stored)) : 1;
  std::vector<std::optional<Scratch>> scratches(threads);
  job.ForEach(DivideUp(matrix.rows, kRows), threads, [&](size_t panel, size_t worker) {
    if (!scratches[worker]) scratches[worker].emplace(layout_);
    Scratch& scratch = *scratches[worker];
    const size_t count = std::min(kRows, matrix.rows - panel * kRows);
    scratch.Open(scaler, panel * kRows, count);
    ScorePanel(scratch, panel_threads, job);
    for (size_t lane = 0; lane < count; ++lane)
      StoreDecision(model_, panel * kRows + lane, &scratch.scores[lane], kRows, classes, scores);
  });
}

void KernelScorer::PredictOnDevice(const RowScaler& scaler, std::span<int32_t> classes,
                                   std::span<double> scores, Job& job) const {
  const Matrix& matrix = scaler.matrix();
  const size_t planes = model_.plane_count();
  const size_t block =
      std::clamp<size_t>((size_t{1} << 25U) / (matrix.columns + planes), 1, 1 << 18);
  const std::lock_guard lock(device_mutex_);
  for (size_t first = 0; first < matrix.rows; first += block) {
    const size_t count = std::min(block, matrix.rows - first);
    std::vector<uint32_t> rows(count);
    std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(first));
    CheckRowsAreFinite(matrix, rows, job);
    device_->Target(scaler, rows, job);
    device_->Add(expansion_.terms, 0, job);
    Buffer<double> lines(planes * count);
    std::iota(rows.begin(), rows.end(), 0);
    device_->Read(rows, {}, lines.data(), count, job);
    for (size_t at = 0; at < lines.size(); ++at) lines[at] += expansion_.biases[at / count];
    for (size_t i = 0; i < count; ++i)
      StoreDecision(model_, first + i, &lines[i], count, classes, scores);
  }
}

std::vector<double> KernelScorer::KernelValues(const Matrix& matrix, uint32_t row, Job& job) const {
  Scratch scratch(layout_);
  scratch.Open(RowScaler(matrix, expansion_.scaling), row, 1);
  EvaluateAll(scratch, 1, job);
  std::vector<double> values(support_.size());
  for (size_t s = 0; s < values.size(); ++s) values[s] = scratch.values[s * kRows];
  return values;
}

}  // namespace novikoff
