#include "lower_bound/axes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/buffer.h"
#include "lower_bound/null_space.h"
#include "separability/nearest_point.h"
#include "simd/box_kernels.h"
#include "simd/rows/exact_sum.h"

namespace novikoff {
namespace {

constexpr size_t kSampledRows = 1024;

std::vector<double> DenseRow(const MergedRows& merged, size_t place) {
  std::vector<double> z(merged.width());
  merged.data.ForEach(merged.rows[place], [&](size_t column, double value) { z[column] = value; });
  return z;
}

// Some axes, and some rows' leads on each, which follow every change to them.
class AxesInMaking {
 public:
  AxesInMaking(const MergedRows& merged, Axes axes) : merged_(merged), axes_(std::move(axes)) {}

  const Axes& axes() const { return axes_; }

  void Measure(RowList places) {
    leads_.assign(axes_.size(), {});
    std::vector<double> leads(axes_.size());
    for (const uint32_t place : places) {
      Project(merged_, place, axes_, leads.data());
      for (size_t k = 0; k < leads.size(); ++k) leads_[k].push_back(leads[k]);
    }
  }

  // Gram and Schmidt's method. Afterwards a random direction is as good as any other.
  void Whiten() {
    for (size_t k = 0; k < axes_.size(); ++k) {
      for (size_t j = 0; j < k; ++j) Subtract(k, Dot(leads_[k], leads_[j]), j);
      const double length = std::sqrt(Dot(leads_[k], leads_[k]));
      for (std::vector<double>* values : {&axes_[k], &leads_[k]}) {
        for (double& value : *values) value /= length > 1e-150 ? length : 1;
      }
    }
  }

  // Puts `plane` first, in place of the axis that is most like it.
  void LeadWith(std::span<const double> plane, RowList places) {
    axes_.emplace_back(plane.begin(), plane.begin() + static_cast<ptrdiff_t>(merged_.width()));
    Measure(places);
    std::vector<double> shares;
    for (size_t k = 0; k + 1 < axes_.size(); ++k)
      shares.push_back(std::abs(Dot(leads_[k], leads_.back())));
    const auto likest = std::ranges::max_element(shares);
    if (*likest > 0) std::swap(axes_[static_cast<size_t>(likest - shares.begin())], axes_[0]);
    if (*likest > 0) axes_[0] = axes_.back();
    axes_.pop_back();
  }

  // How much a row's lead varies in a box is the sum of the sizes of its slopes. A shear keeps the
  // box's volume, and the one that lowers that sum the most is a weighted median.
  void Shear() {
    std::vector<std::pair<double, double>> ratios;
    for (size_t k = 1; k < axes_.size(); ++k) {
      for (size_t j = 1; j < axes_.size(); ++j) {
        ratios.clear();
        double half = 0;
        for (size_t i = 0; i < leads_[j].size() && j != k; ++i) {
          if (std::abs(leads_[j][i]) < 1e-9) continue;
          half +=
              ratios.emplace_back(leads_[k][i] / leads_[j][i], std::abs(leads_[j][i])).second / 2;
        }
        std::ranges::sort(ratios);
        const auto median = std::ranges::find_if(
            ratios, [&](const auto& ratio) { return (half -= ratio.second) <= 0; });
        if (median != ratios.end()) Subtract(k, std::clamp(median->first, -2.0, 2.0), j);
      }
    }
  }

  // The rows whose planes pass nearest to the first axis. They stay undecided the longest.
  std::vector<uint32_t> NearRows(RowList places) const {
    std::vector<std::pair<double, uint32_t>> distances;
    distances.reserve(places.size());
    for (size_t i = 0; i < places.size(); ++i)
      distances.emplace_back(std::abs(leads_[0][i]), places[i]);
    std::ranges::sort(distances);
    std::vector<uint32_t> near;
    near.reserve(places.size() / 3);
    for (size_t i = 0; i < places.size() / 3; ++i) near.push_back(distances[i].second);
    return near;
  }

 private:
  static double Dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  void Subtract(size_t from, double factor, size_t other) {
    for (Axes* lines : {&axes_, &leads_}) {
      for (size_t i = 0; i < (*lines)[from].size(); ++i)
        (*lines)[from][i] -= factor * (*lines)[other][i];
    }
  }

