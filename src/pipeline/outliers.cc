#include "pipeline/outliers.h"

#include <fmt/format.h>

#include <cmath>

#include "base/rows.h"
#include "base/text.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

struct Suspect {
  const Column* column = nullptr;
  double median = 0;
  // Between the quartiles.
  double spread = 0;
  // The cell that is furthest from the median.
  double distance = 0;
  double value = 0;
  size_t row = 0;
};

// Per feature. It has no column if the feature need not be looked at.
std::vector<Suspect> FindSuspects(const Matrix& rows, const Scaling& scaling,
                                  const FeatureMap& map) {
  const size_t count = std::min<size_t>(rows.rows, 200);
  std::vector<double> sample(count * rows.columns);
  for (size_t i = 0; i < count; ++i) {
    ForEachValue(rows, i * rows.rows / count,
                 [&](size_t j, double value) { sample[j * count + i] = value; });
  }
  std::vector<Suspect> suspects(rows.columns);
  for (const FeatureBlock& block : map.blocks()) {
    if (block.encoding != Encoding::kNumber) continue;
    const std::span values(&sample[block.first * count], count);
    std::ranges::sort(values);
    const double spread = values[3 * count / 4] - values[count / 4];
    // Where the standard deviation is known, it tells which columns are worth a pass over the rows.
    const bool is_worth_it = scaling.empty() ? rows.stored_values() < 2'000'000
                                             : 3 * spread * scaling.factors[block.first] < 1;
    if (spread > 0 && is_worth_it)
      suspects[block.first] = {block.column, values[count / 2], spread};
  }
  return suspects;
}

}  // namespace

void NoteOutliers(const Matrix& rows, const TrainResult& result, const std::string& name,
                  Job& job) {
  if (rows.rows < 10 || rows.columns > 2000) return;
  const FeatureMap map(result.model.schema, rows.columns);
  std::vector<Suspect> suspects = FindSuspects(rows, result.scaling, map);
  if (std::ranges::none_of(suspects, &Suspect::column)) return;
  for (size_t row = 0; row < rows.rows; ++row) {
    ForEachValue(rows, row, [&](size_t j, double value) {
      Suspect& suspect = suspects[j];
      if (std::abs(value - suspect.median) <= suspect.distance) return;
      suspect.distance = std::abs(value - suspect.median);
      suspect.value = value;
      suspect.row = row;
    });
  }
  std::vector<std::string> cells;
  const double far = std::max(100.0, 3 * std::sqrt(static_cast<double>(rows.rows)));
  for (const Suspect& suspect : suspects) {
    if (suspect.column == nullptr || suspect.distance < far * suspect.spread || cells.size() == 5)
      continue;
    cells.push_back(fmt::format("row {} has {} in {}, whose median is about {:.3g}",
                                suspect.row + 1, NumberText(suspect.value),
                                Quoted(suspect.column->name), suspect.median));
  }
  if (cells.empty()) return;
  job.Note(
      Code::kOutlier,
      fmt::format("in {}, {}. So far off, a cell hides the rest of its column from this model; "
                  "correct it, list it with {}, or use {}",
                  name, fmt::join(cells, "; "), Mention(Option::kMissing),
                  Mention(Option::kAlgorithm, "scorecard")),
      {name});
}

}  // namespace novikoff
