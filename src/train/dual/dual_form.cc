#include "train/dual/dual_form.h"

#include <cmath>
#include <numeric>

#include "matrix/checks.h"
#include "train/model_of.h"

namespace novikoff {

DualForm::DualForm(const Problem& problem, const Rule& rule)
    : Form(problem.targets.planes, problem.features.rows),
      problem_(problem),
      rule_(rule),
      layout_{problem.plan.kernel, problem.features.columns, problem.features.is_sparse()},
      scaler_(problem.features, problem.scaling),
      planes_(problem.targets.planes),
      scores_(problem.targets.planes) {
  CheckRowsAreFinite(problem.features, problem.rows, problem.job);
  std::iota(planes_.begin(), planes_.end(), 0);
  // The filter gives signs, and only close calls pay for a score.
  if (rule.promises().only_mistakes && !ScoresOnDevice(problem))
    filter_ = RbfFilter::IfSuitable(problem, layout_, scaler_);
  if (!filter_) table_ = std::make_unique<ScoreTable<double>>(problem, layout_, scaler_);
}

size_t DualForm::chunk_rows() const {
  // A longer chunk gives a GPU more updates to add at once, and the CPU a longer window to keep up.
  if (ScoresOnDevice(problem_)) return 1024;
  return layout_.sparse ? 64 : 256;
}

void DualForm::Load(RowList upcoming, size_t count) {
  chunk_ = upcoming.first(count);
  if (filter_ && !filter_->pays()) {
    table_ = std::make_unique<ScoreTable<double>>(problem_, layout_, scaler_);
    filter_->ReplayInto(*table_);
    filter_.reset();
  }
  if (filter_) {
    filter_->Load(chunk_);
  } else {
    table_->Load(chunk_);
  }
}

void DualForm::ReadAll(std::span<double> scores) {
  table_->Flush();
  for (size_t first = 0; first < problem_.rows.size(); first += chunk_rows()) {
    Load(problem_.rows.subspan(first), std::min(chunk_rows(), problem_.rows.size() - first));
    for (size_t i = 0; i < chunk_.size(); ++i) {
      table_->Read(i, scores_.data());
      scores[chunk_[i]] = scores_[0] + coefficients_.bias(0);
    }
  }
}

void DualForm::AddBiases() {
  for (const size_t plane : planes_) scores_[plane] += coefficients_.bias(plane);
}

size_t DualForm::FindMistake(size_t from, Steps& steps) {
  for (; from < chunk_.size(); ++from) {
    double bound = 0;
    if (filter_) {
      bound = filter_->Read(from, scores_.data());
    } else {
      table_->Read(from, scores_.data());
    }
    AddBiases();
    bool is_estimate = bound > 0;
    const auto value_of = [&](const Difference& difference) {
      if (std::exchange(is_estimate, false)) {
        filter_->Recompute(from, scores_.data());
        AddBiases();
      }
      const double value = difference.Of(scores_.data());
      if (!std::isfinite(value)) ThrowOverflow();
      return value;
    };
    const SlowScoresFrom slow(
        [&](const Difference& difference) { return SignOf(value_of(difference)); },
        [&](size_t plane) { return value_of({plane}); });
    rule_.Judge(chunk_[from], planes_, RowScores(scores_.data(), bound, slow), steps);
    if (!steps.empty()) break;
  }
  return from;
}

void DualForm::Apply(size_t position, const Steps& steps) {
  AddTo(position, steps, 1, coefficients_);
  if (filter_) {
    filter_->Push(position, steps);
  } else {
    table_->Push(position, steps);
  }
}

void DualForm::AddTo(size_t position, const Steps& steps, double factor, Coefficients& sum) const {
  for (const auto& [plane, size] : steps) {
    sum.weights(plane)[chunk_[position]] += factor * size;
    if (problem_.plan.bias) sum.bias(plane) += factor * size;
  }
}

}  // namespace novikoff
