// Rows of text have length 1 and no curves, so they need no surveys to find their rates. A few
// passes of soft updates, at a rate that falls to zero, give the weights. Their scale, which the
// probabilities depend on, comes from a second run that holds a fifth of the rows out (Platt's
// method, with one parameter).
#include "train/scorecard/text_card.h"

#include <numeric>

#include "base/portable_math.h"
#include "base/random.h"
#include "matrix/checks.h"
#include "simd/table_kernels.h"
#include "train/loop.h"
#include "train/scorecard/finish.h"

namespace novikoff {
namespace {

constexpr double kFirstRate = 4;
// The bias is in every row, so it learns more slowly than a term.
constexpr float kRateOfBias = 0.02F;
// Points are rounded to thousandths, and those of less than this are dropped.
constexpr double kLeastPoints = 0.1;

class TextForm final : public Form {
 public:
  TextForm(const Matrix& rows, const Rule& rule, size_t planes, uint64_t visits)
      : Form(0, 0),
        rows_(rows),
        rule_(rule),
        planes_(planes),
        stride_(planes == 1 ? 1 : RoundUp(planes, kTableBlock)),
        rate_step_(kFirstRate / static_cast<double>(visits)),
        weights_((rows.columns + 1) * stride_, 0),
        lines_(rows.columns),
        values_(rows.columns),
        sums_(stride_),
        scores_(planes),
        active_(planes) {
    std::iota(active_.begin(), active_.end(), 0);
  }

  size_t chunk_rows() const override { return 1024; }
  void Load(RowList upcoming, size_t /*count*/) override { upcoming_ = upcoming; }
  bool EndEpoch(uint64_t /*updates*/) override { return false; }

  size_t FindMistake(size_t from, Steps& steps) override {
    if (from + 1 < upcoming_.size()) PrefetchRow(rows_, upcoming_[from + 1]);
    const std::span<const double> scores = Score(upcoming_[from]);
    const SlowScoresFrom exact(
        [&](const Difference& difference) { return SignOf(difference.Of(scores.data())); },
        [&](size_t plane) { return scores[plane]; });
    rule_.Judge(upcoming_[from], active_, RowScores(scores.data(), 0, exact), steps);
    return from;
  }

  void Apply(size_t /*position*/, const Steps& steps) override {
    for (const auto& [plane, size] : steps) {
      const auto step = static_cast<float>(rate_ * size);
      for (size_t k = 0; k < count_; ++k) weights_[lines_[k] + plane] += step * values_[k];
      weights_[rows_.columns * stride_ + plane] += step * kRateOfBias;
    }
    rate_ -= rate_step_;
  }

  // It keeps the row for Apply.
  std::span<const double> Score(size_t row) {
    count_ = 0;
    ForEachValue(rows_, row, [&](size_t term, double value) {
      lines_[count_] = term * stride_;
      values_[count_++] = static_cast<float>(value);
    });
    std::ranges::copy(Weights(rows_.columns), sums_.begin());
    kernels_.add_lines(weights_.data(), lines_.data(), values_.data(), count_, stride_,
                       sums_.data());
    std::copy_n(sums_.begin(), planes_, scores_.begin());
    return scores_;
  }

  // The term after the last is the bias.
  std::span<const float> Weights(size_t term) const { return {&weights_[term * stride_], planes_}; }

 private:
  const Matrix& rows_;
  const Rule& rule_;
  const TableKernels& kernels_ = GetTableKernels();
  size_t planes_;
  size_t stride_;
  double rate_ = kFirstRate;
  double rate_step_;
  Buffer<float> weights_;
  RowList upcoming_;
  Buffer<size_t> lines_;
  Buffer<float> values_;
  size_t count_ = 0;
  std::vector<float> sums_;
  std::vector<double> scores_;
  std::vector<size_t> active_;
};

// Some passes over some of the rows.
struct TextRun {
  TextRun(const Dataset& data, RowList rows, const TrainOptions& options, uint64_t passes, Job& job)
      : targets({.labels = data.labels.data(),
                 .positives = data.class_count == 2 ? std::vector{1} : std::vector<int32_t>(),
                 .planes = PlaneCount(data.class_count)}),
        // A term is in few rows, so it gets no points for a class that those are seldom taken for.
        rule(MakeSoftRule(targets, std::min(0.01, 0.75 / static_cast<double>(targets.planes)))),
        form(data.features, *rule, targets.planes, passes * rows.size()) {
    Plan plan = MakePlan(options, {}, {});
    plan.budget = {.updates = passes * rows.size()};
    const Scaling no_scaling;
    const Problem problem = {{}, rows, data.class_count, targets, plan, no_scaling, job};
    Keeper keeper(problem, form);
    const Tracer no_tracer;
    Loop(problem, form, keeper, {}, no_tracer).Run();
  }

