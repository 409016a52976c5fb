#include "train/rule.h"

#include "matrix/row_scaler.h"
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
      : Rule({}), targets_(targets), negligible_(negligible), probabilities_(targets.planes) {}

  void Judge(size_t row, std::span<const size_t> /*active*/, const RowScores& scores,
             Steps& steps) const override {
    const double weight = targets_.Weight(row);
    if (!targets_.joint()) {
      const double sign = PlusOrMinus(targets_.labels[row] == targets_.positives[0]);
      steps.push_back({0, sign * weight * Logistic(-sign * scores.Score(0))});
      return;
    }
    const size_t planes = targets_.planes;
    scores.CopyScores(probabilities_);
    kernels_.softmax(probabilities_.data(), planes);
    const auto truth = static_cast<size_t>(targets_.labels[row]);
    double wrong = 0;
    for (size_t p = 0; p < planes; ++p) {
      if (p == truth || probabilities_[p] < negligible_) continue;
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
};

// Widrow and Hoff's least mean squares: w += eta (y - score) x, with y = 1 for a plane's own class
// and -1 for the others. A step with eta |x|^2 <= 1 never overshoots, so the default starts at that
// for the longest row. It falls to zero by the end of the budget, which lets the weights settle.
class LeastSquaresRule final : public Rule {
 public:
  explicit LeastSquaresRule(const Problem& problem) : Rule({}), targets_(problem.targets) {
    const Plan& plan = problem.plan;
    const Buffer<double> squares =
        SquaredLengths(RowScaler(problem.features, problem.scaling), problem.rows, problem.job);
    double longest = 0;
    for (const uint32_t row : problem.rows)
      longest = std::max(longest, targets_.Weight(row) * (squares[row] + (plan.bias ? 1 : 0)));
    eta_ = plan.learning_rate.value_or(longest > 0 ? 1 / longest : 0);
    const double visits =
        static_cast<double>(plan.budget.epochs) * static_cast<double>(problem.rows.size());
    fall_ = plan.learning_rate ? 0 : 1 / std::min(visits, static_cast<double>(plan.budget.updates));
  }

  void Judge(size_t row, std::span<const size_t> active, const RowScores& scores,
             Steps& steps) const override {
    const double left = std::max(0.0, 1 - fall_ * visits_++);
    const double rate = eta_ * left * left * left * targets_.Weight(row);
    for (const size_t plane : active) {
      const int32_t own = targets_.joint() ? static_cast<int32_t>(plane) : targets_.positives[0];
      const double size = rate * (PlusOrMinus(targets_.labels[row] == own) - scores.Score(plane));
      if (size != 0) steps.push_back({plane, size});
    }
  }

 private:
  const Targets& targets_;
  double eta_;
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
