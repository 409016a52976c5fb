// Searches with more and more care until a verdict is proved: in doubles on the features as given,
// in doubles on standardised ones, and then with as many bits as the data's range calls for.
#include "novikoff/separability.h"

#include <algorithm>
#include <cmath>

#include "matrix/checks.h"
#include "matrix/matrix_buffer.h"
#include "matrix/moments.h"
#include "separability/margin_passes.h"
#include "separability/nearest_point.h"
#include "separability/witness.h"
#include "simd/rows/exact_sum.h"

namespace novikoff {
namespace {

// Rounding can leave a gap of 2^-53 beside the smallest column; the method squares the ratio of the
// largest to that, and its tests square it again.
int BitsFor(const Moments& moments) {
  int least = 0;
  int most = 0;
  for (const double peak : moments.peaks) {
    if (peak == 0) continue;
    least = std::min(least, std::ilogb(peak));
    most = std::max(most, std::ilogb(peak));
  }
  return 256 + 4 * (most - least);
}

class Investigation {
 public:
  Investigation(const SignedRows& data, Job& job) : data_(data), job_(job) {
    result_.positive = data.positive;
    result_.has_bias = data.bias;
    result_.margin_limit = HUGE_VAL;
    result_.radius = Radius(data, job);
  }

  bool separable() const { return result_.separable == true; }
  bool finished() const {
    return result_.separable == false || result_.margin_limit <= result_.margin * (1 + 1e-8);
  }

  // Takes from a search whatever it proves.
  void Consider(const NearestPoint& found) {
    if (!found.separator.empty()) ConsiderSeparator(found.separator);
    if (found.rows.empty()) return;
    const HullPoint point = MeasureHullPoint(data_, found.rows, job_);
    if (point.distance < result_.margin_limit) {
      result_.margin_limit = point.distance;
      result_.rows = found.rows;
      is_zero_but_for_rounding_ = point.is_zero_but_for_rounding;
    }
    if (separable() || !found.at_origin) return;
    if (found.rows.size() > kMostExactRows) return ConcludeFromRounding();
    std::vector<WeightedRow> witness = MakeExactWitness(data_, found.rows, job_);
    if (witness.empty()) return;
    result_.separable = false;
    result_.exact = true;
    result_.margin_limit = 0;
    result_.rows = std::move(witness);
  }

  // For when no proof is to be had: the hulls meet, or would after rounding the input.
  void ConcludeFromRounding() {
    if (!result_.separable && is_zero_but_for_rounding_) result_.separable = false;
  }

  Separability Finish() && {
    std::erase_if(result_.rows, [](const WeightedRow& row) {
      return row.weight == 0 && row.exact_weight.empty();
    });
    std::sort(result_.rows.begin(), result_.rows.end(),
              [](const auto& a, const auto& b) { return a.row < b.row; });
    return std::move(result_);
  }

 private:
  void ConsiderSeparator(std::vector<double> plane) {
    const double length = Length(plane);
    // Dividing by a length that is 1 but for rounding could only spoil it.
    for (double& value : plane) value /= std::abs(length - 1) > 1e-12 ? length : 1;
    const double margin = ExactLeastLead(plane) / Length(plane);
    if (!(margin > result_.margin)) return;
    result_.separable = result_.exact = true;
    result_.margin = margin;
    result_.novikoff_bound = (result_.radius / margin) * (result_.radius / margin);
    result_.bias = plane.back();
    result_.weights.assign(plane.begin(), plane.end() - 1);
  }

  static double Length(const std::vector<double>& plane) {
    return std::sqrt(Cholesky<double>::Dot(plane, plane, plane.size()));
  }

  // Rows that rounding could make the least are summed exactly.
  double ExactLeastLead(const std::vector<double>& plane) const {
    const std::vector<double> leads = Leads(data_, plane, job_);
    const double slack =
        static_cast<double>(plane.size() + 8) * 0x1p-51 * result_.radius * Length(plane);
    const double rounded_least = *std::min_element(leads.begin(), leads.end());
    double least = HUGE_VAL;
    for (size_t i = 0; i < leads.size(); ++i) {
      if (leads[i] > rounded_least + slack) continue;
      ExactSum sum;
      data_.ForEach(data_.rows[i],
                    [&](size_t column, double value) { sum.AddProduct(plane[column], value); });
      least = std::min(least, sum.Approximate());
    }
    return least;
  }