  Targets targets;
  std::unique_ptr<Rule> rule;
  TextForm form;
};

// The factor of the scores that makes the rows' labels likeliest, by Newton's method. A prior holds
// it near 1 if the rows are few.
double BestScale(const Dataset& data, RowList rows, TextForm& form) {
  constexpr double kPrior = 2;
  // The slope and the curvature need the scores of no class that is as far behind as this.
  constexpr double kFarBehind = 12;
  std::vector<double> leads;
  std::vector<size_t> ends;
  double truths = 0;
  for (const uint32_t row : rows) {
    const std::span<const double> own = form.Score(row);
    const std::array two = {0.0, own[0]};
    const std::span<const double> scores = own.size() == 1 ? two : own;
    const double top = std::ranges::max(scores);
    truths += scores[static_cast<size_t>(data.labels[row])] - top;
    for (const double score : scores) {
      if (top - score < kFarBehind) leads.push_back(score - top);
    }
    ends.push_back(leads.size());
  }
  double scale = 1;
  for (int turn = 0; turn < 8; ++turn) {
    double slope = kPrior * (scale - 1) - truths;
    double curvature = kPrior;
    size_t k = 0;
    for (const size_t end : ends) {
      std::array<double, 3> moments{};
      for (; k < end; ++k) {
        const double odds = Exp(scale * leads[k]);
        moments = {moments[0] + odds, moments[1] + odds * leads[k],
                   moments[2] + odds * leads[k] * leads[k]};
      }
      const double mean = moments[1] / moments[0];
      slope += mean;
      curvature += moments[2] / moments[0] - mean * mean;
    }
    const double step = std::clamp(-slope / curvature, -scale / 2, scale / 2);
    scale += step;
    if (std::abs(step) < 0.02 * scale) break;
  }
  return scale;
}

// Each term has a line of no points at 0, and one at 1.
ScorecardModel CardOfTerms(const Matrix& matrix, RowList rows, const TextForm& form, double scale) {
  const size_t terms = matrix.columns;
  const size_t planes = form.Weights(0).size();
  ScorecardModel card = {.layout = {.starts = {0}, .is_category = std::vector<uint8_t>(terms)},
                         .points = std::vector<double>(2 * terms * planes),
                         .typical = std::vector<double>(terms),
                         .importances = std::vector<double>(terms),
                         .directions = std::vector<double>(terms)};
  const auto count = static_cast<double>(rows.size());
  std::vector<double> means(terms);
  for (const uint32_t row : rows)
    ForEachValue(matrix, row, [&](size_t term, double value) { means[term] += value / count; });
  const auto rounded = [](double value, double unit) {
    return static_cast<double>(static_cast<int64_t>(value * unit + std::copysign(0.5, value))) /
           unit;
  };
  for (size_t term = 0; term < terms; ++term) {
    card.layout.starts.push_back(static_cast<uint32_t>(2 * term + 2));
    card.layout.knots.insert(card.layout.knots.end(), {0, 1});
    card.rows.insert(card.rows.end(), {count, 0});
    double* points = &card.points[(2 * term + 1) * planes];
    double size = 0;
    for (const float weight : form.Weights(term)) {
      const double own = scale * weight;
      if (std::abs(own) >= kLeastPoints) size += std::abs(*points = rounded(own, 1e3));
      ++points;
    }
    card.importances[term] =
        rounded(2 * means[term] * (1 - means[term]) * size / static_cast<double>(planes), 1e9);
  }
  for (const float bias : form.Weights(terms)) card.base_points.push_back(scale * bias);
  return card;
}

}  // namespace

bool SuitsTextCard(const Dataset& data, const TrainOptions& options) {
  return data.weights.empty() && !options.max_updates && !options.scorecard.bands &&
         IsRowMajor(data.features) &&
         std::ranges::count(options.scorecard.is_term, 1) ==
             static_cast<ptrdiff_t>(data.features.columns);
}

TrainResult TrainTextCard(const Dataset& data, const TrainOptions& options, Job& job) {
  const Buffer<uint32_t> rows = ListRows(data);
  const uint64_t passes =
      options.max_epochs.value_or(std::clamp<uint64_t>(DivideUp(20'000, rows.size()), 3, 10));
  Buffer<uint32_t> shuffled(rows.size());
  Random(options.seed).Permute(rows, shuffled.data());
  const size_t held_out = std::min<size_t>(rows.size() / 5, 5000);

  std::optional<TextRun> whole;
  double scale = 1;
  const double work = static_cast<double>(passes * rows.size()) * 1000;
  job.ForEach(2, std::min<size_t>(2, job.ThreadsFor(work)), [&](size_t task, size_t) {
    if (task == 0) {
      whole.emplace(data, rows, options, passes, job);
    } else {
      TextRun part(data, RowList(shuffled).subspan(held_out), options, passes, job);
      scale = BestScale(data, RowList(shuffled).first(held_out), part.form);
    }
  });
  TrainResult result = {
      .model = ModelOfCard(CardOfTerms(data.features, rows, whole->form, scale), options),
      .updates = passes * rows.size(),
      .epochs = passes,
      .stop_reason = StopReason::kMaxEpochs,
      .options = options};
  result.options.order = PresetOf(options.algorithm).order;
  return result;
}

}  // namespace novikoff
