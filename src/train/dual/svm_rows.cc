#include "train/dual/svm_rows.h"

#include "base/random.h"
#include "model/kernel/gram.h"
#include "simd/rows/row_kernels.h"

namespace novikoff {
namespace {

// As many rows want their score raised as lowered, or the bias alone would answer them.
std::vector<uint32_t> WorstRows(std::span<const SvmRow> rows, std::span<const double> shortfalls) {
  constexpr size_t kEachWay = 256;
  std::vector<uint32_t> worst;
  for (const double way : {1.0, -1.0}) {
    // Ties, as at the start, go by chance and not by the file's order.
    std::vector<std::tuple<double, uint32_t, uint32_t>> ranked;
    for (uint32_t row = 0; row < rows.size(); ++row) {
      const SvmRow& own = rows[row];
      if (way * own.sign > 0 ? own.alpha < own.cap : own.alpha > 0)
        ranked.emplace_back(-way * own.sign * shortfalls[row], Random::Mix(row), row);
    }
    const size_t count = std::min(kEachWay, ranked.size());
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<ptrdiff_t>(count));
    for (size_t i = 0; i < count; ++i) worst.push_back(std::get<2>(ranked[i]));
  }
  std::ranges::sort(worst);
  worst.erase(std::unique(worst.begin(), worst.end()), worst.end());
  return worst;
}

}  // namespace

std::vector<SvmRow> SvmRowsOf(const Problem& problem, double c) {
  const Kernel& kernel = problem.plan.kernel;
  const Buffer<double> squares =
      SquaredLengths(RowScaler(problem.features, problem.scaling), problem.rows, problem.job);
  std::vector<SvmRow> rows(problem.features.rows);
  for (const uint32_t row : problem.rows) {
    double self = squares[row];
    if (kernel.type == KernelType::kRbf) self = 1;
    if (kernel.type == KernelType::kPrecomputed) self = DenseValue(problem.features, row, row);
    if (kernel.type == KernelType::kPoly) {
      self = 1;
      for (int i = 0; i < kernel.degree; ++i) self *= kernel.gamma * squares[row] + kernel.coef0;
    }
    rows[row].cap += c * problem.targets.Weight(row);
    // A row of zeros goes straight to its cap.
    rows[row].self_product = std::max(self + (problem.plan.bias ? 1 : 0), 1e-300);
  }
  return rows;
}

Buffer<uint32_t> RowsNearMargin(std::span<const SvmRow> rows, std::span<const double> shortfalls) {
  Buffer<double> misfits(rows.size());
  double sum = 0;
  size_t count = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    misfits[row] = rows[row].Misfit(shortfalls[row]);
    sum += std::max(0.0, misfits[row]);
    count += static_cast<size_t>(misfits[row] > 0);
  }
  const double least = -sum / static_cast<double>(std::max<size_t>(count, 1));
  Buffer<uint32_t> near(rows.size());
  count = 0;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    near[count] = row;
    count += static_cast<size_t>(misfits[row] >= least);
  }
  near.resize(count);
  return near;
}

Buffer<uint32_t> SettleWorstRows(const Problem& problem, std::span<const SvmRow> rows,
                                 std::span<const double> shortfalls, std::span<double> wanted) {
  const std::vector<uint32_t> worst = WorstRows(rows, shortfalls);
  const size_t count = worst.size();
  std::vector<double> values =
      SmallGram(problem.plan.kernel, RowScaler(problem.features, problem.scaling), worst);
  for (double& value : values) value += problem.plan.bias ? 1 : 0;
  const Matrix gram = Matrix::Dense(values.data(), count, count);
  const RowKernels& kernels = RowKernelsFor(gram);

  std::vector<SvmRow> own;
  double top = 0;
  for (const uint32_t row : worst)
    top = std::max(top, own.emplace_back(rows[row]).Misfit(shortfalls[row]));
  Buffer<double> score_changes(PaddedSize(count), 0);
  // The large misfits go first. Settling the small ones is wasted while other rows are waiting.
  double slack = top / 2;
  for (int pass = 0; pass < 1000 && slack > top / 5; ++pass) {
    bool moved = false;
    for (size_t i = 0; i < count; ++i) {
      const double shortfall = shortfalls[worst[i]] - own[i].sign * score_changes[i];
      if (own[i].Misfit(shortfall) <= slack) continue;
      const double best = own[i].Best(shortfall);
      kernels.add(gram, i, own[i].sign * (best - own[i].alpha), score_changes.data());
      own[i].alpha = best;
      moved = true;
    }
    if (!moved) slack /= 2;
  }
  Buffer<uint32_t> changed;
  for (size_t i = 0; i < count; ++i) {
    wanted[worst[i]] = own[i].alpha;
    if (own[i].alpha != rows[worst[i]].alpha) changed.push_back(worst[i]);
  }
  return changed;
}

}  // namespace novikoff
