#include "separability/nearest_point.h"

#include <gmpxx.h>

#include <algorithm>
#include <cmath>

#include "separability/working_set.h"

namespace novikoff {
namespace {

// Rows per round: enough for a whole corral, twice over.
size_t BatchSize(const SignedRows& data) {
  return std::clamp<size_t>(2 * data.features.columns, 32, 1024);
}

// Evenly spaced, so that a file sorted by class gives both.
std::vector<uint32_t> FirstRows(const SignedRows& data) {
  const size_t count = std::min(data.rows.size(), 2 * BatchSize(data));
  std::vector<uint32_t> rows;
  rows.reserve(count);
  for (size_t i = 0; i < count; ++i) rows.push_back(data.rows[i * data.rows.size() / count]);
  return rows;
}

// The rows outside the set that fall furthest short of `distance`, or whose lead may be mere
// rounding of the plane.
std::vector<uint32_t> WorstViolators(const SignedRows& data, const WorkingSet& set,
                                     const std::vector<double>& plane,
                                     const std::vector<double>& leads, double distance) {
  double magnitude = 0;
  data.ForEach(set.rows()[0],
               [&](size_t column, double value) { magnitude += std::abs(plane[column] * value); });
  const double enough = std::max(distance * (1 - 1e-10), 0x1p-48 * magnitude);
  std::vector<std::pair<double, uint32_t>> short_rows;
  for (size_t i = 0; i < leads.size(); ++i) {
    if (leads[i] < enough) short_rows.emplace_back(leads[i], data.rows[i]);
  }
  const size_t batch = BatchSize(data);
  const auto kept = static_cast<ptrdiff_t>(std::min(short_rows.size(), batch + set.rows().size()));
  std::partial_sort(short_rows.begin(), short_rows.begin() + kept, short_rows.end());
  std::vector<uint32_t> worst;
  for (auto entry = short_rows.begin(); entry != short_rows.begin() + kept && worst.size() < batch;
       ++entry) {
    if (!set.Contains(entry->second)) worst.push_back(entry->second);
  }
  return worst;
}

template <class Number>
NearestPoint Search(const SignedRows& data, const SearchSettings& settings, const Number& zero,
                    Budget& budget) {
  WorkingSet set(data, settings.scaling);
  set.Add(settings.warm != nullptr ? settings.warm->examined : FirstRows(data));
  Wolfe<Number> wolfe(zero, settings.bits, budget);
  NearestPoint found;
  for (;;) {
    wolfe.Solve(set.points(), settings.warm != nullptr ? settings.warm->rows.size() : 0);
    if (wolfe.at_origin()) break;
    const std::vector<double> plane = set.Plane(wolfe.Direction());
    const std::vector<double> leads = Leads(data, plane, budget.job);
    budget.Spend(static_cast<double>(leads.size()) * RowWork(data.features) / 4);
    const bool separates = *std::min_element(leads.begin(), leads.end()) > 0;
    if (separates) found.separator = plane;
    if ((separates && settings.any_separator) || budget.spent()) break;

    // If the plane is far off even on the set, doubles have run out of digits; more rows cannot
    // help.
    bool is_lost = false;
    for (size_t i = 0; i < leads.size() && !separates && settings.bits == 53 && !is_lost; ++i) {
      is_lost = leads[i] <= 0 && set.Contains(data.rows[i]);
    }
    const std::vector<uint32_t> worst = WorstViolators(data, set, plane, leads, wolfe.Distance());
    if (worst.empty() || is_lost) break;
    set.Add(worst);
  }

  found.at_origin = wolfe.at_origin();
  const std::vector<double> weights = wolfe.Weights();
  std::vector<bool> in_corral(set.rows().size());
  for (size_t i = 0; i < weights.size(); ++i) {
    found.rows.push_back({set.rows()[wolfe.corral()[i]], weights[i]});
    found.examined.push_back(set.rows()[wolfe.corral()[i]]);
    in_corral[wolfe.corral()[i]] = true;
  }
  for (size_t i = 0; i < in_corral.size(); ++i) {
    if (!in_corral[i]) found.examined.push_back(set.rows()[i]);
  }
  return found;
}

}  // namespace

NearestPoint FindNearestPoint(const SignedRows& data, const SearchSettings& settings,
                              Budget& budget) {
  if (settings.bits == 53) return Search(data, settings, 0.0, budget);
  return Search(data, settings, mpf_class(0, static_cast<mp_bitcnt_t>(settings.bits)), budget);
}

}  // namespace novikoff
