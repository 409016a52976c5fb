#include "model/ranking.h"

#include <algorithm>

#include "base/random.h"

namespace novikoff {
namespace {

// Both lists descend. Rows of equal probability stay in one decile.
std::vector<Decile> DecilesOf(std::span<const double> negatives,
                              std::span<const double> positives) {
  const size_t rows = negatives.size() + positives.size();
  std::vector<Decile> deciles;
  size_t last_tenth = 0;
  for (size_t taken = 0; taken < rows; ++taken) {
    const bool is_positive =
        negatives.empty() || (!positives.empty() && positives[0] > negatives[0]);
    std::span<const double>& from = is_positive ? positives : negatives;
    const size_t tenth = 10 * taken / rows;
    if (deciles.empty() || (tenth > last_tenth && from[0] < deciles.back().least)) {
      deciles.push_back({.most = from[0]});
      last_tenth = tenth;
    }
    Decile& decile = deciles.back();
    ++decile.rows;
    decile.positives += static_cast<uint64_t>(is_positive);
    decile.mean += decile.least = from[0];
    from = from.subspan(1);
  }
  for (Decile& decile : deciles) decile.mean /= static_cast<double>(decile.rows);
  return deciles;
}

std::vector<CutOffOutcome> OutcomesOf(std::span<const double> negatives,
                                      std::span<const double> positives) {
  std::vector<CutOffOutcome> outcomes;
  // Whole percents, and tenths of one at either end.
  for (int mille = 1; mille < 1000; mille += mille < 10 || mille >= 990 ? 1 : 10) {
    const double threshold = mille / 1000.0;
    const auto reaching = [&](std::span<const double> values) {
      return static_cast<uint64_t>(std::ranges::upper_bound(values, threshold, std::greater()) -
                                   values.begin());
    };
    outcomes.push_back({threshold, reaching(positives), reaching(negatives)});
  }
  return outcomes;
}

}  // namespace

void Ranking::Add(const Predictions& predictions, std::span<const int32_t> labels) {
  if (predictions.scores.size() != labels.size()) return;
  has_probabilities_ = !predictions.probabilities.empty();
  const std::vector<double>& values =
      has_probabilities_ ? predictions.probabilities : predictions.scores;
  const uint64_t most = UINT64_MAX / stride_;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (Random::Mix(++offered_) <= most)
      values_[static_cast<size_t>(labels[row])].push_back(values[row]);
  }
}

void Ranking::Merge(const Ranking& other) {
  has_probabilities_ = has_probabilities_ || other.has_probabilities_;
  for (size_t label = 0; label < 2; ++label) values_[label].append(other.values_[label]);
}

std::optional<Roc> Ranking::Measure() {
  std::optional<Roc> roc = MeasureRoc(values_[0], values_[1]);
  if (roc && has_probabilities_) {
    roc->deciles = DecilesOf(values_[0], values_[1]);
    roc->cut_offs = OutcomesOf(values_[0], values_[1]);
  }
  return roc;
}

}  // namespace novikoff
