#include "rbf_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace novikoff {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr size_t kFewestRows = 4096;

double LargestSquaredNorm(const Problem& problem, const RowScaler& scaler) {
  MatrixBuffer scaled(problem.features.columns, false);
  double largest = 0;
  for (size_t i = 0; i < problem.rows.size(); ++i) {
    scaled.Clear();
    scaler.Append(problem.rows.subspan(i), 1, scaled);
    const double* x = scaled.values.data();
    largest = std::max(largest, std::transform_reduce(x, x + scaled.columns, x, 0.0));
  }
  return largest;
}

}  // namespace

std::unique_ptr<RbfFilter> RbfFilter::IfSuitable(const Problem& problem, const GramLayout& layout,
                                                 const RowScaler& scaler) {
  const double gamma = layout.kernel.gamma;
  if (layout.kernel.type != KernelType::kRbf || layout.sparse ||
      problem.rows.size() < kFewestRows || gamma < 1e-20 || gamma > 1e20) {
    return nullptr;
  }
  for (const uint32_t row : problem.rows) {
    const double step = problem.rule.eta * problem.rule.Weight(row);
    if (step < 1e-6 || step > 1e20) return nullptr;
  }
  // In units of float's rounding, a term exp(-t) errs by (1 + t) times at most: d + 4 from the sum
  // of squares, 2 sqrt(gamma) R from rounding the rows, 4 from exp, and one for each term that it
  // is added to. The last factor covers second-order effects and the rounding of the doubles.
  const double units = static_cast<double>(layout.columns + 8 + ScoreTable<float>::kMostWaiting) +
                       2 * std::sqrt(gamma * LargestSquaredNorm(problem, scaler));
  if (!(units < 2000)) return nullptr;
  return std::make_unique<RbfFilter>(problem, layout, scaler, 1.05 * units * 0x1p-24);
}

RbfFilter::RbfFilter(const Problem& problem, const GramLayout& layout, const RowScaler& scaler,
                     double relative_error)
    : problem_(problem),
      scaler_(scaler),
      relative_error_(relative_error),
      table_(problem, layout, scaler),
      support_of_(problem.features.rows, kNone),
      support_(layout),
      query_(layout),
      worker_(layout) {}

void RbfFilter::Load(RowList chunk) {
  chunk_ = chunk;
  table_.Load(chunk);
}

double RbfFilter::Read(size_t position, double* scores) const {
  // Float takes a term below exp(-70) as zero, and adding the bias rounds a score once more.
  return relative_error_ * table_.Read(position, scores) + 0x1p-50 * step_sum_;
}

void RbfFilter::Recompute(size_t position, double* scores) {
  constexpr size_t kRows = kPanelRows<double>;
  support_.Append(scaler_, RowList(support_rows_).subspan(support_.size()));
  query_.Clear();
  query_.Append(scaler_, chunk_.subspan(position, 1));
  values_.resize(support_.panel_count() * kRows);
  for (size_t panel = 0; panel < support_.panel_count(); ++panel) {
    worker_.Open(support_, panel);
    worker_.Evaluate(query_, 0, 1, &values_[panel * kRows]);
  }
  std::fill_n(scores, problem_.rule.planes, 0.0);
  for (const Term& term : history_) scores[term.plane] += term.coefficient * values_[term.support];
  recomputing_work_ += static_cast<double>(support_.size() + history_.size() / 8);
}

void RbfFilter::Push(size_t position, const Steps& steps) {
  const uint32_t row = chunk_[position];
  if (support_of_[row] == kNone) {
    support_of_[row] = static_cast<uint32_t>(support_rows_.size());
    support_rows_.push_back(row);
  }
  for (const auto& [plane, size] : steps) {
    history_.push_back({support_of_[row], static_cast<uint32_t>(plane), size});
    step_sum_ += std::abs(size);
  }
  table_.Push(position, steps);
}

bool RbfFilter::pays() const {
  // A recomputed kernel value costs about as much as float saves on ten.
  return 10 * recomputing_work_ <=
         static_cast<double>((history_.size() + 64) * problem_.rows.size());
}

void RbfFilter::ReplayInto(ScoreTable<double>& table) const {
  const size_t terms_per_update = problem_.rule.joint() ? 2 : 1;
  Steps steps;
  for (const Term& term : history_) {
    steps.push_back({term.plane, term.coefficient});
    if (steps.size() < terms_per_update) continue;
    table.Replay(support_rows_[term.support], steps);
    steps.clear();
  }
}

}  // namespace novikoff
