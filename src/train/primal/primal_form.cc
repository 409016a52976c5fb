#include "train/primal/primal_form.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/weight_kernels.h"
#include "train/model_of.h"

namespace novikoff {
namespace {

// Up to this size the scaled rows are made once. Beyond it they are made again for each visit, a
// chunk at a time, which needs no second matrix.
constexpr size_t kScaledCopyBytes = size_t{24} << 20U;
constexpr double kChunkWork = 4e6;
// The updated rows are still in cache when a keeper comes to them, at the end of a fused run.
constexpr double kFusedWork = 16e3;

}  // namespace

PrimalForm::PrimalForm(const Problem& problem, const Rule& rule, std::span<const double> start)
    : Form(problem.targets.planes, problem.features.columns),
      problem_(problem),
      plan_(problem.plan),
      targets_(problem.targets),
      rule_(rule),
      matrix_(problem.features),
      active_(targets_.planes),
      epoch_updates_(targets_.planes),
      epoch_losses_(targets_.planes),
      chunk_rows_(static_cast<size_t>(kChunkWork / RowWork(matrix_) /
                                      static_cast<double>(targets_.planes)) +
                  16),
      can_fuse_(rule.promises().constant_step && !problem.has_penalty()),
      fused_length_(std::min(FusedUpdates::kMostUpdates,
                             static_cast<size_t>(kFusedWork / RowWork(matrix_)) + 1)),
      dots_(PaddedSize(targets_.planes)),
      scores_(targets_.planes) {
  if (!problem.scaling.empty()) {
    const RowScaler scaler(problem.features, problem.scaling);
    const bool whole = scaler.ScaledBytes() <= kScaledCopyBytes && plan_.budget.epochs != 1 &&
                       Take(FastPath::kScaledCopy);
    if (!whole) {
      const bool in_passes = plan_.order != Order::kRestart && plan_.order != Order::kRandom;
      const double pass_work = static_cast<double>(problem.rows.size()) * RowWork(matrix_);
      chunk_rows_ = chunks_.emplace(scaler, in_passes && problem.job.ThreadsFor(pass_work / 4) > 1)
                        .chunk_rows();
    }
    in_order_.resize(whole ? matrix_.rows : chunk_rows_);
    std::iota(in_order_.begin(), in_order_.end(), 0);
    scaled_ = MatrixBuffer(matrix_.columns, matrix_.is_sparse());
    if (whole) scaler.Append(in_order_, scaled_);
    matrix_ = scaled_.view();
  }
  kernels_ = &RowKernelsFor(matrix_);
  scan_.labels = targets_.labels;
  scan_.margin = plan_.margin;
  scan_.lookahead = LookaheadFor(problem.features);
  fused_.step = plan_.step;
  fused_.bias_step = plan_.bias ? plan_.step : 0;
  fused_.largest = &largest_;
  if (plan_.plateau != nullptr) plateau_.emplace(problem);
  const auto has_gap = [](uint32_t row, uint32_t next) { return next != row + 1; };
  scan_.consecutive =
      !chunks_ && (plan_.order == Order::kCyclic || plan_.order == Order::kRestart) &&
      std::adjacent_find(problem.rows.begin(), problem.rows.end(), has_gap) == problem.rows.end();

  coefficients_.Read(start);
  std::iota(active_.begin(), active_.end(), 0);
  ListActiveWeights();
  MeasureWeights();
  // On dense rows, keeping the table up to date would cost what it saves.
  if (matrix_.is_sparse() && targets_.joint() && rule.promises().only_mistakes &&
      !problem.has_penalty() && WeightTable::Pays(problem.features, targets_.planes) &&
      Take(FastPath::kWeightTable)) {
    table_.emplace(active_weights_.data(), std::vector<double>(targets_.planes), matrix_.columns,
                   problem.job);
  }
}

void PrimalForm::Load(RowList upcoming, size_t count) {
  scan_.rows = scan_.label_rows = upcoming.data();
  scan_.count = count;
  scan_.readable = upcoming.size();
  if (chunks_) {
    for (const uint32_t row : upcoming.first(count)) __builtin_prefetch(targets_.labels + row);
    matrix_ = chunks_->Take(upcoming, count);
    scan_.rows = in_order_.data();
    scan_.readable = count;
  }
  if (Screen* screen = screens_.current()) screen->Load();
}

void PrimalForm::Unload() {
  if (chunks_) chunks_->Stop();
}

std::span<const uint32_t> PrimalForm::MakeFusedUpdates(size_t& from, uint64_t most) {
  if (!can_fuse_ || active_.size() > 1) return {};
  scan_.bias = *fused_.bias;
  fused_.most_updates = std::min<uint64_t>(most, fused_length_);
  fused_.updates = 0;
  Screen* screen = screens_.current();
  if (screen != nullptr) {
    from = screen->MakeFusedUpdates(scan_, from, fused_);
  } else if (scan_fuses_) {
    from = kernels_->scan_and_update(matrix_, scan_, from, fused_);
    if (fused_.updates > 0) NoteRan(FastPath::kFusedUpdates);
  }
  if (fused_.updates > 0) CountUpdates(fused_.updates, active_[0]);
  return std::span(fused_.positions).first(fused_.updates);
}

void PrimalForm::StepsAt(size_t position, Steps& steps) const {
  steps.assign({{active_[0], scan_.Sign(position) * fused_.step}});
}

size_t PrimalForm::FindMistake(size_t from, Steps& steps) {
  const double* biases = coefficients_.view().biases;
  for (; from < scan_.count; ++from) {
    if (!rule_.promises().only_mistakes) {
      JudgeByScores(from, steps);
    } else if (active_.size() > 1) {
      JudgeRow(from, biases, scan_.bound, steps);
    } else {
      scan_.bias = biases[active_[0]];
      Screen* screen = screens_.current();
      const Suspect suspect = screen == nullptr ? ScanForSuspect(*kernels_, matrix_, scan_, from)
                                                : screen->NextSuspect(scan_, from);
      from = suspect.position;
      if (from == scan_.count) break;
      scores_[active_[0]] = suspect.score;
      l1_norm_ = suspect.l1_norm;
      Judge(from, suspect.bound, biases, steps);
    }
    if (!steps.empty()) break;
  }
  return from;
}

inline size_t PrimalForm::LookAhead(size_t position) const {
  const size_t last = scan_.readable - 1;
  const size_t ahead = std::min(position + scan_.lookahead, last);
  __builtin_prefetch(targets_.labels + scan_.label_rows[ahead]);
  if (matrix_.is_sparse())
    PrefetchOffset(matrix_, scan_.rows[std::min(ahead + scan_.lookahead, last)]);
  return ahead;
}

void PrimalForm::JudgeRow(size_t position, const double* biases, const ErrorBound& bound,
                          Steps& steps) {
  const size_t ahead = LookAhead(position);
  if (table_) {
    PrefetchRow(matrix_, scan_.rows[ahead]);
    l1_norm_ = kernels_->table_scores(matrix_, scan_.rows[position], table_->view(), dots_.data());
  } else {
    l1_norm_ = kernels_->estimate(matrix_, scan_.rows[position], scan_.rows[ahead],
                                  active_weights_.data(), active_.size(), dots_.data());
  }
  for (size_t i = 0; i < active_.size(); ++i) scores_[active_[i]] = dots_[i] + biases[active_[i]];
  Judge(position, bound.For(l1_norm_), biases, steps);
}

void PrimalForm::JudgeByScores(size_t position, Steps& steps) {
  const size_t ahead = LookAhead(position);
  rule_.Expect(scan_.label_rows[ahead]);
  if (!scan_.consecutive) PrefetchRow(matrix_, scan_.rows[ahead]);
  const size_t row = scan_.rows[position];
  kernels_->portable_dots(matrix_, row, row + 1, active_weights_.data(), active_.size(),
                          dots_.data(), &l1_norm_);
  const double* biases = coefficients_.view().biases;
  for (size_t i = 0; i < active_.size(); ++i) scores_[active_[i]] = dots_[i] + biases[active_[i]];
  Judge(position, 0, biases, steps);
}

inline void PrimalForm::Judge(size_t position, double bound, const double* biases, Steps& steps) {
  const auto settle = [&](const Difference& difference) {
    return ExactSign(*kernels_, matrix_, scan_.rows[position], l1_norm_,
                     {coefficients_.view().weights, biases}, difference);
  };
  const SlowScoresFrom slow(settle, [&](size_t plane) { return PortableScore(position, plane); });
  rule_.Judge(scan_.label_rows[position], active_, RowScores(scores_.data(), bound, slow), steps);
}

double PrimalForm::PortableDot(size_t position, size_t plane) const {
  const size_t row = scan_.rows[position];
  double dot = 0;
  double l1_norm = 0;
  kernels_->portable_dots(matrix_, row, row + 1, coefficients_.view().weights + plane, 1, &dot,
                          &l1_norm);
  return dot;
}

double PrimalForm::PortableScore(size_t position, size_t plane) const {
  return PortableDot(position, plane) + coefficients_.bias(plane);
}

void PrimalForm::Apply(size_t position, const Steps& steps) {
  for (const auto& [plane, size] : steps) {
    if (plateau_) epoch_losses_[plane] += std::abs(PortableScore(position, plane));
    kernels_->add(matrix_, scan_.rows[position], size, coefficients_.weights(plane).data());
    if (table_)
      table_->Follow(matrix_, scan_.rows[position], plane, coefficients_.weights(plane).data());
    if (plan_.bias) coefficients_.bias(plane) += size;
    NoteChange(std::abs(size) * l1_norm_, plane);
  }
  if (Screen* screen = screens_.current()) screen->NoteUpdate(scan_.rows[position], steps[0].size);
}

void PrimalForm::AddTo(size_t position, const Steps& steps, double factor,
                       Coefficients& sum) const {
  for (const auto& [plane, size] : steps) {
    kernels_->add(matrix_, scan_.rows[position], factor * size, sum.weights(plane).data());
    if (plan_.bias) sum.bias(plane) += factor * size;
  }
}

void PrimalForm::NoteChange(double change, size_t plane) {
  largest_.Cover(change, coefficients_.bias(plane));
  CountUpdates(1, plane);
}

void PrimalForm::CountUpdates(size_t count, size_t plane) {
  epoch_updates_[plane] += count;
  plane_updates_ += count;
  changes_since_measured_ += count;
  // Measuring this seldom costs a constant per update, and the bound stays tiny.
  if (changes_since_measured_ > 256 + targets_.planes * matrix_.columns / 16 ||
      !(largest_.weight + largest_.bias < 1e300)) {
    MeasureWeights();
  }
  scan_.bound = largest_.Bound(matrix_.columns, plan_.margin);
}

void PrimalForm::MeasureWeights() {
  changes_since_measured_ = 0;
  largest_ = {};
  for (size_t p = 0; p < targets_.planes; ++p) {
    const double largest = GetWeightKernels().largest_magnitude(coefficients_.weights(p).data(),
                                                                PaddedSize(matrix_.columns));
    if (std::isnan(largest) || !std::isfinite(coefficients_.bias(p))) ThrowOverflow();
    largest_.weight = std::max(largest_.weight, largest);
    largest_.bias = std::max(largest_.bias, std::abs(coefficients_.bias(p)));
  }
  scan_.bound = largest_.Bound(matrix_.columns, plan_.margin);
}

bool PrimalForm::EndEpoch(uint64_t updates) {
  const Order order = plan_.order;
  const bool clean_is_final =
      order != Order::kRestart && order != Order::kRandom && !problem_.has_penalty();
  for (size_t i = active_.size(); i-- > 0 && !targets_.joint();) {
    const size_t plane = active_[i];
    if (clean_is_final && epoch_updates_[plane] == 0) {
      Retire(plane);
    } else if (plateau_ && plateau_->ShouldStop(plane, coefficients_, epoch_losses_[plane])) {
      stalled_ = true;
      Retire(plane);
    }
    epoch_updates_[plane] = 0;
    epoch_losses_[plane] = 0;
  }
  if (active_.size() == 1 && !chunks_ && !problem_.has_penalty() && plan_.margin == 0 &&
      rule_.promises().only_mistakes) {
    screens_.Review({matrix_, *kernels_, problem_.rows, targets_, coefficients_, active_[0],
                     plan_.bias, scan_.consecutive},
                    updates);
  }
  return active_.empty();
}

void PrimalForm::Retire(size_t plane) {
  std::erase(active_, plane);
  ListActiveWeights();
}

void PrimalForm::ListActiveWeights() {
  active_weights_.clear();
  for (const size_t plane : active_) active_weights_.push_back(coefficients_.weights(plane).data());
  if (active_.size() != 1) return;
  scan_.weights = fused_.weights = coefficients_.weights(active_[0]).data();
  fused_.bias = &coefficients_.bias(active_[0]);
  fused_.loss = plateau_ ? &epoch_losses_[active_[0]] : nullptr;
  scan_.positive = targets_.positives[active_[0]];
}

}  // namespace novikoff
