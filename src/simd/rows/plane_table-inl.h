// The RowKernels that take a PlaneTable. Included once per Highway target.
#if defined(NOVIKOFF_PLANE_TABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NOVIKOFF_PLANE_TABLE_INL_H
#undef NOVIKOFF_PLANE_TABLE_INL_H
#else
#define NOVIKOFF_PLANE_TABLE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "base/buffer.h"
#include "simd/lanes-inl.h"
#include "simd/rows/row_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {

template <class Rows>
struct TableGroup {
  const Rows& rows;
  size_t begin;
  size_t end;
  const double* lines;
  size_t stride;
  const double* biases;
  double* scores;
  double* l1_norms;

  template <size_t kVectors>
  HWY_INLINE void operator()(size_t first) const {
    const size_t start = first * kLanes;
    for (size_t row = begin; row < end; ++row) {
      Doubles sums[kVectors];
      for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Zero(kDoubles);
      double l1_norm = 0;
      rows.ForEach(row, [&](size_t column, double value) HWY_ATTR {
        l1_norm += std::abs(value);
        const double* line = lines + column * stride + start;
        for (size_t v = 0; v < kVectors; ++v) {
          sums[v] = hn::MulAdd(hn::Set(kDoubles, value), LoadDoubles(line + v * kLanes), sums[v]);
        }
      });
      for (size_t v = 0; v < kVectors; ++v) {
        const size_t at = start + v * kLanes;
        hn::StoreU(hn::Add(sums[v], LoadDoubles(biases + at)), kDoubles,
                   scores + (row - begin) * stride + at);
      }
      l1_norms[row - begin] = l1_norm;
    }
  }
};

// The place of the score that is more than `gap` above all others, or -1.
HWY_INLINE int32_t ClearLeader(const double* scores, size_t size, double gap) {
  Doubles top = LoadDoubles(scores);
  for (size_t p = kLanes; p < size; p += kLanes) top = hn::Max(top, LoadDoubles(scores + p));
  top = hn::MaxOfLanes(kDoubles, top);
  Doubles places = hn::Iota(kDoubles, 0);
  Doubles place_sum = hn::Zero(kDoubles);
  size_t contenders = 0;
  for (size_t p = 0; p < size; p += kLanes) {
    const auto contends =
        hn::Not(hn::Gt(hn::Sub(top, LoadDoubles(scores + p)), hn::Set(kDoubles, gap)));
    contenders += hn::CountTrue(kDoubles, contends);
    place_sum = hn::Add(place_sum, hn::IfThenElseZero(contends, places));
    places = hn::Add(places, hn::Set(kDoubles, kLanes));
  }
  return contenders == 1 ? static_cast<int32_t>(Sum(place_sum)) : -1;
}

template <class Rows>
HWY_NOINLINE void TableScores(const Matrix& matrix, size_t begin, size_t end,
                              const PlaneTable& table, double* scores, double* l1_norms) {
  const Rows rows(matrix);
  const size_t stride = PaddedSize(table.planes);
  const double* biases = table.lines + matrix.columns * stride;
  InGroups<8>(0, stride / kLanes,
              TableGroup<Rows>{rows, begin, end, table.lines, stride, biases, scores, l1_norms});
}

template <class Rows>
double TableScoresOfRow(const Matrix& matrix, size_t row, const PlaneTable& table, double* scores) {
  double l1_norm = 0;
  TableScores<Rows>(matrix, row, row + 1, table, scores, &l1_norm);
  return l1_norm;
}

template <class Rows>
void ClearLeaders(const Matrix& matrix, size_t begin, size_t end, const PlaneTable& table,
                  const ErrorBound& bound, int32_t* leaders) {
  const size_t stride = PaddedSize(table.planes);
  // A part of the table stays in cache while a block of rows meets it.
  constexpr size_t kBlock = 12;
  Buffer<double> scores(kBlock * stride);
  double l1_norms[kBlock];
  for (size_t first = begin; first < end; first += kBlock) {
    const size_t count = std::min(kBlock, end - first);
    TableScores<Rows>(matrix, first, first + count, table, scores.data(), l1_norms);
    for (size_t i = 0; i < count; ++i) {
      // An error this small shows that the row is finite and that no sum has overflowed.
      const double error = bound.For(l1_norms[i]);
      *leaders++ = error < 1e280 ? ClearLeader(&scores[i * stride], stride, 2 * error) : -1;
    }
  }
}

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
