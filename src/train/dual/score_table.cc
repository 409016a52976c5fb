#include "train/dual/score_table.h"

#include <algorithm>
#include <cmath>

#include "base/fast_paths.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {

bool ScoresOnDevice(const Problem& problem) {
  return problem.plan.kernel.type != KernelType::kPrecomputed &&
         problem.plan.rule != RuleKind::kHinge && SuitsDevice(problem.features, problem.job);
}

template <Real T>
void ScoreTable<T>::Lines::Reset(size_t lines, size_t rows) {
  stride = RoundUp(rows, kPanelRows<T>);
  values.assign(lines * stride, 0);
}

template <Real T>
ScoreTable<T>::ScoreTable(const Problem& problem, const GramLayout& layout, const RowScaler& scaler)
    : problem_(problem),
      layout_(layout),
      scaler_(scaler),
      planes_(problem.targets.planes),
      places_(problem.features.rows),
      rows_(layout),
      waiting_(layout),
      window_(layout) {
  for (uint32_t place = 0; place < problem.rows.size(); ++place)
    places_[problem.rows[place]] = place;
  if (ScoresOnDevice(problem)) {
    NoteRan(FastPath::kDevice);
    device_ = DeviceScores::Make(layout.kernel, planes_, scaler, problem.rows, problem.job);
    device_->TargetSources();
  } else {
    rows_.Append(scaler, problem.rows);
    scores_.Reset(line_count(), rows_.size());
  }
  const double work =
      static_cast<double>(kMostWaiting * rows_.size()) * layout.Work(problem.features);
  for (size_t i = problem.job.ThreadsFor(work); i > 0; --i) {
    scratches_.push_back({GramWorker<T>(layout), Buffer<T>(planes_ * kPanelRows<T>)});
  }
}

template <Real T>
void ScoreTable<T>::Load(RowList chunk) {
  chunk_ = chunk;
  window_is_open_ = false;
  if (terms_.empty() && !device_) return;
  // Bringing window after window up to date soon costs more than doing all rows once.
  visits_while_waiting_ += chunk.size();
  const bool flushes =
      4 * visits_while_waiting_ >= problem_.rows.size() || 2 * waiting_.size() >= kMostWaiting;
  if (device_ || !flushes) OpenWindow(0);
  if (flushes) Flush();
  if (!kIsFloat && !device_ && terms_.empty() && rows_.size() <= kMostStoredRows &&
      updates_ > rows_.size() && Take(FastPath::kStoredGram)) {
    StoreGram();
  }
}

template <Real T>
std::array<double, 2> ScoreTable<T>::Read(size_t position, double* scores) const {
  const Lines& lines = window_is_open_ ? window_scores_ : scores_;
  const size_t place = window_is_open_ ? position : places_[chunk_[position]];
  for (size_t p = 0; p < planes_; ++p) scores[p] = lines.line(p)[place];
  if (!kIsFloat) return {};
  return {lines.line(planes_)[place], lines.line(planes_ + 1)[place]};
}

template <Real T>
void ScoreTable<T>::Push(size_t position, const Steps& steps) {
  if (!gram_.values.empty()) {
    const Matrix gram = Matrix::Dense(gram_.values.data(), rows_.size(), gram_.stride);
    for (const auto& [plane, size] : steps) {
      RowKernelsFor(gram).add(gram, places_[chunk_[position]], size, scores_.line(plane));
    }
    return;
  }
  if (!window_is_open_) OpenWindow(position);
  Enqueue(chunk_[position], steps);
  for (size_t panel = (position + 1) / kPanelRows<T>; panel < window_.panel_count(); ++panel) {
    AddTerms(window_, panel, std::span(terms_).last(steps.size()), window_scores_, scratches_[0]);
  }
  if (waiting_.size() == kMostWaiting && !device_) Flush();
}

template <Real T>
void ScoreTable<T>::Replay(uint32_t row, const Steps& steps) {
  Enqueue(row, steps);
  if (waiting_.size() == kMostWaiting) Flush();
}

template <Real T>
void ScoreTable<T>::Enqueue(uint32_t row, const Steps& steps) {
  for (const auto& [plane, size] : steps) {
    terms_.push_back({static_cast<uint32_t>(waiting_.size()), static_cast<uint32_t>(plane), size});
    if (device_) device_terms_.push_back({places_[row], static_cast<uint32_t>(plane), size});
  }
  waiting_.Append(scaler_, {&row, 1});
  ++updates_;
}

