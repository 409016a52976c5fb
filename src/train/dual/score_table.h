// The dual form's memory: every row's score, without the bias, and no n x n matrix.
//
// Updates wait, and are then added to all rows at once, as a matrix product. Meanwhile the rows of
// the current chunk, the window, are kept up to date on their own. Each score gets its terms one by
// one, in the order of the updates, so neither the blocks nor the threads affect it. A GPU may hold
// the rows and their scores instead. Then every chunk has a window, which the CPU works through
// while the GPU adds the updates of the chunks before.
#pragma once

#include <array>
#include <vector>

#include "device/device.h"
#include "model/kernel/gram.h"
#include "train/problem.h"
#include "train/rule.h"

namespace novikoff {

// A problem of up to this size that has run long enough gets its whole Gram matrix, in doubles.
inline constexpr size_t kMostStoredRows = 2048;

// Whether a GPU keeps the scores.
bool ScoresOnDevice(const Problem& problem);

// With T = float, for the RBF kernel, the scores are estimates with an error bound.
template <Real T>
class ScoreTable {
 public:
  ScoreTable(const Problem& problem, const GramLayout& layout, const RowScaler& scaler);

  void Load(RowList chunk);

  // Writes the scores of the row at a position. A float table also gives two sums over their
  // terms, or more than those: of |step| K, and of |step| K DistanceErrorShare(z).
  std::array<double, 2> Read(size_t position, double* scores) const;

  // An update at a position of the chunk.
  void Push(size_t position, const Steps& steps);
  // An update at any row, while no chunk is loaded.
  void Replay(uint32_t row, const Steps& steps);

  // Adds the waiting updates to all rows.
  void Flush();

  // The most terms that are added up in float.
  static constexpr size_t kFloatTerms = 32;

 private:
  static constexpr bool kIsFloat = std::is_same_v<T, float>;
  static constexpr size_t kMostWaiting = 256;

  // For each plane, and then for the two sums, a line of a value per row.
  struct Lines {
    size_t stride = 0;
    Buffer<double> values;

    void Reset(size_t lines, size_t rows);
    double* line(size_t index) { return &values[index * stride]; }
    const double* line(size_t index) const { return &values[index * stride]; }
  };
  struct Scratch {
    GramWorker<T> worker;
    Buffer<T> sums;
  };

  size_t line_count() const { return planes_ + (kIsFloat ? 2 : 0); }
  void Enqueue(uint32_t row, const Steps& steps);
  void AddTerms(const GramTargets<T>& targets, size_t panel, std::span<const Term> terms,
                Lines& lines, Scratch& scratch) const;
  void OpenWindow(size_t from);
  void FlushOnCpu();
  void StoreGram();

  const Problem& problem_;
  GramLayout layout_;
  const GramKernels<T>& kernels_ = GetGramKernels<T>();
  const RowScaler& scaler_;
  size_t planes_;
  // Where each row of the data stands in the table. One that is listed twice has the later place.
  std::vector<uint32_t> places_;
  GramTargets<T> rows_;
  Lines scores_;
  std::vector<Scratch> scratches_;
  // If set, it stands in for `rows_` and `scores_`, and has the same terms by place.
  std::unique_ptr<DeviceScores> device_;
  std::vector<Term> device_terms_;

  GramSources<T> waiting_;
  std::vector<Term> terms_;

  size_t visits_while_waiting_ = 0;

  RowList chunk_;
  bool window_is_open_ = false;
  GramTargets<T> window_;
  Lines window_scores_;

  uint64_t updates_ = 0;
  Lines gram_;
};

}  // namespace novikoff