  const MergedRows& merged_;
  Axes axes_;
  Axes leads_;
};

// Whether the axes give all the hyperplanes that the rows can tell apart: exactly, and not only to
// within rounding. `independent` are rows that span the rest.
bool Spans(const MergedRows& merged, const Axes& axes, RowList independent) {
  NullSpace space(axes.size());
  for (const uint32_t place : independent) {
    const std::vector<double> z = DenseRow(merged, place);
    std::vector<mpq_class> leads(axes.size());
    for (size_t k = 0; k < axes.size(); ++k) {
      for (size_t j = 0; j < z.size(); ++j) {
        if (!std::isfinite(axes[k][j])) return false;
        if (z[j] != 0) leads[k] += mpq_class(axes[k][j]) * z[j];
      }
    }
    space.Add(leads);
  }
  return space.empty();
}

}  // namespace

Axes ChooseAxes(const MergedRows& merged, RowList places, std::span<const double> best, Job& job) {
  NullSpace space(merged.width());
  std::vector<uint32_t> independent;
  for (size_t i = 0; i < places.size() && !space.empty(); ++i) {
    job.Poll();
    if (space.Add(DenseRow(merged, places[i]))) independent.push_back(places[i]);
  }
  Axes plain;
  for (const size_t column : space.pivots()) plain.emplace_back(merged.width())[column] = 1;
  if (plain.size() > kMostBoxAxes) return plain;

  std::vector<uint32_t> sample = independent;
  for (size_t i = 0; i < places.size(); i += DivideUp(places.size(), kSampledRows))
    sample.push_back(places[i]);
  // Powers of two bring the columns to one size, so that none is lost beside another.
  std::vector<double> peaks(merged.width());
  for (const uint32_t place : sample) {
    merged.data.ForEach(merged.rows[place], [&](size_t j, double value) {
      peaks[j] = std::max(peaks[j], std::abs(value));
    });
  }
  for (size_t k = 0; k < plain.size(); ++k)
    plain[k][space.pivots()[k]] =
        std::ldexp(1.0, std::clamp(-std::ilogb(peaks[space.pivots()[k]]), -900, 900));
  AxesInMaking making(merged, plain);
  // Each turn scales the rows anew, so that in the end a far row counts no more than a near one.
  for (int turn = 0; turn < (best.empty() ? 3 : 8); ++turn) {
    if (turn == 5) making.LeadWith(best, sample);
    making.Measure(sample);
    making.Whiten();
  }
  if (!best.empty()) {
    const std::vector<uint32_t> near = making.NearRows(sample);
    for (int turn = 0; turn < 4; ++turn) {
      making.Measure(near);
      making.Shear();
    }
  }
  return Spans(merged, making.axes(), independent) ? making.axes() : plain;
}

void Project(const MergedRows& merged, size_t place, const Axes& axes, double* leads) {
  double total = 0;
  double largest_terms = 0;
  for (size_t k = 0; k < axes.size(); ++k) {
    double lead = 0;
    double terms = 0x1p-1000;
    merged.data.ForEach(merged.rows[place], [&](size_t column, double value) {
      lead += axes[k][column] * value;
      terms += std::abs(axes[k][column] * value);
    });
    total += std::abs(leads[k] = lead);
    largest_terms = std::max(largest_terms, terms);
  }
  // A sum of 64 terms is off by less than 2^-46 of their sizes.
  if (!(largest_terms <= 0x1p13 * total) || !std::isfinite(total)) {
    total = 0;
    for (size_t k = 0; k < axes.size(); ++k) {
      ExactSum sum;
      merged.data.ForEach(merged.rows[place], [&](size_t column, double value) {
        if (std::isfinite(axes[k][column])) sum.AddProduct(axes[k][column], value);
      });
      total += std::abs(leads[k] = sum.Approximate());
    }
  }
  // A row that doubles cannot hold gets no leads, and so is never surely wrong.
  const bool is_in_range = total > 0x1p-900 && std::isfinite(total);
  for (size_t k = 0; k < axes.size(); ++k) leads[k] = is_in_range ? leads[k] / total : 0;
}

std::vector<double> PlaneAt(const MergedRows& merged, const Axes& axes,
                            std::span<const double> coordinates) {
  std::vector<double> plane(merged.data.features.columns + 1);
  for (size_t k = 0; k < axes.size(); ++k) {
    for (size_t j = 0; j < axes[k].size(); ++j) plane[j] += coordinates[k] * axes[k][j];
  }
  return plane;
}

std::vector<double> FindPlaneFor(const MergedRows& merged, std::vector<uint32_t> places, Axes axes,
                                 double& work, Job& job) {
  NullSpace flat(merged.width());
  while (!axes.empty()) {
    std::vector<double> leads;
    std::erase_if(places, [&, own = std::vector<double>(axes.size())](uint32_t place) mutable {
      Project(merged, place, axes, own.data());
      const bool is_zero = std::ranges::count(own, 0) == std::ssize(own);
      if (!is_zero) leads.append_range(own);
      return is_zero;
    });
    if (places.empty()) break;
    const std::vector<int32_t> labels(places.size(), 1);
    const SignedRows points = {Matrix::Dense(leads.data(), places.size(), axes.size()),
                               RowList(merged.places).first(places.size()), labels.data(), 1,
                               false};
    Budget budget = {1e8, job};
    NearestPoint found = FindNearestPoint(points, {.scaling = {}, .any_separator = true}, budget);
    work += 2e4 + (1e8 - budget.left) + static_cast<double>(4 * leads.size() * merged.width());
    if (!found.separator.empty()) {
      // Few digits keep a hyperplane exactly on the flat.
      for (double& value : found.separator)
        value = flat.pivots().empty() ? value : std::round(value * 0x1p20);
      return PlaneAt(merged, axes, found.separator);
    }
    // Rows that cannot all lead may still all score zero, if that is right for them.
    const size_t rank = flat.pivots().size();
    for (const WeightedRow& row : found.rows) {
      if (row.weight < 1e-9) continue;
      if (!found.at_origin || merged.is_lenient[places[row.row]] == 0) return {};
      flat.Add(DenseRow(merged, places[row.row]));
    }
    if (flat.pivots().size() == rank) return {};
    axes = flat.WholeBasis();
  }
  return PlaneAt(merged, {}, {});
}

}  // namespace novikoff
