#include "train/rule.h"

#include <fmt/format.h>

#include "matrix/row_scaler.h"
#include "novikoff/error.h"
#include "simd/table_kernels.h"

namespace novikoff {
namespace {

// On a mistake, w += step y x. Of competing planes, the true class's gains that much and its best
// rival's loses it.
class PerceptronRule final : public Rule {
 public:
  PerceptronRule(const Plan& plan, const Targets& targets)
      : Rule({.only_mistakes = true, .constant_step = !targets.weighted()}),
        plan_(plan),
        targets_(targets) {}

  void Judge(size_t row, std::span<const size_t> active, const RowScores& scores,
             Steps& steps) const override {
    if (targets_.joint()) {
      const auto truth = static_cast<size_t>(targets_.labels[row]);
      const size_t rival = scores.Best(targets_.planes, truth);
      const double size = plan_.step * targets_.Weight(row);
      if (IsMistake(scores.Sign({truth, rival, plan_.margin}), truth < rival) && size > 0) {
        steps.push_back({truth, size});
        steps.push_back({rival, -size});
      }
      return;
    }
    for (const size_t plane : active) {
      const bool positive = targets_.labels[row] == targets_.positives[plane];
      if (!IsMistake(scores.SignBeyond(plane, positive, plan_.margin), !positive)) continue;
      const double size = plan_.step * targets_.Weight(row, positive);
      if (size > 0) steps.push_back({plane, size * PlusOrMinus(positive)});
    }
  }

 private:
  // `lead` is the sign of the true class's lead beyond the margin.
  bool IsMistake(int lead, bool wins_ties) const {
    return lead < 0 || (lead == 0 && (plan_.tie_is_mistake || !wins_ties));
  }

  const Plan& plan_;
  const Targets& targets_;
};

// The perceptron's update, times the model's probability of being wrong: Lin's "soft PLA", which is
// stochastic gradient descent on the log loss. Of competing planes, each rival loses by its own
// probability. Every row gets an update.
class SoftRule final : public Rule {
 public:
  SoftRule(const Targets& targets, double negligible)
      : Rule({}),
        targets_(targets),
        negligible_(negligible),
        probabilities_(targets.planes),
        rivals_(targets.planes) {}

  void Judge(size_t row, std::span<const size_t> /*active*/, const RowScores& scores,
             Steps& steps) const override {
    const double weight = targets_.Weight(row);
    if (!targets_.joint()) {
      const double sign = PlusOrMinus(targets_.labels[row] == targets_.positives[0]);
      steps.push_back({0, sign * weight * Logistic(-sign * scores.Score(0))});
      return;
    }
    const size_t planes = targets_.planes;
    for (size_t p = 0; p < planes; ++p) probabilities_[p] = scores.Score(p);
    kernels_.softmax(probabilities_.data(), planes);
    const auto truth = static_cast<size_t>(targets_.labels[row]);
    double wrong = 0;
    // The rivals are listed without a branch, which would often be mispredicted.
    size_t count = 0;
    for (size_t p = 0; p < planes; ++p) {
      rivals_[count] = p;
      count +=
          static_cast<size_t>(p != truth) & static_cast<size_t>(!(probabilities_[p] < negligible_));
    }
    for (const size_t p : std::span(rivals_).first(count)) {
      steps.push_back({p, -weight * probabilities_[p]});
      wrong += probabilities_[p];
    }
    steps.push_back({truth, weight * wrong});
  }

 private:
  const Targets& targets_;
  double negligible_;
  const TableKernels& kernels_ = GetTableKernels();
  mutable std::vector<double> probabilities_;
  mutable std::vector<size_t> rivals_;
};

// Widrow and Hoff's least mean squares: w += eta (y - score) x, with y = 1 for a plane's own class
// and -1 for the others. A step with eta |x|^2 <= 1 never overshoots. The default starts at that
// for a row of twice the typical length, and holds longer rows to it. It falls to zero by the end
// of the budget, which lets the weights settle.
class LeastSquaresRule final : public Rule {
 public:
  explicit LeastSquaresRule(const Problem& problem)
      : Rule({}),
        targets_(problem.targets),
        given_(problem.plan.learning_rate),
        sizes_(SquaredLengths(RowScaler(problem.features, problem.scaling), problem.rows,
                              problem.job)) {
    for (double& size : sizes_) size += problem.plan.bias ? 1 : 0;
    const auto count = static_cast<double>(problem.rows.size());
    double mean = 0;
    for (const uint32_t row : problem.rows) {
      largest_ = std::max(largest_, targets_.Weight(row) * sizes_[row]);
      mean += targets_.Weight(row) * sizes_[row] / count;
    }
    first_rate_ = mean > 0 ? 1 / std::min(largest_, 4 * mean) : 0;
    const Budget& budget = problem.plan.budget;
    fall_ = 1 / std::min(static_cast<double>(budget.epochs) * count,
                         static_cast<double>(budget.updates));
  }

  void Judge(size_t row, std::span<const size_t> active, const RowScores& scores,
             Steps& steps) const override {
    const double left = std::max(0.0, 1 - fall_ * visits_++);
    double rate = given_.value_or(first_rate_ * left * left * left) * targets_.Weight(row);
    if (!given_ && rate * sizes_[row] > 1) rate = 1 / sizes_[row];
    for (const size_t plane : active) {
      const int32_t own = targets_.joint() ? static_cast<int32_t>(plane) : targets_.positives[0];
      const double error = PlusOrMinus(targets_.labels[row] == own) - scores.Score(plane);
      if (given_ && std::abs(error) > 1000 && *given_ * largest_ > 2) {
        throw DataError(
            fmt::format("the weights diverged. A learning rate of up to {:.2g} is safe on these "
                        "rows, as is the default",
                        1 / largest_));
      }
      if (rate * error != 0) steps.push_back({plane, rate * error});
    }
  }

  void Expect(size_t row) const override {
    if (!given_) __builtin_prefetch(&sizes_[row]);
  }

 private:
  const Targets& targets_;
  std::optional<double> given_;
  // Each row's |x|^2, with the bias's 1, and the largest times its weight.
  Buffer<double> sizes_;
  double largest_ = 0;
  double first_rate_;
  double fall_;
  mutable double visits_ = 0;
};

}  // namespace

std::unique_ptr<Rule> MakeRule(const Problem& problem) {
  const Plan& plan = problem.plan;
  const Targets& targets = problem.targets;
  switch (plan.rule) {
    case RuleKind::kLeastSquares:
      return std::make_unique<LeastSquaresRule>(problem);
    case RuleKind::kHinge:
      // TrainSvm makes its own, and steers it between passes.
      break;
    case RuleKind::kPerceptron:
      return std::make_unique<PerceptronRule>(plan, targets);
    case RuleKind::kSoft:
      // Most of many classes are so unlikely that their steps are not worth making.
      return MakeSoftRule(targets, 0.01 / static_cast<double>(targets.planes * targets.planes));
  }
  return nullptr;
}

std::unique_ptr<Rule> MakeSoftRule(const Targets& targets, double negligible) {
  return std::make_unique<SoftRule>(targets, negligible);
}

}  // namespace novikoff
