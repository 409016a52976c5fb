#include "train/scorecard/prior/variances.h"

#include <algorithm>

namespace novikoff {
namespace {

// What is expected of a slope or of a category before the data has spoken. Wherever a variance is
// chosen, the expected one counts as one observation.
constexpr double kUsualVariance = 0.2;
// Of a step across a wide gap between values, as to a code such as -9999.
constexpr double kJumpVariance = 4;
// How much more probable the data must become, as a logarithm, for a curve to be let bend, and for
// it to follow a logarithmic scale. The first is higher because many shapes are tried.
constexpr double kEvidenceOfBend = 3;
constexpr double kEvidenceOfLogarithm = 0.5;

// What a survey says of some lines' weights, as one Newton step from where they are: a value for
// each line and plane, and the variance of its noise.
struct Estimates {
  Estimates(const CardState& state, const Survey& survey, size_t column, size_t first, size_t end)
      : values(&state.weights[first * state.planes()], &state.weights[end * state.planes()]) {
    const size_t planes = state.planes();
    for (size_t line = first; line < end; ++line) {
      const double noise = line == state.anchors[column] ? 0 : 1 / (survey.curvatures[line] + 1e-6);
      noises.push_back(noise);
      for (size_t p = 0; p < planes; ++p)
        values[(line - first) * planes + p] += noise * survey.residuals[line * planes + p];
    }
  }

  std::vector<double> values;
  std::vector<double> noises;
};

// Chooses the variances of one curve.
class CurveChoice {
 public:
  CurveChoice(const Survey& survey, size_t column, const ColumnLines& lines, CardState& state)
      : seen_(state, survey, column, lines.first(), lines.knots_end()),
        state_(state),
        column_(column),
        first_(lines.first()),
        planes_(state.planes()),
        steps_(&state.variances[first_], seen_.noises.size()),
        jump_(std::max(kJumpVariance, 4 * state.typical_variance)) {}

  // Returns what the curve says of the typical variance of a slope.
  Evidence Choose(bool may_bend) {
    Set({});
    const Evidence straight = AdaptSlope();
    if (!may_bend || steps_.size() < 3) return straight;
    const Trial best = ChooseShape();
    Set(best);
    double step = best.step / static_cast<double>(steps_.size() - 1);
    for (int turn = 0; turn < 4 && step > 0; ++turn) step = AdaptSteps(step);
    return best.bend == 0 ? AdaptSlope() : Evidence();
  }

 private:
  struct Trial {
    // The variances of all steps together, and of all bends.
    double step = 0;
    double bend = 0;
    bool is_logarithmic = false;
    double evidence = 0;
  };

  Trial ChooseShape() {
    // A bend must not win merely by freeing a slope that was held too tightly.
    state_.slope_variances[column_] *= 2;
    Trial best = Try({});
    if (std::ranges::max(std::span(&state_.log_lengths[first_], steps_.size())) > 0) {
      const Trial logarithmic = Try({.is_logarithmic = true});
      if (logarithmic.evidence > best.evidence + kEvidenceOfLogarithm) best = logarithmic;
    }
    // A smooth curve needs bends, a ragged one steps, and some need both.
    const Trial smooth = Search(Search(best, &Trial::bend), &Trial::step);
    const Trial ragged = Search(Search(best, &Trial::step), &Trial::bend);
    const Trial& bent = ragged.evidence > smooth.evidence ? ragged : smooth;
    // Where other columns bend, it takes less to believe that this one does.
    const double needed = kEvidenceOfBend * std::max(0.2, 1 - 4 * state_.bent_share);
    return bent.evidence > best.evidence + needed ? bent : best;
  }

  bool IsGap(size_t k) const { return state_.lengths[first_ + k] == 0; }

  void Set(const Trial& trial) {
    const auto count = static_cast<double>(steps_.size() - 1);
    for (size_t k = 1; k < steps_.size(); ++k)
      steps_[k] = trial.step / count + (IsGap(k) ? jump_ : 0);
    state_.bend_variances[column_] = trial.bend / count;
    state_.is_logarithmic[column_] = static_cast<uint8_t>(trial.is_logarithmic);
    state_.is_bent[column_] = static_cast<uint8_t>(trial.step + trial.bend > 0);
  }

  Trial Try(Trial trial) {
    Set(trial);
    Smoother smoother(seen_.noises, PriorOf(state_, column_));
    trial.evidence = 0;
    for (size_t p = 0; p < planes_; ++p)
      trial.evidence += smoother.LogEvidence(&seen_.values[p], planes_);
    return trial;
  }

  Trial Search(Trial best, double Trial::* variance) {
    for (int power = -8; power <= 8; power += 2) {
      Trial trial = best;
      trial.*variance = std::ldexp(1.0, power);
      trial = Try(trial);
      if (trial.evidence > best.evidence) best = trial;
    }
    return best;
  }

  std::vector<Evidence> MeasureSteps() {
    std::vector<Evidence> steps(steps_.size());
    Smoother smoother(seen_.noises, PriorOf(state_, column_));
    for (size_t p = 0; p < planes_; ++p) smoother.AddSteps(&seen_.values[p], planes_, steps.data());
    return steps;
  }