template <Real T>
void ScoreTable<T>::AddTerms(const GramTargets<T>& targets, size_t panel,
                             std::span<const Term> terms, Lines& lines, Scratch& scratch) const {
  constexpr size_t kRows = kPanelRows<T>;
  if (kIsFloat && terms.size() > kFloatTerms) {
    // Another core may have had these scores last. They arrive while the first products are made.
    for (size_t at = 0; at < line_count() * kRows; at += 8) {
      __builtin_prefetch(lines.line(at / kRows) + panel * kRows + at % kRows, 1);
    }
    for (size_t first = 0; first < terms.size(); first += kFloatTerms) {
      AddTerms(targets, panel, terms.subspan(first, std::min(kFloatTerms, terms.size() - first)),
               lines, scratch);
    }
    return;
  }
  const auto for_each_plane = [&](const auto& action) {
    const bool is_one_update = terms.front().support == terms.back().support;
    for (size_t i = 0; i < (is_one_update ? terms.size() : planes_); ++i) {
      const size_t plane = is_one_update ? terms[i].plane : i;
      action(lines.line(plane) + panel * kRows, &scratch.sums[plane * kRows]);
    }
  };
  // Doubles carry each score on. Floats sum these few terms alone, which keeps their error small.
  for_each_plane([](const double* scores, T* sums) {
    for (size_t lane = 0; lane < kRows; ++lane)
      sums[lane] = kIsFloat ? 0 : static_cast<T>(scores[lane]);
  });
  scratch.worker.Open(targets, panel);
  scratch.worker.AddTerms(waiting_, terms, scratch.sums.data());
  for_each_plane([&](double* scores, const T* sums) {
    if constexpr (kIsFloat) {
      kernels_.add_line(sums, 1, scores);
    } else {
      std::copy_n(sums, kRows, scores);
    }
  });
  if (!kIsFloat) return;

  std::array<double, 2> largest{};
  for (const Term& term : terms) {
    largest[0] = std::max(largest[0], std::abs(term.coefficient));
    largest[1] =
        std::max(largest[1], std::abs(term.coefficient) * waiting_.error_share(term.support));
  }
  for (size_t k = 0; k < 2; ++k) {
    kernels_.add_line(scratch.worker.totals(), largest[k], lines.line(planes_ + k) + panel * kRows);
  }
}

template <Real T>
void ScoreTable<T>::OpenWindow(size_t from) {
  window_is_open_ = true;
  window_.Clear();
  window_.Append(scaler_, chunk_);
  window_scores_.Reset(line_count(), chunk_.size());
  if (device_) {
    std::vector<uint32_t> places(chunk_.size());
    for (size_t i = 0; i < places.size(); ++i) places[i] = places_[chunk_[i]];
    device_->Read(places, device_terms_, window_scores_.line(0), window_scores_.stride,
                  problem_.job);
    return;
  }
  for (size_t line = 0; line < line_count(); ++line) {
    for (size_t i = from; i < chunk_.size(); ++i)
      window_scores_.line(line)[i] = scores_.line(line)[places_[chunk_[i]]];
  }
  for (size_t panel = 0; panel < window_.panel_count() && !terms_.empty(); ++panel) {
    AddTerms(window_, panel, terms_, window_scores_, scratches_[0]);
  }
}

template <Real T>
void ScoreTable<T>::Flush() {
  if (device_) {
    device_->Add(device_terms_, 0, problem_.job);
  } else if (!terms_.empty()) {
    FlushOnCpu();
  }
  waiting_.Clear();
  terms_.clear();
  device_terms_.clear();
  visits_while_waiting_ = 0;
}

template <Real T>
void ScoreTable<T>::FlushOnCpu() {
  const size_t count = rows_.panel_count();
  const double work = static_cast<double>(waiting_.size() * count * kPanelRows<T>) *
                      layout_.Work(problem_.features);
  const size_t threads = problem_.job.ThreadsFor(work);
  const size_t tasks = std::min(count, 16 * threads);
  problem_.job.ForEach(tasks, threads, [&](size_t task, size_t worker) {
    for (size_t k = count * task / tasks; k < count * (task + 1) / tasks; ++k) {
      AddTerms(rows_, k, terms_, scores_, scratches_[worker]);
    }
  });
}

template <Real T>
void ScoreTable<T>::StoreGram() {
  constexpr size_t kRows = kPanelRows<T>;
  GramSources<T> all(layout_);
  all.Append(scaler_, problem_.rows);
  gram_.Reset(all.size(), all.size());
  problem_.job.ForEach(rows_.panel_count(), scratches_.size(), [&](size_t panel, size_t worker) {
    Buffer<T> values(all.size() * kRows);
    scratches_[worker].worker.Open(rows_, panel);
    scratches_[worker].worker.Evaluate(all, 0, all.size(), values.data());
    for (size_t s = 0; s < all.size(); ++s)
      std::copy_n(&values[s * kRows], kRows, gram_.line(s) + panel * kRows);
  });
}

template class ScoreTable<float>;
template class ScoreTable<double>;

}  // namespace novikoff
