#include "row_kernels.h"

#include <algorithm>

#include "buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "row_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "dense_rows-inl.h"
#include "sparse_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace novikoff::HWY_NAMESPACE {
namespace {

// Rows in file order need no list, and without one each row is under way sooner.
template <class Rows, bool kConsecutive>
class Scanner {
 public:
  // It works on copies, which stores to the weights cannot touch.
  Scanner(const Matrix& matrix, const Scan& scan)
      : rows_(matrix), scan_(scan), first_row_(scan.rows[0]), columns_(matrix.columns) {}

  // The first position from `from` that is not surely right.
  HWY_INLINE size_t NextSuspect(size_t from) {
    const size_t last = scan_.readable - 1;
    for (; from < scan_.count; ++from) {
      const size_t ahead = std::min(from + scan_.lookahead, last);
      if constexpr (!kConsecutive) {
        rows_.PrefetchPlace(Row(std::min(ahead + scan_.lookahead, last)));
        __builtin_prefetch(scan_.labels + scan_.label_rows[ahead]);
      }
      sign_ = PlusOrMinus(scan_.labels[kConsecutive ? Row(from) : scan_.label_rows[from]] ==
                          scan_.positive);
      found_.mass = rows_.template Estimate<1>(Row(from), Row(ahead), &scan_.weights, &found_.dot);
      lead_ = sign_ * (found_.dot + scan_.bias) - scan_.margin;
      if (!(lead_ > scan_.bound.For(found_.mass) &&
            lead_ < std::numeric_limits<double>::infinity()))
        break;
    }
    return from;
  }

  HWY_INLINE size_t Run(size_t from, Sprint& sprint) {
    Magnitudes largest = *sprint.largest;
    size_t updates = 0;
    for (; updates < sprint.most_updates; ++from) {
      from = NextSuspect(from);
      if (from == scan_.count || !SignIsSure(lead_, scan_.bound.For(found_.mass))) break;
      if (HWY_UNLIKELY(sprint.loss != nullptr)) {
        rows_.template PortableDots<1>(Row(from), &scan_.weights, &found_.dot);
        *sprint.loss += std::abs(found_.dot + scan_.bias);
      }
      rows_.Add(Row(from), sign_ * sprint.step, sprint.weights);
      if (sprint.bias_step != 0) scan_.bias += sign_ * sprint.bias_step;
      largest.Cover(sprint.step * found_.mass, scan_.bias);
      scan_.bound = largest.Bound(columns_, scan_.margin);
      sprint.positions[updates++] = static_cast<uint32_t>(from);
    }
    *sprint.bias = scan_.bias;
    *sprint.largest = largest;
    sprint.updates = updates;
    return from;
  }

  Estimate found() const { return found_; }

 private:
  HWY_INLINE size_t Row(size_t position) const {
    return kConsecutive ? first_row_ + position : scan_.rows[position];
  }

  Rows rows_;
  Scan scan_;
  size_t first_row_;
  size_t columns_;
  // Of the last row.
  Estimate found_;
  double sign_ = 0;
  double lead_ = 0;
};

template <class Rows>
size_t ScanRows(const Matrix& matrix, const Scan& scan, size_t from, Estimate& found) {
  Scanner<Rows, false> scanner(matrix, scan);
  from = scanner.NextSuspect(from);
  found = scanner.found();
  return from;
}

template <class Rows>
size_t SprintRows(const Matrix& matrix, const Scan& scan, size_t from, Sprint& sprint) {
  if (scan.consecutive) return Scanner<Rows, true>(matrix, scan).Run(from, sprint);
  return Scanner<Rows, false>(matrix, scan).Run(from, sprint);
}

// Calls action.template operator()<size>(first) on groups of planes that fit in registers.
template <size_t kLargest, class Action>
HWY_INLINE void InGroups(size_t first, size_t count, const Action& action) {
  for (; first + kLargest <= count; first += kLargest) action.template operator()<kLargest>(first);
  if constexpr (kLargest > 1) {
    if (first < count) InGroups<kLargest - 1>(first, count, action);
  }
}

template <class Rows>
struct EstimateGroup {
  const Rows& rows;
  size_t row;
  size_t next_row;
  const double* const* weights;
  double* dots;
  double* mass;

  template <size_t kPlanes>
  HWY_INLINE void operator()(size_t first) const {
    *mass = rows.template Estimate<kPlanes>(row, next_row, weights + first, dots + first);
  }
};

template <class Rows>
double EstimateRow(const Matrix& matrix, size_t row, size_t next_row, const double* const* weights,
                   size_t count, double* dots) {
  const Rows rows(matrix);
  double mass = 0;
  InGroups<Rows::kEstimateGroup>(0, count,
                                 EstimateGroup<Rows>{rows, row, next_row, weights, dots, &mass});
  return mass;
}

template <class Rows, bool kPortable>
struct RangeGroup {
  const Rows& rows;
  size_t begin;
  size_t end;
  const double* const* weights;
  size_t count;
  double* dots;
  double* masses;

