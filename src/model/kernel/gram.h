// Kernel values between two sets of rows, a panel of targets against any number of sources at a
// time. Nothing here stores more than the rows themselves.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "matrix/matrix_buffer.h"
#include "matrix/row_scaler.h"
#include "novikoff/model.h"
#include "simd/products/gram_kernels.h"

namespace novikoff {

// How both sets are held. Float is only for the RBF kernel on dense rows. It holds a source as
// (-2 z, 1, |z|^2) and a target as (x, |x|^2, 1), so that one dot is their squared distance.
struct GramLayout {
  Kernel kernel;
  size_t columns = 0;
  bool sparse = false;

  bool precomputed() const { return kernel.type == KernelType::kPrecomputed; }
  // Sparse targets of few columns are kept in dense panels too, which saves laying each out anew.
  bool has_panels() const { return !precomputed() && (!sparse || columns <= 200); }
  // The cost of one kernel value, in multiply-adds of a pass over memory.
  double Work(const Matrix& rows) const;
};

// The float distance of two rows errs by at most the sum of their shares, in units of float's
// rounding. Each step of the dot errs by at most both rows' squares up to there. The rounding of
// the rows, of the products, of the norms, of the last two steps and of gamma adds 16 times them
// all.
double DistanceErrorShare(std::span<const double> row);

// Scaled rows, one after another.
template <Real T>
class GramSources {
 public:
  explicit GramSources(const GramLayout& layout);

  void Append(const RowScaler& scaler, RowList rows);
  void Clear();
  size_t size() const { return ids_.size(); }
  // For float.
  double error_share(size_t source) const { return error_shares_[source]; }

 private:
  template <Real>
  friend class GramTargets;
  template <Real>
  friend class GramWorker;

  const T* dense_values() const;
  size_t dense_width() const { return layout_.columns + (std::is_same_v<T, float> ? 2 : 0); }

  GramLayout layout_;
  std::vector<uint32_t> ids_;
  MatrixBuffer rows_;
  Buffer<float> narrowed_;
  // Squared, of sparse rows.
  std::vector<double> norms_;
  std::vector<double> error_shares_;
};

// Scaled rows in panels of kPanelRows<T>. The last panel is padded with zeros.
template <Real T>
class GramTargets {
 public:
  explicit GramTargets(const GramLayout& layout) : rows_(layout) {}

  void Append(const RowScaler& scaler, RowList rows);
  void Clear();
  size_t size() const { return size_; }
  size_t panel_count() const { return DivideUp(size_, kPanelRows<T>); }

 private:
  template <Real>
  friend class GramWorker;

  size_t size_ = 0;
  Buffer<T> panels_;
  // Sparse and precomputed rows are kept here. Dense ones only pass through.
  GramSources<T> rows_;
  Matrix precomputed_;
};

// One thread's scratch space.
template <Real T>
class GramWorker {
 public:
  explicit GramWorker(const GramLayout& layout);

  // The targets must not change while a panel is open.
  void Open(const GramTargets<T>& targets, size_t panel);

  // Writes a line of kPanelRows<T> kernel values for each of `count` sources.
  void Evaluate(const GramSources<T>& sources, size_t first, size_t count, T* values);

  // Adds terms, which are in order of source, to a line of `scores` per plane.
  void AddTerms(const GramSources<T>& sources, std::span<const Term> terms, T* scores);

  // In float, the sums of the RBF values since Open.
  const T* totals() const { return totals_.data(); }

 private:
  void OpenSparsePanel();
  void EvaluateSparse(const GramSources<T>& sources, size_t source, T* line) const;

  GramLayout layout_;
  const GramKernels<T>& kernels_ = GetGramKernels<T>();
  const GramTargets<T>* targets_ = nullptr;
  size_t first_row_ = 0;
  size_t row_count_ = 0;
  Buffer<T> values_;
  Buffer<T> totals_;
  // A sparse panel has a line for each column that it uses, after line 0, which is all zeros.
  Buffer<T> lines_;
  // Those, or the dense panel.
  const T* panel_ = nullptr;
  Buffer<T> norms_;
  std::vector<uint32_t> slots_;
  std::vector<int32_t> used_columns_;
};

// The whole Gram matrix of a few rows, for showing.
std::vector<double> SmallGram(const Kernel& kernel, const RowScaler& scaler, RowList rows);

}  // namespace novikoff
