#include "train/scorecard/rounds.h"

#include <fmt/format.h>

#include <numeric>

#include "base/portable_math.h"
#include "matrix/checks.h"
#include "train/loop.h"
#include "train/scorecard/card_form.h"
#include "train/scorecard/finish.h"
#include "train/scorecard/knots.h"
#include "train/scorecard/prior/scales.h"
#include "train/scorecard/prior/variances.h"

namespace novikoff {
namespace {

constexpr uint64_t kRounds = 4;

void AddColumn(const ColumnKnots& column, size_t categories, bool has_gaps, CardState& state) {
  std::vector<double>& knots = state.layout.knots;
  const auto zero =
      static_cast<size_t>(std::ranges::find(column.knots, 0.0) - column.knots.begin());
  state.anchors.push_back(column.is_sparse ? static_cast<uint32_t>(knots.size() + zero) : kNoLine);
  state.typical.push_back(column.typical);
  knots.append_range(column.knots);
  knots.resize(knots.size() + categories);
  if (has_gaps && categories == 0) knots.push_back(NAN);
  state.layout.is_category.push_back(static_cast<uint8_t>(categories > 0));
  state.layout.starts.push_back(static_cast<uint32_t>(knots.size()));
}

// How much of the label a column explains by itself, from 0 to 1, beyond what chance would.
double ShareExplained(const Survey& first, size_t column, const CardState& state) {
  const ColumnLines lines(state.layout, column);
  const size_t planes = state.planes();
  const double variance = first.curvatures.back() * state.effective_planes;
  double explained = 0;
  for (size_t line = lines.first(); line < lines.end(); ++line) {
    if (first.masses[line] <= 0) continue;
    explained -= variance / first.masses.back();
    for (const double residual : std::span(first.residuals).subspan(line * planes, planes))
      explained += residual * residual / first.masses[line];
  }
  return explained / variance;
}

void FindGiveaways(const Survey& first, const TrainOptions& options, CardState& state) {
  if (state.rows < kFewRows || state.columns() == 1 || first.curvatures.back() < 1e-3) return;
  for (uint32_t j = 0; j < state.columns(); ++j) {
    if (!IsTerm(options, j) &&
        ShareExplained(first, j, state) > (state.planes() == 1 ? 0.85 : 0.95))
      state.giveaways.push_back(j);
  }
}

// A line's rate is in inverse proportion to its curvature, so that all lines learn equally fast.
// Returns how many Newton steps a pass then amounts to.
double ChooseRates(const Survey& survey, CardState& state) {
  state.rates.resize(state.lines() + 2);
  for (size_t line = 0; line < state.rates.size(); ++line)
    state.rates[line] = 1 / (survey.curvatures[line] + 1);
  for (size_t j = 0; j < state.columns(); ++j) {
    const size_t anchor = state.anchors[j];
    if (anchor == kNoLine) continue;
    state.rates[anchor] = 0;
    // Rare words learn at one rate per unit of their values, as in a plain perceptron.
    const ColumnLines lines(state.layout, j);
    if (!state.is_wide || lines.knots_end() - lines.first() > 3) continue;
    for (size_t line = lines.first(); line < lines.knots_end(); ++line) {
      const double length = state.lengths[line < anchor ? line + 1 : line];
      if (line != anchor && length > 0)
        state.rates[line] = 1 / (survey.curvatures[line] + 4 / (length * length));
    }
  }
  // What an update moves its own row's score by, on average, must stay moderate. It may be more
  // once the model is sure of most rows, since their updates are small.
  const double mass = survey.masses.back();
  const double own_move =
      std::inner_product(state.rates.begin(), state.rates.end(), survey.masses.begin(), 0.0) /
      std::min(mass, static_cast<double>(state.rows));
  const double doubt =
      survey.curvatures.back() / mass * (state.planes() == 1 ? 4 : state.effective_planes);
  // It may also be more if rows share few lines, since an update then disturbs few others.
  const double allowed = (state.is_wide ? 2.5 : 1) / std::sqrt(std::max(doubt, 1.0 / 16));
  const double speed = std::min(32.0, allowed / own_move);
  // Even a row of many times the usual weight must not throw a line far.
  const double most = std::min(1.0, static_cast<double>(state.rows) / mass);
  for (double& rate : state.rates) rate = std::min(speed * rate, most);
  return speed;
}

// Sets the visits of the round, of which the first are a warm-up.
void PlanVisits(const TrainOptions& options, double speed, CardState& state) {
  const auto rows = static_cast<double>(state.rows);
  const bool is_last = state.rounds == kRounds;
  double visits = 0;
  if (options.max_epochs || options.max_updates) {
    const double limit =
        std::min({static_cast<double>(options.max_epochs.value_or(kNoLimit)) * rows,
                  static_cast<double>(options.max_updates.value_or(kNoLimit)), 1e15});
    visits =
        is_last ? limit - static_cast<double>(state.visits) : std::floor(limit / (2 * kRounds));
  } else {
    // So many Newton steps settle the weights, unless they would take too many passes.
    const double most_passes = std::max(is_last ? 4 : 2.0, 5e4 / rows);
    visits = std::ceil(rows * std::min((is_last ? 24 : 8) / speed, most_passes));
  }
  state.warm_up = static_cast<uint64_t>(visits / 2);
  state.visits_left = static_cast<uint64_t>(visits) - state.warm_up;
  if (!is_last || options.max_epochs || options.max_updates) return;
  // The final average takes in every row equally often.
  state.warm_up = static_cast<uint64_t>(std::min(3 * rows / speed, visits / 4));
  state.visits_left = RoundUp(static_cast<uint64_t>(visits), state.rows);
}

void EndRound(CardState& state) {
  for (size_t k = 0; k < state.sums.size(); ++k) state.weights[k] = state.sums[k] / state.summed;
  state.sums.clear();
}

}  // namespace

CardState StartCard(CardSummary summary, const TrainOptions& options, Job& job) {
  if (summary.rows == 0) ThrowNoWeight();
  if (options.scorecard.bands && std::ranges::contains(options.scorecard.is_term, 1)) {
    throw OptionError(
        fmt::format("a card of {} has no place for the words of a text; leave the "
                    "text out with {}",
                    Mention(Option::kBands), Mention(Option::kIgnore)));
  }
  const size_t count = summary.columns.size();
  std::vector<uint32_t> categories = options.scorecard.categories;
  categories.resize(count);
  std::vector<ColumnKnots> columns(count);
  const auto rows = static_cast<double>(summary.rows);
  const auto is_sparse = [&](const ColumnTally& tally) { return IsSparse(tally, rows); };
  const bool is_wide = std::ranges::count_if(summary.columns, is_sparse) >= 1000;
  job.ForRanges(
      count, std::min(50 * rows, 4e7 / static_cast<double>(count)), [&](size_t begin, size_t end) {
        for (size_t j = begin; j < end; ++j)
          columns[j] =
              PlaceKnots(summary.columns[j], rows, categories[j] > 0, is_wide, IsTerm(options, j));
      });

  CardState state = {.layout = {.starts = {0}},
                     .directions = options.scorecard.directions,
                     .rows = summary.rows,
                     .is_wide = is_wide};
  state.directions.resize(count);
  const size_t planes = PlaneCount(summary.class_totals.size());
  for (size_t j = 0; j < count; ++j) {
    AddColumn(columns[j], categories[j], summary.columns[j].gaps > 0, state);
    if (state.lines() <= PlacedRows::kMostLines && state.lines() * planes <= kMostCardPoints)
      continue;
    throw DataError(Code::kOverLimit,
                    fmt::format("a scorecard of these columns and classes is over the limit of {} "
                                "lines or {} points; {} is smaller",
                                PlacedRows::kMostLines, kMostCardPoints,
                                Mention(Option::kAlgorithm, "averaged")));
  }

  // Whole weights on a table of few values are counts of rows. Any others may be amounts or survey
  // weights, whose size says nothing of the evidence, so they get Kish's effective count of rows.
  const double total =
      std::accumulate(summary.class_totals.begin(), summary.class_totals.end(), 0.0);
  const bool are_counts =
      summary.has_whole_weights && std::ranges::all_of(columns, &ColumnKnots::has_few_values);
  state.weight_factor = are_counts ? 1 : total / summary.total_square;
  if (!std::isfinite(summary.total_square) || !std::isfinite(state.weight_factor))
    throw DataError("the weights are too extreme to square; multiply them by a constant");

  if (planes > 1) {
    double squares = 0;
    for (const double own : summary.class_totals) squares += (own / total) * (own / total);
    state.effective_planes = 1 / squares;
  }
  const auto log_rows = [&](size_t label) {
    return Log(summary.class_totals[label] * state.weight_factor + 1e-3);
  };
  state.weights.resize((state.lines() + 1) * planes);
  for (size_t p = 0; p < planes; ++p)
    state.weights.push_back(planes == 1 ? log_rows(1) - log_rows(0) : log_rows(p));
  return state;
}

bool HasRoundsLeft(const CardState& state) { return state.rounds < kRounds; }

double ShareDone(const CardState& state) {
  return static_cast<double>(state.rounds) / (kRounds + 1);
}

void BeginRound(const Survey& survey, const TrainOptions& options, CardState& state, Job& job) {
  if (state.rounds == 0) {
    FindGiveaways(survey, options, state);
    MeasureScales(survey, state);
    StartVariances(state);
  } else {
    ChooseVariances(survey, state, job);
  }
  const double speed = ChooseRates(survey, state);
  ++state.rounds;
  PlanVisits(options, speed, state);
  // Between two pulls the data moves the weights by a quarter of a Newton step at most.
  state.pull_interval =
      std::max<uint64_t>(1, state.rows / static_cast<uint64_t>(std::ceil(4 * speed)));
  state.since_pull = 0;
  state.sums.assign(state.weights.size(), 0);
  state.summed = 0;
}

void MakeVisits(const PlacedRows& placed, uint64_t visits, const TrainOptions& options,
                CardState& state, const Context& context) {
  if (visits == 0 || placed.size() == 0) return;
  Job job(context);
  Plan plan = MakePlan(options, {}, {});
  plan.budget = {.updates = visits};
  Buffer<uint32_t> rows(placed.size());
  std::iota(rows.begin(), rows.end(), 0);
  const size_t planes = state.planes();
  const Targets targets = {.labels = placed.labels().data(),
                           .row_weights = placed.weights(),
                           .positives = planes == 1 ? std::vector{1} : std::vector<int32_t>(),
                           .planes = planes};
  const Scaling no_scaling;
  const Problem problem = {{}, rows, std::max<size_t>(planes, 2), targets, plan, no_scaling, job};
  const std::unique_ptr<Rule> rule = MakeRule(problem);
  CardForm form(placed, *rule, state);
  Keeper keeper(problem, form);
  const Tracer no_tracer;
  Loop loop(problem, form, keeper, {.epochs = state.shuffles}, no_tracer);
  loop.Run();
  state.visits += loop.visits();
  state.shuffles += loop.epochs();
  if (state.visits_left == 0) EndRound(state);
}

}  // namespace novikoff
