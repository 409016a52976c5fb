// The vector kernels behind Gram entries: a panel of rows, one per lane, against a few source rows.
//
// No lane ever meets another, so a row's values do not depend on its neighbours or on the threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "novikoff/data.h"
#include "novikoff/model.h"

namespace novikoff {

// A panel holds this many rows, column by column.
template <Real T>
inline constexpr size_t kPanelRows = 256 / sizeof(T);

struct SparseSource {
  const int32_t* indices;
  const double* values;
  size_t count;
  // Squared.
  double norm;
};

// |x|^2 + |z|^2 - 2 x.z has lost digits if it is under this share of the norms.
inline constexpr float kTrustedDistance = 0x1p-12F;

// `values` is always one line of kPanelRows<T> per source.
template <Real T>
struct GramKernels {
  // x.z, or |x - z|^2 from the differences themselves, which cannot cancel. Sources are row-major.
  // Only the panel's first `rows` are sure to get their values, which makes a single row quicker.
  void (*dots)(const T* panel, size_t rows, const T* sources, size_t count, size_t columns,
               T* values);
  decltype(dots) distances;

  // The first row of the panel, from `begin`, whose x.z is not above `limit`, or kPanelRows<T>.
  size_t (*find_low_dot)(const T* panel, const T* source, size_t columns, size_t begin, T limit);

  // x.z for one sparse source. The panel holds column j as its line slots[j]. Given the panel's
  // squared `norms`, it writes |x|^2 + |z|^2 - 2 x.z instead, and returns whether all can be
  // trusted.
  bool (*sparse_dots)(const T* panel, const uint32_t* slots, const SparseSource& source,
                      const T* norms, T* values);

  // v = exp(-gamma v). In float, it also adds each line to `totals`.
  void (*rbf)(T* values, size_t count, T gamma, T* totals);
  // v = (gamma v + coef0)^degree.
  void (*poly)(T* values, size_t count, T gamma, T coef0, int degree);

  // sums += factor * line, for one line.
  void (*add_line)(const T* line, double factor, double* sums);

  // Adds the terms, in order, to their planes' lines of `scores`. Line 0 of `values` belongs to
  // source `first`.
  void (*accumulate)(const T* values, size_t first, std::span<const Term> terms, T* scores);
};

template <Real T>
const GramKernels<T>& GetGramKernels();

// Runs a voted model's terms over a panel's values. `scores` and `tallies` have a line per plane
// and start at zero. One plane tallies the votes for the positive class.
using VoteKernel = void (*)(const double* values, const KernelModel& model, size_t planes,
                            bool zero_is_positive, double* scores, double* tallies);

VoteKernel GetVoteKernel();

}  // namespace novikoff
