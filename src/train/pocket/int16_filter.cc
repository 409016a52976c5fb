// The CPU's filter, a product of 16-bit integers. The vectors have length S. Rounding moves one of
// D elements by at most sqrt(D) / 2, so a dot is off by at most S sqrt(D) + D / 4.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "simd/products/int16_kernels.h"
#include "train/pocket/error_filter.h"

namespace novikoff {
namespace {

// S. Its square, the largest dot, leaves room in 32 bits.
constexpr double kLength = 32000;

class Int16Filter final : public ErrorFilter {
 public:
  Int16Filter(const Problem& problem, Scaling scaling)
      : ErrorFilter(problem, std::move(scaling), 2) {
    const auto width = static_cast<double>(width_);
    // The extra hundredth covers the rounding of the doubles on the way.
    threshold_ = static_cast<int32_t>(1.01 * (kLength * std::sqrt(width) + width / 4));
  }

  void Pack(RowList rows, const ErrorCost& costs) override;
  void Load(std::span<const LinearModel> candidates) override {
    RoundCandidates(candidates, kLength, rounded_);
  }
  // It is sought among those nearest to their mean.
  std::optional<size_t> Favourite(uint64_t limit) override;
  std::vector<uint64_t> Count(uint64_t limit) override;

 private:
  void PackPanel(RowList rows, size_t panel, const ErrorCost& costs);
  void CountGroup(std::vector<size_t> alive, uint64_t limit, uint64_t* floors) const;
  size_t candidate_count() const { return rounded_.size() / width_; }

  int32_t threshold_;
  CountBelowKernel count_below_ = GetCountBelowKernel();
  Buffer<int16_t> panels_;
  Buffer<int32_t> costs_;
  Buffer<int16_t> rounded_;
};

void Int16Filter::Pack(RowList rows, const ErrorCost& costs) {
  const size_t panels = DivideUp(rows.size(), kInt16PanelRows);
  panels_.resize(panels * kInt16PanelRows * width_);
  costs_.resize(panels * kInt16PanelRows);
  problem_.job.ForRanges(panels, 8.0 * static_cast<double>(kInt16PanelRows * width_),
                         [&](size_t begin, size_t end) {
                           for (size_t panel = begin; panel < end; ++panel)
                             PackPanel(rows, panel, costs);
                         });
}

void Int16Filter::PackPanel(RowList rows, size_t panel, const ErrorCost& costs) {
  rows = rows.subspan(panel * kInt16PanelRows);
  const size_t count = std::min(rows.size(), kInt16PanelRows);
  // Lanes past the last row stay zero, and cost nothing.
  std::vector<int16_t> rounded(kInt16PanelRows * width_);
  RoundRows(rows, count, kLength, rounded.data());
  for (size_t lane = 0; lane < kInt16PanelRows; ++lane) {
    costs_[panel * kInt16PanelRows + lane] = lane < count ? costs.OfRow(rows[lane]) : 0;
    int16_t* out = &panels_[panel * kInt16PanelRows * width_ + 2 * lane];
    for (size_t j = 0; j < width_; j += 2)
      std::memcpy(out + j * kInt16PanelRows, &rounded[lane * width_ + j], 4);
  }
}

std::optional<size_t> Int16Filter::Favourite(uint64_t /*limit*/) {
  std::vector<float> sum(width_);
  for (size_t i = 0; i < candidate_count(); ++i) {
    for (size_t j = 0; j < width_; ++j) sum[j] += static_cast<float>(rounded_[i * width_ + j]);
  }
  std::vector<float> nearness;
  nearness.reserve(candidate_count());
  for (size_t i = 0; i < candidate_count(); ++i) {
    nearness.push_back(std::transform_reduce(sum.begin(), sum.end(), &rounded_[i * width_], 0.0F));
  }
  std::vector<size_t> nearest(candidate_count());
  std::iota(nearest.begin(), nearest.end(), 0);
  const size_t kept = std::min(nearest.size(), kInt16Candidates);
  std::ranges::partial_sort(nearest, nearest.begin() + static_cast<ptrdiff_t>(kept), std::greater(),
                            [&](size_t i) { return nearness[i]; });
  nearest.resize(kept);
  std::vector<uint64_t> floors(candidate_count());
  CountGroup(nearest, UINT64_MAX, floors.data());
  return std::ranges::min(nearest, {}, [&](size_t i) { return floors[i]; });
}

void Int16Filter::CountGroup(std::vector<size_t> alive, uint64_t limit, uint64_t* floors) const {
  // A tile of rows stays in the first-level cache while every candidate passes over it.
  const size_t panel_size = kInt16PanelRows * width_;
  const size_t tile = std::clamp<size_t>(15'000 / panel_size, 1, 8);
  const size_t panels = costs_.size() / kInt16PanelRows;
  for (size_t panel = 0; panel < panels && !alive.empty(); panel += tile) {
    if (panel % (256 * tile) == 0) problem_.job.Poll();
    for (size_t first = 0; first < alive.size(); first += kInt16Candidates) {
      std::array<const int16_t*, kInt16Candidates> weights{};
      for (size_t c = 0; c < kInt16Candidates; ++c) {
        weights[c] = &rounded_[alive[std::min(first + c, alive.size() - 1)] * width_];
      }
      std::array<uint64_t, kInt16Candidates> totals{};
      count_below_(&panels_[panel * panel_size], &costs_[panel * kInt16PanelRows],
                   std::min(tile, panels - panel), width_ / 2, weights.data(), threshold_,
                   totals.data());
      for (size_t c = 0; c < kInt16Candidates && first + c < alive.size(); ++c)
        floors[alive[first + c]] += totals[c];
    }
    std::erase_if(alive, [&](size_t i) { return floors[i] >= limit; });
  }
}

std::vector<uint64_t> Int16Filter::Count(uint64_t limit) {
  // So many candidates stay in the second-level cache.
  constexpr size_t kLargestGroup = 1024;
  const size_t count = candidate_count();
  std::vector<uint64_t> floors(count);
  const size_t threads = problem_.job.ThreadsFor(static_cast<double>(count * panels_.size()) / 64);
  const size_t group = std::min(kLargestGroup, DivideUp(count, threads == 1 ? 1 : 2 * threads));
  problem_.job.ForEach(DivideUp(count, group), threads, [&](size_t index, size_t) {
    std::vector<size_t> members(std::min(group, count - index * group));
    std::iota(members.begin(), members.end(), index * group);
    CountGroup(std::move(members), limit, floors.data());
  });
  return floors;
}

}  // namespace

std::unique_ptr<ErrorFilter> MakeInt16Filter(const Problem& problem, Scaling scaling) {
  return std::make_unique<Int16Filter>(problem, std::move(scaling));
}

}  // namespace novikoff
