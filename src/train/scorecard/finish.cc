#include "train/scorecard/finish.h"

#include <numeric>

#include "novikoff/names.h"
#include "novikoff/scorecard.h"

namespace novikoff {
namespace {

// A knot or a band of the finished card.
struct Line {
  double knot;
  std::vector<double> points;
  double rows;
};

// Each plane's mean over some lines, which count by their masses.
std::vector<double> MeansOf(const double* points, std::span<const double> masses, size_t planes) {
  std::vector<double> means(planes);
  for (size_t k = 0; k < masses.size() * planes; ++k)
    means[k % planes] += masses[k / planes] * points[k];
  const double mass = std::accumulate(masses.begin(), masses.end(), 1e-300);
  for (double& mean : means) mean /= mass;
  return means;
}

double MeanDeviation(const double* points, std::span<const double> masses, size_t planes) {
  const std::vector<double> means = MeansOf(points, masses, planes);
  double sum = 0;
  for (size_t k = 0; k < masses.size() * planes; ++k)
    sum += masses[k / planes] * std::abs(points[k] - means[k % planes]);
  return sum /
         (std::accumulate(masses.begin(), masses.end(), 1e-300) * static_cast<double>(planes));
}

class ColumnFinisher {
 public:
  ColumnFinisher(const CardState& state, const Survey& survey, size_t column)
      : state_(state),
        survey_(survey),
        lines_(state.layout, column),
        anchor_(state.anchors[column]),
        planes_(state.planes()) {}

  // Appends the lines, and adds to the base points what it has taken from all of them. A sparse
  // column's zero has no points, and the points of any other column have a mean of zero.
  void AddTo(ScorecardModel& card) const {
    std::vector<Line> curve;
    if (!lines_.is_category()) curve = card.has_bands ? Bands() : Knots();
    std::vector<double> level =
        MeansOf(&state_.weights[lines_.first() * planes_], Masses(), planes_);
    for (size_t k = 0; k < curve.size() && anchor_ != kNoLine; ++k) {
      if (k == 0 || curve[k].knot <= 0) level = curve[k].points;
    }
    for (size_t p = 0; p < planes_; ++p) card.base_points[p] += level[p];

    const double per_point = LogOddsPerPoint(card);
    std::vector<double> points(planes_);
    const auto add = [&](double knot, const double* weights, double rows, bool may_join) {
      for (size_t p = 0; p < planes_; ++p) {
        points[p] = weights[p] - level[p];
        if (card.has_bands) points[p] = std::round(points[p] / per_point) + 0.0;
      }
      // Rounding may have made two bands the same.
      if (may_join && std::ranges::equal(points, std::span(card.points).last(planes_))) {
        card.rows.back() += rows;
        return;
      }
      card.layout.knots.push_back(knot);
      card.points.append_range(points);
      card.rows.push_back(rows);
    };
    for (size_t k = 0; k < curve.size(); ++k)
      add(curve[k].knot, curve[k].points.data(), curve[k].rows, card.has_bands && k > 0);
    for (size_t line = lines_.knots_end(); line < lines_.end(); ++line) {
      const double* weights =
          survey_.rows[line] == 0 ? level.data() : &state_.weights[line * planes_];
      add(state_.layout.knots[line], weights, survey_.rows[line], false);
    }
    const size_t first = card.layout.starts.back();
    card.layout.starts.push_back(static_cast<uint32_t>(card.rows.size()));
    card.importances.push_back(
        card.has_bands
            ? MeanDeviation(&card.points[first * planes_], std::span(card.rows).subspan(first),
                            planes_)
            : MeanDeviation(&state_.weights[lines_.first() * planes_], Masses(), planes_));
  }

 private:
  std::span<const double> Masses() const {
    return {&survey_.masses[lines_.first()], lines_.end() - lines_.first()};
  }
  double Weight(size_t line, size_t plane) const { return state_.weights[line * planes_ + plane]; }

  Line LineAt(size_t line) const {
    const double* weights = &state_.weights[line * planes_];
    return {state_.layout.knots[line], {weights, weights + planes_}, survey_.rows[line]};
  }

  // Whether one straight piece can stand for the curve between two knots: it is off by less than
  // the noise, or by too little to matter.
  bool IsStraight(size_t from, size_t to) const {
    const std::vector<double>& knots = state_.layout.knots;
    double chi_square = 0;
    double largest = 0;
    for (size_t line = from + 1; line < to; ++line) {
      const double fraction = (knots[line] - knots[from]) / (knots[to] - knots[from]);
      for (size_t p = 0; p < planes_; ++p) {
        const double error =
            Weight(from, p) + fraction * (Weight(to, p) - Weight(from, p)) - Weight(line, p);
        chi_square += survey_.curvatures[line] * error * error;
        largest = std::max(largest, std::abs(error));
      }
    }
    const bool is_noise = chi_square <= 0.25 * static_cast<double>(planes_) && largest <= 0.2;
    return largest <= 1e-9 || (survey_.masses.back() >= kFewRows && (largest <= 0.02 || is_noise));
  }

