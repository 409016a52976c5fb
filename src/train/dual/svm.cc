// Dual coordinate ascent (Hsieh and others, ICML 2008). With w = sum of alpha_i y_i (x_i, 1), and a
// row's lead y_i w.(x_i, 1),
//
//   primal = |w|^2 / 2 + sum of cap_i max(0, 1 - lead_i)     cap_i = C times the row's weight
//   dual   = sum of alpha_i - |w|^2 / 2                       0 <= alpha_i <= cap_i
//
// The optimum lies between the two. An update maximises the dual in one alpha. Each round measures
// all leads, which gives the gap, and then makes passes over the rows whose alpha may yet move.
//
// A step is about 1 / |x|^2, so an alpha would need many passes to reach a large cap. A linear run
// therefore starts with a wider margin in place of the 1, and narrows it in steps. Up to a scale,
// each such problem is that of a smaller C, whose alphas are a good start for the next.
#include "train/dual/svm.h"

#include <algorithm>
#include <cmath>

#include "model/linear/linear_scorer.h"
#include "train/dual/dual_form.h"
#include "train/dual/svm_rows.h"
#include "train/loop.h"
#include "train/model_of.h"
#include "train/primal/primal_form.h"

namespace novikoff {
namespace {

constexpr double kTolerance = 1e-3;

// Its user sets the margin, and may plan the alphas ahead.
class HingeRule final : public Rule {
 public:
  explicit HingeRule(std::vector<SvmRow>& rows) : Rule({}), rows_(rows) {}

  void Judge(size_t row, std::span<const size_t> /*active*/, const RowScores& scores,
             Steps& steps) const override {
    SvmRow& own = rows_[row];
    const double shortfall = margin - own.sign * scores.Score(0);
    // A row that is on the margin, but for rounding, needs no update.
    if (wanted.empty() && std::abs(shortfall) < 0x1p-48) return;
    const double best = wanted.empty() ? own.Best(shortfall) : wanted[row];
    if (best != own.alpha) steps.push_back({0, own.sign * (best - own.alpha)});
    own.alpha = best;
  }

  void Expect(size_t row) const override { __builtin_prefetch(&rows_[row]); }

  double margin = 1;
  std::vector<double> wanted;

 private:
  std::vector<SvmRow>& rows_;
};

struct Objectives {
  double primal = 0;
  double gap = 0;

  bool Within(double tolerance) const { return gap <= tolerance * (primal - gap); }
};

// One class against the rest.
class Machine {
 public:
  Machine(const Problem& problem, std::vector<SvmRow> rows)
      : problem_(problem), rows_(std::move(rows)), rule_(rows_), shortfalls_(rows_.size()) {
    for (const uint32_t row : problem.rows)
      rows_[row].sign = PlusOrMinus(problem.targets.labels[row] == problem.targets.positives[0]);
    if (problem.is_dual()) {
      form_ = std::make_unique<DualForm>(problem, rule_);
      if (problem.rows.size() > kMostStoredRows) rule_.wanted.resize(rows_.size());
    } else {
      form_ = std::make_unique<PrimalForm>(problem, rule_, std::span<const double>());
      rule_.margin = FirstMargin();
    }
    std::ranges::fill(shortfalls_, rule_.margin);
  }

  // The result's model is left empty.
  TrainResult Train(std::optional<double> tolerance, const Tracer& tracer) {
    const Tracer with_alpha = !tracer ? Tracer() : [&](Update update) {
      update.alpha = [&] { return Alpha(false); };
      return tracer(update);
    };
    Keeper keeper(problem_, *form_);
    Loop loop(problem_, *form_, keeper, {}, with_alpha);
    const Budget& budget = problem_.plan.budget;
    const size_t count = problem_.rows.size();
    TrainResult result;
    for (bool is_stuck = false; result.stop_reason == StopReason::kConverged;) {
      const Objectives now = Measure();
      // Tiny data can afford all the digits that a reader will compare with a book's.
      const bool is_cheap = count <= 100 && loop.visits() < 100'000;
      if (rule_.margin == 1 && now.Within(tolerance.value_or(is_cheap ? 1e-12 : kTolerance))) break;
      if (loop.updates() == budget.updates) {
        result.stop_reason = StopReason::kMaxUpdates;
      } else if (is_stuck && rule_.margin == 1) {
        result.stop_reason = StopReason::kNoProgress;
      } else {
        const uint64_t before = loop.updates();
        if (!MakeRound(loop, is_stuck || now.Within(5 * kTolerance)))
          result.stop_reason = StopReason::kMaxEpochs;
        is_stuck = loop.updates() == before;
      }
    }
    rule_.margin = 1;
    if (result.stop_reason != StopReason::kConverged) FindShortfalls();
    const Objectives last = Measure();
    if (last.Within(tolerance.value_or(kTolerance))) result.stop_reason = StopReason::kConverged;
    result.svm = {last.primal, last.gap, {}};
    result.updates = loop.updates();
    result.epochs = loop.epochs();
    return result;
  }