  Evidence AdaptSlope() {
    // What the data says of the slope does not depend on its variance, so one measurement serves.
    const double typical = state_.slope_variances[column_] = state_.typical_variance;
    const Evidence measured = MeasureSteps()[0];
    const double share =
        std::clamp(measured.count / static_cast<double>(planes_), 1e-12, 1 - 1e-12);
    const double noise = typical * (1 - share) / share;
    double& variance = state_.slope_variances[column_];
    Evidence slope;
    for (int turn = 0; turn < 3; ++turn) {
      const double factor = variance / (variance + noise) / share;
      slope = {measured.squares * factor * factor, measured.count * factor};
      variance = slope.Variance(typical);
    }
    // One steep column says little about the others.
    slope.squares *= std::min(1.0, 2 * typical / variance);
    return slope;
  }

  // Gives each step a variance of its own, so that a curve can jump in one place and be smooth
  // elsewhere. Returns their new typical variance.
  double AdaptSteps(double typical) {
    const std::vector<Evidence> measured = MeasureSteps();
    Evidence all;
    for (size_t k = 1; k < steps_.size(); ++k) {
      if (IsGap(k)) continue;
      all.squares += measured[k].squares * typical / steps_[k];
      all.count += measured[k].count;
    }
    typical = all.Variance(typical, 1e-3);
    for (size_t k = 1; k < steps_.size(); ++k)
      steps_[k] = measured[k].Variance(IsGap(k) ? jump_ : typical);
    return typical;
  }

  Estimates seen_;
  CardState& state_;
  size_t column_;
  size_t first_;
  size_t planes_;
  std::span<double> steps_;
  double jump_;
};

// For a column's categories, or for its missing numbers.
double ChooseSharedVariance(const Estimates& seen, size_t planes) {
  double variance = kUsualVariance;
  for (int turn = 0; turn < 3; ++turn) {
    Evidence evidence;
    for (size_t at = 0; at < seen.values.size(); ++at) {
      const double share = variance / (variance + seen.noises[at / planes]);
      evidence.squares += (share * seen.values[at]) * (share * seen.values[at]);
      evidence.count += share;
    }
    variance = evidence.Variance(kUsualVariance);
  }
  return variance;
}

Evidence ChooseColumn(const Survey& survey, size_t column, CardState& state) {
  const ColumnLines lines(state.layout, column);
  if (lines.knots_end() < lines.end()) {
    const Estimates seen(state, survey, column, lines.knots_end(), lines.end());
    std::fill_n(&state.variances[lines.knots_end()], seen.noises.size(),
                ChooseSharedVariance(seen, state.planes()));
  }
  if (lines.knots_end() - lines.first() < 2) return {};
  return CurveChoice(survey, column, lines, state).Choose(survey.masses.back() >= kFewRows);
}

}  // namespace

CurvePrior PriorOf(const CardState& state, size_t column) {
  const size_t first = state.layout.starts[column];
  const std::vector<double>& lengths =
      state.is_logarithmic[column] != 0 ? state.log_lengths : state.lengths;
  return {&lengths[first], &state.variances[first], state.bend_variances[column],
          state.slope_variances[column]};
}

void StartVariances(CardState& state) {
  state.is_logarithmic.assign(state.columns(), 0);
  state.is_bent.assign(state.columns(), 0);
  state.typical_variance = kUsualVariance;
  state.slope_variances.assign(state.columns(), kUsualVariance);
  state.bend_variances.assign(state.columns(), 0);
  state.variances.assign(state.lines(), kUsualVariance);
  for (size_t j = 0; j < state.columns(); ++j) {
    const ColumnLines lines(state.layout, j);
    for (size_t line = lines.first(); line < lines.knots_end(); ++line)
      state.variances[line] = state.lengths[line] == 0 ? kJumpVariance : 0;
  }
}

void ChooseVariances(const Survey& survey, CardState& state, Job& job) {
  std::vector<Evidence> evidence(state.columns());
  const size_t weights_per_column = state.weights.size() / state.columns();
  job.ForRanges(state.columns(), 2e3 * static_cast<double>(weights_per_column),
                [&](size_t begin, size_t end) {
                  for (size_t j = begin; j < end; ++j) evidence[j] = ChooseColumn(survey, j, state);
                });
  Evidence all;
  double curves = 1;
  for (size_t j = 0; j < state.columns(); ++j) {
    all.squares += evidence[j].squares;
    all.count += evidence[j].count;
    curves +=
        static_cast<double>(ColumnLines(state.layout, j).knots_end() - state.layout.starts[j] > 2);
  }
  state.bent_share = static_cast<double>(std::ranges::count(state.is_bent, 1)) / curves;

  // Each column was judged as if the others were known. Together they can fit only so many numbers
  // as the rows give evidence for, and a row that the model is sure of gives none.
  const double most = 2 * survey.curvatures.back() * state.effective_planes + 1e-9;
  all.count *= most / (all.count + most);
  const double before = std::exchange(state.typical_variance, all.Variance(kUsualVariance, 2));
  for (size_t j = 0; j < state.columns(); ++j) {
    double& variance = state.slope_variances[j];
    variance = state.is_wide && state.anchors[j] != kNoLine
                   ? state.typical_variance
                   : variance * std::sqrt(state.typical_variance / before);
  }
}

}  // namespace novikoff
