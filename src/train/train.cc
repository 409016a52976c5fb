// Sets a run up, assembles the parts of the loop for its algorithm, and collects the result.
#include "novikoff/train.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/fast_paths.h"
#include "matrix/checks.h"
#include "train/batches.h"
#include "train/dual/dual_form.h"
#include "train/dual/svm.h"
#include "train/fewest_errors/fewest_errors.h"
#include "train/loop.h"
#include "train/model_of.h"
#include "train/network/network.h"
#include "train/plan/plan.h"
#include "train/plan/setup.h"
#include "train/primal/penalized_form.h"
#include "train/scorecard/scorecard.h"

namespace novikoff {
namespace {

// A pass that is made in full checks its rows as it goes.
bool VisitedAllRows(const Problem& problem, const Loop& loop, StopReason reason) {
  const Order order = problem.plan.order;
  return reason == StopReason::kConverged || (order != Order::kRestart && order != Order::kRandom &&
                                              loop.visits() >= problem.rows.size());
}

// Runs one loop and moves `state` on. Every algorithm but one-vs-rest needs just one.
TrainResult RunLoop(const Problem& problem, TrainState& state, const Tracer& tracer) {
  const std::unique_ptr<Rule> rule = MakeRule(problem);
  std::unique_ptr<Form> form;
  if (problem.is_dual()) {
    form = std::make_unique<DualForm>(problem, *rule);
  } else if (problem.has_penalty()) {
    state.l1_applied.resize(state.coefficients.size());
    form = std::make_unique<PenalizedForm>(problem, *rule, state.coefficients, state.l1_due,
                                           state.l1_applied);
  } else {
    form = std::make_unique<PrimalForm>(problem, *rule, state.coefficients);
  }
  const std::unique_ptr<Keeper> keeper = MakeKeeper(problem, *form, state.lag);
  Loop loop(problem, *form, *keeper, state, tracer);
  TrainResult result;
  result.stop_reason = loop.Run();
  result.updates = loop.updates();
  result.epochs = loop.epochs();
  if (!VisitedAllRows(problem, loop, result.stop_reason)) {
    CheckRowsAreFinite(problem.features, problem.rows, problem.job);
  }

  const bool converged = result.stop_reason == StopReason::kConverged;
  const uint64_t epochs =
      converged ? EpochsCounted(problem.plan.budget, result.epochs, problem.rows.size())
                : result.epochs;
  state.visits += converged && problem.plan.budget.epochs != kNoLimit ? epochs * problem.rows.size()
                                                                      : loop.visits();
  state.epochs += epochs;
  state.coefficients = form->coefficients().Flatten();
  state.lag = keeper->Lag();
  if (const auto* primal = dynamic_cast<const PrimalForm*>(form.get())) {
    if (primal->stalled() && result.stop_reason == StopReason::kConverged)
      result.stop_reason = StopReason::kNoProgress;
    if (!problem.targets.joint()) result.updates = primal->plane_updates();
  }
  if (const auto* penalized = dynamic_cast<const PenalizedForm*>(form.get()))
    state.l1_due = penalized->l1_due();
  if (problem.is_dual() && problem.plan.keeper == KeeperKind::kLast)
    result.alpha = AlphaOf(problem, state.coefficients);
  result.model = keeper->Result(state.visits);
  return result;
}

// A group of planes shares each sweep over the rows, as long as its weights stay in cache.
size_t PlanesPerGroup(const Problem& problem, size_t threads) {
  if (!IsOn(FastPath::kSharedSweeps)) return 1;
  constexpr size_t kCachedWeights = 4096;
  const size_t fit = std::max<size_t>(problem.features.is_sparse() ? 1 : 5,
                                      kCachedWeights / problem.features.columns);
  const size_t groups = RoundUp(DivideUp(problem.targets.planes, fit), threads);
  return DivideUp(problem.targets.planes, groups);
}

TrainResult RunOneVsRest(const Problem& problem, TrainState& state, const Tracer& tracer) {
  const size_t planes = problem.targets.planes;
  const size_t width = problem.features.columns + 1;
  const double passes = std::min(static_cast<double>(problem.plan.budget.epochs), 10.0);
  const size_t threads = std::min(
      planes, problem.job.ThreadsFor(passes * static_cast<double>(planes * problem.rows.size()) *
                                     RowWork(problem.features) / 4));
  // A tracer sees one run, of all the planes.
  const size_t size = tracer ? planes : PlanesPerGroup(problem, threads);
  if (size > 1) NoteRan(FastPath::kSharedSweeps);
  if (problem.has_penalty()) state.l1_applied.resize(state.coefficients.size());

  std::vector<TrainResult> results(DivideUp(planes, size));
  std::vector<TrainState> states(results.size());
  problem.job.ForEach(results.size(), threads, [&](size_t group, size_t) {
    const size_t first = group * size;
    const size_t count = std::min(size, planes - first);
    const auto slice = [&](const std::vector<double>& flat) {
      return flat.empty()
                 ? flat
                 : std::vector<double>(&flat[first * width], &flat[first * width] + count * width);
    };
    Problem part = problem;
    part.targets.planes = count;
    part.targets.positives.resize(count);
    std::iota(part.targets.positives.begin(), part.targets.positives.end(),
              static_cast<int32_t>(first));
    TrainState& own = states[group];
    own.coefficients = slice(state.coefficients);
    own.l1_applied = slice(state.l1_applied);
    own.l1_due = state.l1_due;
    own.visits = state.visits;
    own.epochs = state.epochs;
    results[group] = RunLoop(part, own, tracer);
  });

  TrainResult total;
  state.coefficients.clear();
  state.l1_applied.clear();
  for (size_t group = 0; group < results.size(); ++group) {
    const TrainState& own = states[group];
    state.coefficients.append_range(own.coefficients);
    state.l1_applied.append_range(own.l1_applied);
    state.l1_due = std::max(state.l1_due, own.l1_due);
    state.visits = std::max(state.visits, own.visits);
    state.epochs = std::max(state.epochs, own.epochs);
    total.updates += results[group].updates;
    total.epochs = std::max(total.epochs, results[group].epochs);
    if (total.stop_reason != StopReason::kMaxEpochs &&
        results[group].stop_reason != StopReason::kConverged) {
      total.stop_reason = results[group].stop_reason;
    }
  }
  total.model = ModelOfCoefficients(problem, state.coefficients);
  return total;
}

void CheckState(const TrainState& state, const Dataset& data) {
  const size_t columns = data.features.columns;
  const size_t size = PlaneCount(data.class_count) * (columns + 1);
  const auto fits = [](const std::vector<double>& values, size_t count) {
    return values.empty() || values.size() == count;
  };
  if (state.coefficients.size() != size || !fits(state.lag, size) ||
      !fits(state.l1_applied, size) || !fits(state.scaling.factors, columns) ||
      !fits(state.means, columns) || state.scaling.centers.size() != state.scaling.factors.size()) {
    throw DataError("the data differs in features or classes from that which training began on");
  }
}

bool HasWorkForDevice(const Problem& problem) {
  return problem.is_dual()
             ? ScoresOnDevice(problem)
             : problem.plan.keeper == KeeperKind::kPocket && !problem.targets.joint() &&
                   SuitsDevice(problem.features, problem.job);
}

void NoteAnIdleDevice(Job& job) {
  if (job.device() == Device::kCpu) return;
  job.Note(Code::kAdvice,
           "this run stays on the CPU: the GPU serves two-class pocket and perceptron kernels that "
           "are not precomputed, on rows that are not very sparse");
}

TrainResult Run(const Dataset& given, const TrainOptions& options, TrainState& state,
                const Context& context, const Tracer& tracer, bool may_be_empty) {
  Validate(options);
  CheckDevice(context.device);
  Job job(context);
  CheckDataset(given, job);
  if (IsScorecard(options)) {
    NoteAnIdleDevice(job);
    return TrainScorecard(given, options, job);
  }
  CheckOptionsFitData(options, given);
  const OwnedMatrix features = AsRowMajor(given.features, job);
  Dataset data = given;
  data.features = features.view;

  const Targets targets = MakeTargets(data, options);
  const Buffer<uint32_t> rows = RowsThatCount(data, targets, options, job);
  if (rows.empty() && !may_be_empty) ThrowNoWeight();
  const bool starts = state.coefficients.empty();
  DataSummary summary;
  if (!starts) CheckState(state, data);
  if (!rows.empty()) {
    AddToSummary(data, rows, targets, options, starts, job, summary);
    if (starts) state = StartState(options, summary);
  }
  const Plan plan = MakePlan(options, summary, state);
  const Problem problem = {data.features, rows, data.class_count, targets, plan,
                           state.scaling, job};
  if (!HasWorkForDevice(problem)) NoteAnIdleDevice(job);

  TrainResult result;
  if (rows.empty()) {
    result.model = ModelOfState(state, options, data.features.columns, data.class_count);
  } else {
    if (plan.form == FormKind::kSearch) {
      result = SearchFewestErrors(problem, options);
    } else if (plan.form == FormKind::kNetwork) {
      result = TrainNetwork(problem, options);
    } else if (plan.rule == RuleKind::kHinge) {
      result = TrainSvm(problem, options, tracer);
    } else if (options.one_vs_rest && data.class_count > 2) {
      result = RunOneVsRest(problem, state, tracer);
    } else {
      result = RunLoop(problem, state, tracer);
    }
    // Only these promise something about their errors.
    const bool keeps_ties = plan.keeper == KeeperKind::kPocket ||
                            (result.stop_reason == StopReason::kConverged && !plan.tie_is_mistake);
    result.model = keeps_ties ? TimesUnitKeepingTies(problem, result.model)
                              : TimesUnit(problem, std::move(result.model));
  }
  result.model.schema.means = state.means;
  result.scaling = state.scaling;
  result.options = AsPlanned(options, plan);
  return result;
}

}  // namespace

TrainResult Train(const Dataset& data, const TrainOptions& options, const Context& context,
                  const Tracer& tracer) {
  TrainState state;
  return Run(data, options, state, context, tracer, false);
}

TrainResult ResumeInPlace(const Dataset& data, const TrainOptions& options, TrainState& state,
                          const Context& context) {
  CheckResumable(options);
  return Run(data, options, state, context, {}, true);
}

TrainResult Resume(const Dataset& data, const TrainOptions& options, TrainState& state,
                   const Context& context) {
  // A failed or cancelled call leaves the state as it was.
  TrainState next = state;
  TrainResult result = ResumeInPlace(data, options, next, context);
  state = std::move(next);
  return result;
}

}  // namespace novikoff