  std::vector<double> Alpha(bool is_signed) const {
    std::vector<double> alpha;
    alpha.reserve(rows_.size());
    for (const SvmRow& row : rows_)
      alpha.push_back(is_signed && row.alpha > 0 ? row.sign * row.alpha : row.alpha);
    return alpha;
  }

  // In the layout of TrainState::coefficients.
  std::vector<double> Flatten() const {
    std::vector<double> flat = form_->coefficients().Flatten();
    // The sum of a row's steps may be a rounding away from an alpha of zero.
    if (problem_.is_dual()) std::ranges::copy(Alpha(true), flat.begin());
    return flat;
  }

 private:
  // Where rows are few for their features, few alphas reach their caps.
  double FirstMargin() const {
    if (problem_.rows.size() < std::max<size_t>(1000, 10 * problem_.features.columns)) return 1;
    double sum = 0;
    for (const SvmRow& row : rows_) sum += row.cap * row.self_product;
    return std::clamp(4 * sum / static_cast<double>(problem_.rows.size()), 1.0, 1e12);
  }

  // Returns false if not even one pass is left in the budget.
  bool MakeRound(Loop& loop, bool may_narrow) {
    const bool is_planned = !rule_.wanted.empty();
    const Buffer<uint32_t> working =
        is_planned ? SettleWorstRows(problem_, rows_, shortfalls_, rule_.wanted)
                   : RowsNearMargin(rows_, shortfalls_);
    const size_t count = problem_.rows.size();
    const uint64_t left =
        std::min(problem_.plan.budget.epochs, kNoLimit / count) * count - loop.visits();
    if (working.size() > left) return false;
    if (may_narrow) rule_.margin = std::max(1.0, rule_.margin / 3);
    if (!working.empty()) {
      // The passes should take longer than measuring all the rows does.
      const uint64_t passes = std::min<uint64_t>(count / 2, left) / working.size();
      loop.RunOn(working, is_planned ? 1 : std::clamp<uint64_t>(passes, 1, 1000));
    }
    FindShortfalls();
    return true;
  }

  void FindShortfalls() {
    std::vector<double>& scores = shortfalls_;
    if (problem_.is_dual()) {
      static_cast<DualForm&>(*form_).ReadAll(scores);
    } else {
      const LinearModel plane = UnscaledPlanes(problem_, form_->coefficients().Flatten());
      LinearScorer(plane.weights, plane.biases, true, problem_.features)
          .Predict({}, scores, problem_.job);
    }
    for (size_t row = 0; row < rows_.size(); ++row)
      shortfalls_[row] = rule_.margin - rows_[row].sign * scores[row];
  }

  // |w|^2 is the sum of alpha_i lead_i.
  Objectives Measure() const {
    Objectives sums;
    for (size_t row = 0; row < rows_.size(); ++row) {
      const SvmRow& own = rows_[row];
      const double loss = own.cap * std::max(0.0, shortfalls_[row]);
      sums.primal += own.alpha * (rule_.margin - shortfalls_[row]) / 2 + loss;
      sums.gap += loss - own.alpha * shortfalls_[row];
    }
    if (!std::isfinite(sums.primal)) ThrowOverflow();
    return sums;
  }

  const Problem& problem_;
  std::vector<SvmRow> rows_;
  HingeRule rule_;
  std::unique_ptr<Form> form_;
  // The margin less each row's lead, as of the last round.
  std::vector<double> shortfalls_;
};

}  // namespace

TrainResult TrainSvm(const Problem& problem, const TrainOptions& options, const Tracer& tracer) {
  const std::vector<SvmRow> rows = SvmRowsOf(problem, options.c.value_or(1));
  const size_t planes = problem.targets.planes;
  std::vector<TrainResult> results(planes);
  std::vector<std::vector<double>> coefficients(planes);
  const double work = 10.0 * static_cast<double>(planes * rows.size()) * RowWork(problem.features);
  const size_t threads = problem.job.ThreadsFor(work);
  problem.job.ForEach(planes, threads, [&](size_t plane, size_t) {
    Problem part = problem;
    part.targets.planes = 1;
    part.targets.positives = {planes == 1 ? 1 : static_cast<int32_t>(plane)};
    Machine machine(part, rows);
    results[plane] = machine.Train(options.tolerance, planes == 1 ? tracer : Tracer());
    results[plane].alpha = machine.Alpha(planes > 1);
    coefficients[plane] = machine.Flatten();
  });

  TrainResult total;
  SvmResult& svm = total.svm.emplace();
  std::vector<double> flat;
  for (size_t plane = 0; plane < planes; ++plane) {
    const TrainResult& own = results[plane];
    flat.append_range(coefficients[plane]);
    total.alpha.append_range(own.alpha);
    total.updates += own.updates;
    total.epochs = std::max(total.epochs, own.epochs);
    if (own.stop_reason != StopReason::kConverged) total.stop_reason = own.stop_reason;
    svm.objective += own.svm->objective;
    svm.duality_gap += own.svm->duality_gap;
  }
  for (uint32_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::any_of(results, [&](const TrainResult& own) { return own.alpha[row] != 0; }))
      svm.support_rows.push_back(row);
  }
  total.model = ModelOfCoefficients(problem, flat);
  return total;
}

}  // namespace novikoff
