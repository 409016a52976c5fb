#include "model/kernel/gram.h"

#include <algorithm>
#include <numeric>

namespace novikoff {
namespace {

// Sources per call of the vector kernels: their values stay in the first-level cache.
constexpr size_t kSourceTile = 32;

double SparseDistance(const MatrixBuffer& a, size_t a_row, const MatrixBuffer& b, size_t b_row) {
  auto i = static_cast<size_t>(a.offsets[a_row]);
  auto j = static_cast<size_t>(b.offsets[b_row]);
  const auto a_end = static_cast<size_t>(a.offsets[a_row + 1]);
  const auto b_end = static_cast<size_t>(b.offsets[b_row + 1]);
  double sum = 0;
  while (i < a_end || j < b_end) {
    const bool in_a = i < a_end && (j == b_end || a.indices[i] <= b.indices[j]);
    const bool in_b = j < b_end && (i == a_end || b.indices[j] <= a.indices[i]);
    const double difference = (in_a ? a.values[i++] : 0) - (in_b ? b.values[j++] : 0);
    sum += difference * difference;
  }
  return sum;
}

}  // namespace

double DistanceErrorShare(std::span<const double> row) {
  const double* end = row.data() + row.size();
  return std::transform_reduce(row.data(), end, 0.0, std::plus(), [=](const double& value) {
    return static_cast<double>(end - &value + 16) * value * value;
  });
}

double GramLayout::Work(const Matrix& rows) const {
  if (precomputed()) return 8;
  return (sparse ? RowWork(rows) / 4 : static_cast<double>(columns) + 24) / 4;
}

template <Real T>
GramSources<T>::GramSources(const GramLayout& layout)
    : layout_(layout), rows_(layout.columns, layout.sparse) {}

template <Real T>
void GramSources<T>::Append(const RowScaler& scaler, RowList rows) {
  ids_.append_range(rows);
  if (layout_.precomputed()) return;
  scaler.Append(rows, rows_);
  constexpr bool kIsFloat = std::is_same_v<T, float>;
  for (size_t row = rows_.rows - rows.size(); row < rows_.rows && (layout_.sparse || kIsFloat);
       ++row) {
    const double* z = rows_.values.data() + rows_.view().offset(row);
    const double* z_end = rows_.values.data() + rows_.view().offset(row + 1);
    if (!kIsFloat) {
      norms_.push_back(std::inner_product(z, z_end, z, 0.0));
      continue;
    }
    error_shares_.push_back(DistanceErrorShare({z, z_end}));
    narrowed_.resize(narrowed_.size() + dense_width());
    float* end = std::transform(z, z_end, narrowed_.end() - dense_width(),
                                [](double value) { return static_cast<float>(-2 * value); });
    end[0] = 1;
    end[1] = static_cast<float>(std::transform_reduce(z, z_end, z, 0.0));
  }
  if (kIsFloat) rows_.Clear();
}

template <Real T>
void GramSources<T>::Clear() {
  ids_.clear();
  rows_.Clear();
  narrowed_.clear();
  norms_.clear();
  error_shares_.clear();
}

template <Real T>
const T* GramSources<T>::dense_values() const {
  if constexpr (std::is_same_v<T, float>) {
    return narrowed_.data();
  } else {
    return rows_.values.data();
  }
}

template <Real T>
void GramTargets<T>::Append(const RowScaler& scaler, RowList rows) {
  constexpr size_t kRows = kPanelRows<T>;
  const GramLayout& layout = rows_.layout_;
  const size_t old_size = panels_.size();
  const size_t width = layout.has_panels() ? rows_.dense_width() : 0;
  panels_.resize(RoundUp(size_ + rows.size(), kRows) * width);
  std::fill(panels_.begin() + old_size, panels_.end(), T{0});
  if (layout.sparse || layout.precomputed()) {
    precomputed_ = scaler.matrix();
    rows_.Append(scaler, rows);
    for (size_t row = size_; row < rows_.size() && width > 0; ++row) {
      T* lane = &panels_[row / kRows * kRows * width + row % kRows];
      ForEachValue(rows_.rows_.view(), row,
                   [&](size_t j, double value) { lane[j * kRows] = static_cast<T>(value); });
    }
    size_ += rows.size();
    return;
  }
  for (size_t first = 0; first < rows.size(); first += kRows) {
    rows_.Clear();
    rows_.Append(scaler, rows.subspan(first, std::min(kRows, rows.size() - first)));
    const T* from = rows_.dense_values();
    constexpr T kFactor = std::is_same_v<T, float> ? -0.5 : 1;
    for (size_t i = 0; i < rows_.size(); ++i, ++size_, from += width) {
      T* lane = &panels_[size_ / kRows * kRows * width + size_ % kRows];
      for (size_t j = 0; j < layout.columns; ++j) lane[j * kRows] = kFactor * from[j];
      for (size_t j = layout.columns; j < width; ++j) lane[j * kRows] = from[2 * width - 3 - j];
    }
  }
}

template <Real T>
void GramTargets<T>::Clear() {
  size_ = 0;
  panels_.clear();
  rows_.Clear();
}

template <Real T>
GramWorker<T>::GramWorker(const GramLayout& layout)
    : layout_(layout),
      values_(kSourceTile * kPanelRows<T>),
      slots_(layout.sparse ? layout.columns : 0) {
  if (layout.has_panels()) std::iota(slots_.begin(), slots_.end(), 0);
}

template <Real T>
void GramWorker<T>::Open(const GramTargets<T>& targets, size_t panel) {
  targets_ = &targets;
  first_row_ = panel * kPanelRows<T>;
  row_count_ = std::min(kPanelRows<T>, targets.size() - first_row_);
  totals_.assign(kPanelRows<T>, 0);
  if (layout_.sparse) OpenSparsePanel();
}

template <Real T>
void GramWorker<T>::OpenSparsePanel() {
  norms_.assign(kPanelRows<T>, 0);
  for (size_t lane = 0; lane < row_count_; ++lane)
    norms_[lane] = static_cast<T>(targets_->rows_.norms_[first_row_ + lane]);
  if (layout_.has_panels()) {
    panel_ = &targets_->panels_[first_row_ * layout_.columns];
    // The sources will ask for its lines in no order that the cache could foresee.
    for (size_t at = 0; at < layout_.columns * kPanelRows<T>; at += 64 / sizeof(T))
      __builtin_prefetch(panel_ + at);
    return;
  }
  for (const int32_t column : used_columns_) slots_[static_cast<size_t>(column)] = 0;
  used_columns_.clear();
  lines_.assign(kPanelRows<T>, 0);
  const Matrix rows = targets_->rows_.rows_.view();
  for (size_t lane = 0; lane < row_count_; ++lane) {
    ForEachValue(rows, first_row_ + lane, [&](size_t column, double value) {
      if (slots_[column] == 0) {
        used_columns_.push_back(static_cast<int32_t>(column));
        slots_[column] = static_cast<uint32_t>(used_columns_.size());
        lines_.resize(lines_.size() + kPanelRows<T>);
        std::fill(lines_.end() - kPanelRows<T>, lines_.end(), T{0});
      }
      lines_[slots_[column] * kPanelRows<T> + lane] = static_cast<T>(value);
    });
  }
  panel_ = lines_.data();
}

template <Real T>
void GramWorker<T>::EvaluateSparse(const GramSources<T>& sources, size_t source, T* line) const {
  const MatrixBuffer& rows = sources.rows_;
  const auto begin = static_cast<size_t>(rows.offsets[source]);
  const double norm = sources.norms_[source];
  const SparseSource own = {rows.indices.data() + begin, rows.values.data() + begin,
                            static_cast<size_t>(rows.offsets[source + 1]) - begin, norm};
  const T* norms = layout_.kernel.type == KernelType::kRbf ? norms_.data() : nullptr;
  if (kernels_.sparse_dots(panel_, slots_.data(), own, norms, line)) return;
  // The pairs that cancelled are redone from their differences.
  for (size_t lane = 0; lane < row_count_; ++lane) {
    if (line[lane] >= kTrustedDistance * (norms_[lane] + norm)) continue;
    line[lane] =
        static_cast<T>(SparseDistance(targets_->rows_.rows_, first_row_ + lane, rows, source));
  }
}

template <Real T>
void GramWorker<T>::Evaluate(const GramSources<T>& sources, size_t first, size_t count, T* values) {
  constexpr size_t kRows = kPanelRows<T>;
  const Kernel& kernel = layout_.kernel;
  if (layout_.precomputed()) {
    const Matrix& gram = targets_->precomputed_;
    std::fill_n(values, count * kRows, T{0});
    for (size_t lane = 0; lane < row_count_; ++lane) {
      const size_t row = targets_->rows_.ids_[first_row_ + lane];
      for (size_t s = 0; s < count; ++s) {
        values[s * kRows + lane] = static_cast<T>(DenseValue(gram, row, sources.ids_[first + s]));
      }
    }
  } else if (layout_.sparse) {
    for (size_t s = 0; s < count; ++s) EvaluateSparse(sources, first + s, values + s * kRows);
  } else {
    const bool by_differences = kernel.type == KernelType::kRbf && std::is_same_v<T, double>;
    const size_t width = sources.dense_width();
    (by_differences ? kernels_.distances : kernels_.dots)(
        &targets_->panels_[first_row_ * width], row_count_, sources.dense_values() + first * width,
        count, width, values);
  }
  const auto gamma = static_cast<T>(kernel.gamma);
  if (kernel.type == KernelType::kRbf) kernels_.rbf(values, count, gamma, totals_.data());
  if (kernel.type == KernelType::kPoly)
    kernels_.poly(values, count, gamma, static_cast<T>(kernel.coef0), kernel.degree);
}

template <Real T>
void GramWorker<T>::AddTerms(const GramSources<T>& sources, std::span<const Term> terms,
                             T* scores) {
  while (!terms.empty()) {
    const size_t first = terms.front().support;
    size_t count = 1;
    while (count < terms.size() && terms[count].support < first + kSourceTile) ++count;
    Evaluate(sources, first, terms[count - 1].support + 1 - first, values_.data());
    kernels_.accumulate(values_.data(), first, terms.first(count), scores);
    terms = terms.subspan(count);
  }
}

std::vector<double> SmallGram(const Kernel& kernel, const RowScaler& scaler, RowList rows) {
  const GramLayout layout = {kernel, scaler.matrix().columns, scaler.matrix().is_sparse()};
  GramSources<double> sources(layout);
  GramTargets<double> targets(layout);
  GramWorker<double> worker(layout);
  sources.Append(scaler, rows);
  targets.Append(scaler, rows);
  std::vector<double> gram(rows.size() * rows.size());
  Buffer<double> values(rows.size() * kPanelRows<double>);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i % kPanelRows<double> == 0) {
      worker.Open(targets, i / kPanelRows<double>);
      worker.Evaluate(sources, 0, rows.size(), values.data());
    }
    for (size_t j = 0; j < rows.size(); ++j)
      gram[i * rows.size() + j] = values[j * kPanelRows<double> + i % kPanelRows<double>];
  }
  return gram;
}

template class GramSources<float>;
template class GramSources<double>;
template class GramTargets<float>;
template class GramTargets<double>;
template class GramWorker<float>;
template class GramWorker<double>;

}  // namespace novikoff
