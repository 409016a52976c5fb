#include "model/scorecard/drift.h"

#include <fmt/format.h>

#include <numeric>

#include "base/portable_math.h"
#include "base/random.h"
#include "base/text.h"
#include "model/scorecard/lines.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

// Lenders take a population stability index above this for a real shift.
constexpr double kLargeShift = 0.25;
// Fewer would never pass the allowance for chance.
constexpr size_t kFewestRows = 4;
constexpr size_t kMostSampledRows = 512;

}  // namespace

DriftWatch::DriftWatch(const Model& model) : model_(model) {
  const ScorecardModel* card = model_.scorecard();
  if (card == nullptr) return;
  line_rows_.resize(card->rows.size());
  other_rows_.resize(model_.feature_count);
  for (size_t j = 0; j < model_.feature_count; ++j)
    enough_rows_ =
        std::max(enough_rows_, size_t{64} * (card->layout.starts[j + 1] - card->layout.starts[j]));
}

void DriftWatch::Add(const Matrix& rows) {
  const ScorecardModel* card = model_.scorecard();
  if (card == nullptr) return;
  const size_t stride =
      std::max(rows.rows / kMostSampledRows, static_cast<size_t>(rows_) / enough_rows_) + 1;
  for (size_t first = 0; first < rows.rows; first += stride) {
    const size_t count = std::min(stride, rows.rows - first);
    ForEachCell(rows, first + Random::Mix(first) % count, {}, [&](size_t column, double cell) {
      const uint32_t line = ColumnLines(card->layout, column).Find(cell).line;
      (line == kNoLine ? other_rows_[column] : line_rows_[line]) += static_cast<double>(count);
    });
    squares_ += static_cast<double>(count * count);
  }
  rows_ += static_cast<double>(rows.rows);
  if (rows_ > 0) sampled_rows_ = rows_ * rows_ / squares_;
}

// The sum over the lines of (q - p) log(q / p), for their shares p in training and q now, less what
// chance can give.
double DriftWatch::StabilityIndex(size_t column) const {
  const ScorecardModel& card = *model_.scorecard();
  const ColumnLines lines(card.layout, column);
  const auto total = [&](const std::vector<double>& rows) {
    return std::accumulate(rows.begin() + lines.first(), rows.begin() + lines.end(), 0.0);
  };
  const double trained = total(card.rows);
  const double zeros = rows_ - total(line_rows_) - other_rows_[column];
  const auto term = [&](double then, double now) {
    // Ten rows like those of training are mixed in, so that no share is zero.
    const double p = std::max(then, 0.5) / std::max(trained, 1.0);
    const double q = (now / rows_ * sampled_rows_ + 10 * p) / (sampled_rows_ + 10);
    return (q - p) * Log(q / p);
  };
  double index = term(0, other_rows_[column]);
  const uint32_t zero = lines.Find(0).line;
  for (uint32_t line = lines.first(); line < lines.end(); ++line)
    index += term(card.rows[line], line_rows_[line] + (line == zero ? zeros : 0));
  const double chance = 2.0 * (lines.end() - lines.first()) + 16;
  return index - chance / sampled_rows_ - chance / std::max(trained, 1.0);
}

void DriftWatch::Tell(const std::string& name, Job& job) const {
  if (sampled_rows_ < kFewestRows) return;
  const FeatureMap map(model_.schema, model_.feature_count);
  std::vector<std::pair<double, std::string>> shifted;
  for (const FeatureBlock& block : map.blocks()) {
    if (block.encoding == Encoding::kTerms) continue;
    if (const double index = StabilityIndex(block.first); index > kLargeShift)
      shifted.emplace_back(-index, block.column->name);
  }
  if (shifted.empty()) return;
  std::ranges::sort(shifted);
  std::vector<std::string> names;
  names.reserve(shifted.size());
  for (const auto& [index, column] : shifted) names.push_back(column);
  job.Note(Code::kDrift,
           fmt::format("in {}, the values of {} have drifted far from those of training (a "
                       "population stability index of {:.2g}); check their units and coding before "
                       "you trust the results",
                       name, ListOf(names, 5), -shifted[0].first),
           {name});
}

void NoteDrift(const Model& model, const Matrix& rows, Job& job) {
  if (rows.rows < kFewestRows) return;
  DriftWatch drift(model);
  drift.Add(rows);
  drift.Tell("these rows", job);
}

}  // namespace novikoff