  const SignedRows& data_;
  Job& job_;
  Separability result_;
  bool is_zero_but_for_rounding_ = false;
};

// Wolfe's method takes time as the cube of its corral, which may be as large as this many rows or
// features.
constexpr size_t kWide = 1000;

// Takes turns between cheap passes and that method. Returns whether there is no more to be done.
bool SettleWideRows(const SignedRows& data, Investigation& investigation, Budget& budget) {
  const double whole = budget.left;
  MarginPasses passes(data);
  for (const double share : {1.0 / 300, 1.0 / 3}) {
    const NearestPoint found = passes.Run(whole * share, whole / 300, budget);
    investigation.Consider(found);
    if (investigation.separable()) return investigation.finished() || found.rows.size() > kWide;
    Budget part = {whole / 30, budget.job};
    if (share < 0.1) investigation.Consider(FindNearestPoint(data, {.scaling = {}}, part));
    budget.Spend(whole / 30 - part.left);
    if (investigation.finished()) return true;
  }
  return false;
}

}  // namespace

Separability CheckSeparability(const Dataset& data, const SeparabilityOptions& options,
                               const Context& context) {
  Job job(context);
  CheckDataset(data, job);
  if (options.positive < 0 || static_cast<size_t>(options.positive) >= data.class_count ||
      !(options.budget > 0)) {
    throw OptionError("the positive class must be one of the classes, and the budget above 0");
  }
  const OwnedMatrix features = AsRowMajor(data.features, job);
  const Buffer<uint32_t> rows = ListRows(data);
  const SignedRows signed_rows = {features.view, rows, data.labels.data(), options.positive,
                                  options.bias};
  Moments moments(features.view.columns);
  moments.Add(features.view, rows, job);
  const Scaling standard = StandardScaling(moments, options.bias);
  const Scaling as_given;

  Investigation investigation(signed_rows, job);
  if (const auto pair = FindContradiction(signed_rows, job)) {
    // Without a bias, a row of zeros is a witness by itself.
    if (!options.bias) investigation.Consider({{{pair->first, 1}}, true, {}, {}});
    if (!investigation.finished())
      investigation.Consider({{{pair->first, 0.5}, {pair->second, 0.5}}, true, {}, {}});
    return std::move(investigation).Finish();
  }
  Budget budget = {options.budget, job};
  if (std::min(rows.size(), features.view.columns) >= kWide &&
      SettleWideRows(signed_rows, investigation, budget))
    return std::move(investigation).Finish();
  NearestPoint found = FindNearestPoint(signed_rows, {as_given}, budget);
  investigation.Consider(found);
  if (!investigation.finished() && !investigation.separable() && !budget.spent()) {
    found = FindNearestPoint(signed_rows,
                             {.scaling = standard, .any_separator = true, .warm = &found}, budget);
    investigation.Consider(found);
  }
  if (!investigation.finished() && !budget.spent()) {
    investigation.Consider(FindNearestPoint(
        signed_rows, {.scaling = as_given, .bits = BitsFor(moments), .warm = &found}, budget));
    if (!budget.spent()) investigation.ConcludeFromRounding();
  }
  return std::move(investigation).Finish();
}

std::vector<Separability> CheckEachClass(const Dataset& data, SeparabilityOptions options,
                                         const Context& context) {
  options.positive = 1;
  if (data.class_count == 2) return {CheckSeparability(data, options, context)};
  Job job(context);
  CheckDataset(data, job);
  std::vector<Separability> results(data.class_count);
  job.ForEach(results.size(), job.ThreadsFor(1e9), [&](size_t k, size_t) {
    job.Report(static_cast<double>(k) / static_cast<double>(results.size()));
    results[k] = CheckSeparability(data, {static_cast<int32_t>(k), options.budget, options.bias},
                                   job.Nested());
  });
  return results;
}

// If each class's own plane alone is positive on its rows, it also has the highest score there.
std::optional<Model> SeparatorModel(const Certificate& certificate) {
  LinearModel planes;
  for (const Separability& result : certificate.results) {
    if (result.separable != true) return std::nullopt;
    planes.weights.append_range(result.weights);
    planes.biases.push_back(result.bias);
  }
  return Model{certificate.feature_count, certificate.class_count, true, planes,
               certificate.schema};
}

Model SeparatorModel(const Separability& result) {
  if (result.separable != true) throw DataError("no separator was found, so there is no model");
  return {.feature_count = result.weights.size(),
          .predictor = LinearModel{result.weights, {result.bias}},
          .schema = {}};
}

}  // namespace novikoff
