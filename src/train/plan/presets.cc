#include "train/plan/presets.h"

#include <algorithm>
#include <array>

#include "base/buffer.h"
#include "novikoff/names.h"

namespace novikoff {
namespace {

// Budgets are counted in work, never in time, so that they are the same on every machine.
uint64_t Within(double value, double least, double most) {
  return static_cast<uint64_t>(std::clamp(value, least, most));
}

Budget FewPasses(const ProblemSize& size) {
  return {.epochs = std::max<uint64_t>(size.has_kernel ? 20 : 10, DivideUp(10'000, size.rows))};
}

Budget PlaBudget(const ProblemSize& size) {
  return {.epochs = Within(8e9 / size.pass_work, 100, 1e6)};
}

Budget PocketBudget(const ProblemSize& size) {
  return {.updates = Within(5e10 / size.pass_work, 1e3, 1e5)};
}

Budget DualBudget(const ProblemSize& size) {
  // Each update touches every row.
  const double slowdown = std::max(1.0, static_cast<double>(size.rows) / 500);
  return {.epochs = Within(8e9 / size.pass_work / slowdown, 10, 1e6)};
}

Budget SearchBudget(const ProblemSize& size) {
  return {.updates = Within(8e9 / static_cast<double>(size.rows + 1500), 2e3, 1e7)};
}

Budget AdalineBudget(const ProblemSize& size) {
  return {.epochs = Within(1e6 / static_cast<double>(size.rows), 20, 1e4)};
}

Budget SvmBudget(const ProblemSize& size) {
  return {.epochs = Within(2e10 / size.pass_work, 1e3, 1e6)};
}

Budget NetworkBudget(const ProblemSize& size) {
  return {.epochs = Within(2e5 / static_cast<double>(size.rows), 200, 1000)};
}

// In the order of Algorithm.
constexpr auto kPresets = std::to_array<Preset>({
    {.title = "averaged perceptron",
     .keeper = KeeperKind::kAveraged,
     .order = Order::kShuffle,
     .scale = Scale::kStandard,
     .has_margin = true,
     .budget = FewPasses,
     .takes_kernel = true,
     .takes_init = true,
     .can_resume = true},
    {.title = "PLA",
     .budget = PlaBudget,
     .takes_init = true,
     .takes_penalty = true,
     .can_resume = true,
     .should_converge = true},
    {.title = "pocket",
     .keeper = KeeperKind::kPocket,
     .order = Order::kRandom,
     .budget = PocketBudget,
     .takes_init = true,
     .should_converge = true},
    {.title = "PLA in the dual form",
     .form = FormKind::kDual,
     .budget = DualBudget,
     .takes_kernel = true,
     .should_converge = true},
    {.title = "voted perceptron",
     .keeper = KeeperKind::kVoted,
     .order = Order::kShuffle,
     .scale = Scale::kStandard,
     .has_margin = true,
     .budget = FewPasses,
     .takes_kernel = true},
    {.title = "search for the fewest errors",
     .form = FormKind::kSearch,
     .budget = SearchBudget,
     .takes_init = true,
     .needs_two_classes = true},
    // Its rounds set their own budgets, and its form keeps the average.
    {.title = "scorecard",
     .form = FormKind::kCard,
     .rule = RuleKind::kSoft,
     .order = Order::kShuffle},
    {.title = "Adaline",
     .rule = RuleKind::kLeastSquares,
     .order = Order::kShuffle,
     .scale = Scale::kStandard,
     .budget = AdalineBudget,
     .takes_init = true},
    {.title = "support vector machine",
     .rule = RuleKind::kHinge,
     .order = Order::kShuffle,
     .scale = Scale::kStandard,
     .budget = SvmBudget,
     .takes_kernel = true},
    {.title = "multilayer perceptron",
     .form = FormKind::kNetwork,
     .rule = RuleKind::kSoft,
     .order = Order::kShuffle,
     .scale = Scale::kStandard,
     .budget = NetworkBudget},
});
static_assert(kPresets.size() == kNames<Algorithm>.size());

}  // namespace

const Preset& PresetOf(Algorithm algorithm) { return kPresets.at(static_cast<size_t>(algorithm)); }

}  // namespace novikoff