  // A knot stays after each fifth of the rows, even on a straight line, so that the card shows how
  // the rows are spread, and drift can be seen.
  std::vector<Line> Knots() const {
    std::vector<Line> kept = {LineAt(lines_.first())};
    for (size_t from = lines_.first(), line = from + 1; line < lines_.knots_end(); ++line) {
      const bool can_go = line + 1 < lines_.knots_end() && line != anchor_ &&
                          5 * (kept.back().rows + survey_.rows[line]) <= survey_.rows.back() &&
                          IsStraight(from, line + 1);
      if (can_go) {
        kept.back().rows += survey_.rows[line];
      } else {
        kept.push_back(LineAt(from = line));
      }
    }
    return kept;
  }

  // Each stretch between knots starts as a band, with the curve's mean over its rows. Then the two
  // neighbours that differ least are merged, again and again (Ward's method).
  std::vector<Line> Bands() const {
    constexpr size_t kMostBands = 10;
    std::vector<Line> bands;
    for (size_t line = lines_.first(); line < lines_.knots_end(); ++line) {
      Line& band = bands.emplace_back(LineAt(line));
      for (size_t p = 0; p < planes_ && survey_.fractions[line] > 0; ++p) {
        band.points[p] +=
            survey_.fractions[line] / band.rows * (Weight(line + 1, p) - Weight(line, p));
      }
    }
    const double curvature = survey_.curvatures.back() / survey_.rows.back();
    const auto chi_square = [&](size_t k) {
      const Line& a = bands[k];
      const Line& b = bands[k + 1];
      double squares = 0;
      for (size_t p = 0; p < planes_; ++p)
        squares += (a.points[p] - b.points[p]) * (a.points[p] - b.points[p]);
      // A handful of rows make no band of their own.
      if (std::min(a.rows, b.rows) < 5 && survey_.rows.back() >= kFewRows) squares *= 1e-9;
      return curvature * squares * a.rows * b.rows / std::max(a.rows + b.rows, 1.0);
    };
    while (bands.size() > 1) {
      size_t best = 0;
      for (size_t k = 1; k + 1 < bands.size(); ++k)
        best = chi_square(k) < chi_square(best) ? k : best;
      const double noise = survey_.masses.back() >= kFewRows ? 0.5 : 1e-9;
      if (bands.size() <= kMostBands && chi_square(best) > noise) break;
      Line& band = bands[best];
      const Line& next = bands[best + 1];
      band.rows += next.rows;
      for (size_t p = 0; p < planes_ && next.rows > 0; ++p)
        band.points[p] += (next.points[p] - band.points[p]) * (next.rows / band.rows);
      bands.erase(bands.begin() + static_cast<ptrdiff_t>(best) + 1);
    }
    return bands;
  }

  const CardState& state_;
  const Survey& survey_;
  ColumnLines lines_;
  uint32_t anchor_;
  size_t planes_;
};

}  // namespace

Model FinishCard(const CardState& state, const Survey& survey, const TrainOptions& options) {
  const size_t planes = state.planes();
  ScorecardModel card = {
      .layout = {.starts = {0}, .is_category = state.layout.is_category},
      .typical = state.typical,
      .directions = {state.directions.begin(), state.directions.end()},
      .base_points = {state.weights.end() - static_cast<ptrdiff_t>(planes), state.weights.end()},
      .has_bands = options.scorecard.bands};
  const double per_point = LogOddsPerPoint(card);
  for (size_t j = 0; j < state.columns(); ++j) {
    ColumnFinisher(state, survey, j).AddTo(card);
    if (!IsTerm(options, j) || card.layout.knots.back() <= 0) continue;
    // A term's line goes on to 1, the most that it can have.
    for (double& points : std::span(card.points).last(planes)) points /= card.layout.knots.back();
    card.layout.knots.back() = 1;
  }
  for (double& points : card.base_points)
    points = card.has_bands ? std::round(points / per_point) + kPointsAtEvenOdds : points;
  return ModelOfCard(std::move(card), options);
}

Model ModelOfCard(ScorecardModel card, const TrainOptions& options) {
  const size_t planes = card.base_points.size();
  card.cut_offs.resize(planes);
  // Whole points often tie with the cut-off, so there every interface has the same rule.
  const bool zero_is_positive = card.has_bands || options.zero_is_positive.value_or(true);
  const size_t features = card.typical.size();
  Model model = {.feature_count = features,
                 .class_count = std::max<size_t>(planes, 2),
                 .zero_is_positive = zero_is_positive,
                 .predictor = std::move(card),
                 .schema = {.keeps_cells = true},
                 .algorithm = std::string(NameOf(options.algorithm))};
  SetCosts(model, options.class_weights.empty() ? std::vector<double>(model.class_count, 1)
                                                : options.class_weights);
  return model;
}

}  // namespace novikoff
