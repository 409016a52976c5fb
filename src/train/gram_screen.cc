// Keeps y_i (w.x_i + b) for every row. An update at row k adds step * y_i (x_i.x_k + 1) to each.
//
// Each such step errs by the rounding of the Gram entry, of the sum, and of the weights themselves.
// All three lie within the ErrorBound of the heaviest row, taken for weights as large as they can
// have become. The errors add up, so the scores are recomputed now and then.
#include <algorithm>
#include <cmath>

#include "array_kernels.h"
#include "screen.h"

namespace novikoff {
namespace {

class GramScreen : public Screen {
 public:
  explicit GramScreen(const ScreenedPlane& plane)
      : plane_(plane),
        stride_(PaddedSize(plane.matrix.rows)),
        entries_(plane.matrix.rows * stride_, 0),
        gram_(Matrix::Dense(entries_.data(), plane.matrix.rows, stride_)),
        gram_kernels_(RowKernelsFor(gram_)),
        leads_(stride_, 0),
        masses_(stride_, 0) {
    Buffer<double> row(PaddedSize(plane.matrix.columns), 0);
    for (const uint32_t k : plane.rows) {
      CopyRow(plane.matrix, k, row.data());
      Score(row.data(), plane.rule.bias ? 1 : 0, &entries_[k * stride_]);
    }
    heaviest_ = *std::max_element(masses_.begin(), masses_.end());
    Refresh();
  }

  Suspect NextSuspect(const Scan& scan, size_t from) override {
    const size_t position =
        kernels_.find_at_most(leads_.data(), scan.rows, from, scan.count, bound_);
    if (position == scan.count) return {position};
    const size_t row = scan.rows[position];
    return {position, plane_.Sign(row) * leads_[row], bound_, masses_[row]};
  }

  void NoteUpdate(size_t row, double step) override {
    gram_kernels_.add(gram_, row, step, leads_.data());
    largest_ += std::abs(step) * (masses_[row] + 1);
    Widen();
    if (++updates_ == kUpdatesPerRefresh) Refresh();
  }

 private:
  static constexpr size_t kUpdatesPerRefresh = 2048;

  void Score(const double* weights, double bias, double* leads) {
    for (const uint32_t row : plane_.rows) {
      double dot = 0;
      masses_[row] = plane_.kernels.estimate(plane_.matrix, row, row, &weights, 1, &dot);
      leads[row] = plane_.Sign(row) * (dot + bias);
    }
  }

  void Refresh() {
    Score(plane_.weights(), plane_.bias(), leads_.data());
    largest_ = kernels_.largest_magnitude(plane_.weights(), plane_.matrix.columns) +
               std::abs(plane_.bias());
    updates_ = 0;
    bound_ = 0;
    Widen();
  }

  void Widen() {
    bound_ += 2 * ErrorBound(plane_.matrix.columns, largest_, largest_).For(heaviest_);
    // Near overflow a score proves nothing, so every row becomes a suspect.
    if (!(std::max(largest_, heaviest_) * (heaviest_ + 1) < 1e300)) bound_ = HUGE_VAL;
  }

  ScreenedPlane plane_;
  const ArrayKernels& kernels_ = GetArrayKernels();
  size_t stride_;
  Buffer<double> entries_;
  Matrix gram_;
  const RowKernels& gram_kernels_;
  Buffer<double> leads_;
  Buffer<double> masses_;
  double heaviest_ = 0;
  double largest_ = 0;
  double bound_ = 0;
  size_t updates_ = 0;
};

}  // namespace

std::unique_ptr<Screen> MakeGramScreen(const ScreenedPlane& plane) {
  return std::make_unique<GramScreen>(plane);
}

}  // namespace novikoff
