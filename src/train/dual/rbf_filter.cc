#include "train/dual/rbf_filter.h"

#include <algorithm>
#include <cmath>

#include "base/fast_paths.h"

namespace novikoff {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

// A float term's relative error, in units of float's rounding, is at most a fixed part, from the
// exponential and from the terms that it is added to, and gamma times the error of the squared
// distance, which is the sum of both rows' shares. A twentieth more covers second-order effects.
constexpr double kUnit = 1.05 * 0x1p-24;
constexpr double kFixedError = kUnit * (ScoreTable<float>::kFloatTerms + 8);

std::vector<double> ErrorShares(const Problem& problem, const RowScaler& scaler) {
  MatrixBuffer scaled(problem.features.columns, false);
  std::vector<double> shares(problem.features.rows);
  for (size_t i = 0; i < problem.rows.size(); ++i) {
    scaled.Clear();
    scaler.Append(problem.rows.subspan(i), 1, scaled);
    const double* x = scaled.values.data();
    shares[problem.rows[i]] = DistanceErrorShare({x, scaled.columns});
  }
  return shares;
}

}  // namespace

std::unique_ptr<RbfFilter> RbfFilter::IfSuitable(const Problem& problem, const GramLayout& layout,
                                                 const RowScaler& scaler) {
  const double gamma = layout.kernel.gamma;
  // Of several classes, the rivals that are far from a row all but tie, and each tie is a close
  // call.
  if (layout.kernel.type != KernelType::kRbf || layout.sparse || problem.targets.joint() ||
      problem.rows.size() <= kMostStoredRows || gamma < 1e-20 || gamma > 1e20 ||
      !IsOn(FastPath::kFloatRbf)) {
    return nullptr;
  }
  for (const uint32_t row : problem.rows) {
    const double step = problem.plan.step * problem.targets.Weight(row);
    if (step < 1e-6 || step > 1e20) return nullptr;
  }
  std::vector<double> shares = ErrorShares(problem, scaler);
  if (!(kUnit * gamma * *std::max_element(shares.begin(), shares.end()) < 0.01)) return nullptr;
  NoteRan(FastPath::kFloatRbf);
  return std::make_unique<RbfFilter>(problem, layout, scaler, std::move(shares));
}

RbfFilter::RbfFilter(const Problem& problem, const GramLayout& layout, const RowScaler& scaler,
                     std::vector<double> error_shares)
    : problem_(problem),
      layout_(layout),
      scaler_(scaler),
      error_shares_(std::move(error_shares)),
      table_(problem, layout, scaler),
      support_of_(problem.features.rows, kNone),
      support_(layout),
      query_(layout) {}

void RbfFilter::Load(RowList chunk) {
  chunk_ = chunk;
  table_.Load(chunk);
}

double RbfFilter::Read(size_t position, double* scores) const {
  const auto [sum, share_sum] = table_.Read(position, scores);
  // The last part is for terms below 2^-100, which float rounds up, and for adding the bias.
  return kFixedError * sum +
         kUnit * layout_.kernel.gamma * (error_shares_[chunk_[position]] * sum + share_sum) +
         0x1p-50 * step_sum_;
}

void RbfFilter::Recompute(size_t position, double* scores) {
  constexpr size_t kRows = kPanelRows<double>;
  support_.Append(scaler_, RowList(support_rows_).subspan(support_.size()));
  query_.Clear();
  query_.Append(scaler_, chunk_.subspan(position, 1));
  values_.resize(support_.panel_count() * kRows);
  // Threads pay only once the support rows have outgrown the cache.
  const size_t panels = support_.panel_count();
  const size_t threads =
      problem_.job.ThreadsFor(static_cast<double>(support_.size() * layout_.columns) / 3);
  problem_.job.ForEach(threads, threads, [&](size_t part, size_t /*worker*/) {
    GramWorker<double> worker(layout_);
    for (size_t panel = panels * part / threads; panel < panels * (part + 1) / threads; ++panel) {
      worker.Open(support_, panel);
      worker.Evaluate(query_, 0, 1, &values_[panel * kRows]);
    }
  });
  double sum = 0;
  for (const Term& term : history_) sum += term.coefficient * values_[term.support];
  scores[0] = sum;
  recomputing_work_ += static_cast<double>(8 * support_.size() + history_.size()) / 8;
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
  for (const Term& term : history_)
    table.Replay(support_rows_[term.support], {{term.plane, term.coefficient}});
}

}  // namespace novikoff