  template <size_t kPlanes>
  HWY_INLINE void operator()(size_t first) const {
    for (size_t row = begin; row < end; ++row) {
      double* out = dots + (row - begin) * count + first;
      if constexpr (kPortable) {
        masses[row - begin] = rows.template PortableDots<kPlanes>(row, weights + first, out);
      } else {
        masses[row - begin] =
            rows.template Estimate<kPlanes>(row, std::min(row + 16, end - 1), weights + first, out);
      }
    }
  }
};

template <class Rows, bool kPortable>
void RangeDots(const Matrix& matrix, size_t begin, size_t end, const double* const* weights,
               size_t count, double* dots, double* masses) {
  const Rows rows(matrix);
  InGroups<kPortable ? Rows::kPortableGroup : Rows::kEstimateGroup>(
      0, count, RangeGroup<Rows, kPortable>{rows, begin, end, weights, count, dots, masses});
}

template <class Rows>
struct TableGroup {
  const Rows& rows;
  size_t begin;
  size_t end;
  const double* lines;
  size_t stride;
  const double* biases;
  double* scores;
  double* masses;

  template <size_t kVectors>
  HWY_INLINE void operator()(size_t first) const {
    const size_t start = first * kLanes;
    for (size_t row = begin; row < end; ++row) {
      Doubles sums[kVectors];
      for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Zero(kDoubles);
      double mass = 0;
      rows.ForEach(row, [&](size_t column, double value) HWY_ATTR {
        mass += std::abs(value);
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
      masses[row - begin] = mass;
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
void ClearLeaders(const Matrix& matrix, size_t begin, size_t end, const PlaneTable& table,
                  int32_t* leaders) {
  const Rows rows(matrix);
  const size_t stride = PaddedSize(table.planes);
  // A part of the table stays in cache while a block of rows meets it.
  constexpr size_t kBlock = 12;
  Buffer<double> scores(kBlock * stride);
  double masses[kBlock];
  const double* biases = table.lines + matrix.columns * stride;
  for (size_t first = begin; first < end; first += kBlock) {
    const size_t count = std::min(kBlock, end - first);
    InGroups<8>(0, stride / kLanes,
                TableGroup<Rows>{rows, first, first + count, table.lines, stride, biases,
                                 scores.data(), masses});
    for (size_t i = 0; i < count; ++i) {
      // A bound this small shows that the row is finite and that no sum has overflowed.
      const double bound = table.bound.For(masses[i]);
      *leaders++ = bound < 1e280 ? ClearLeader(&scores[i * stride], stride, 2 * bound) : -1;
    }
  }
}

template <class Rows>
double LosslessDot(const Matrix& matrix, size_t row, const double* weights) {
  return Rows(matrix).LosslessDot(row, weights);
}

template <class Rows>
void AddRow(const Matrix& matrix, size_t row, double step, double* weights) {
  Rows(matrix).Add(row, step, weights);
}

template <class Rows>
bool WellFormed(const Matrix& matrix, size_t begin, size_t end) {
  return Rows(matrix).WellFormed(begin, end);
}

template <class Rows>
constexpr RowKernels kKernels = {&ScanRows<Rows>,
                                 &SprintRows<Rows>,
                                 &EstimateRow<Rows>,
                                 &RangeDots<Rows, true>,
                                 &RangeDots<Rows, !Rows::kPortableIsSlow>,
                                 &ClearLeaders<Rows>,
                                 &LosslessDot<Rows>,
                                 &AddRow<Rows>,
                                 &WellFormed<Rows>};

template <class T>
const RowKernels* SelectStorage(const Matrix& matrix) {
  if (!matrix.is_sparse()) return &kKernels<DenseRows<T>>;
  return matrix.wide_indices ? &kKernels<SparseRows<T, int64_t>>
                             : &kKernels<SparseRows<T, int32_t>>;
}

}  // namespace

const RowKernels* SelectRowKernels(const Matrix& matrix) {
  return matrix.is_double ? SelectStorage<double>(matrix) : SelectStorage<float>(matrix);
}

}  // namespace novikoff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "instruction_set.h"

namespace novikoff {

HWY_EXPORT(SelectRowKernels);

const RowKernels& RowKernelsFor(const Matrix& matrix) {
  ChooseInstructionSet();
  return *HWY_DYNAMIC_DISPATCH(SelectRowKernels)(matrix);
}

size_t LookaheadFor(const Matrix& matrix) {
  constexpr size_t kBytesInFlight = 10000;
  const size_t bytes = matrix.stored_values() * (matrix.is_double ? 8 : 4) + 1;
  return std::clamp<size_t>(kBytesInFlight * matrix.rows / bytes, 2, 32);
}

}  // namespace novikoff
#endif
