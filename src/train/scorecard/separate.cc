#include "train/scorecard/separate.h"

#include <numeric>

#include "novikoff/separability.h"

namespace novikoff {
namespace {

// The plain features: for a number its way from the middle or from the anchor, as a share of the
// whole way, and a 0/1 feature for each other line. The last is the constant 1.
class PlainFeatures {
 public:
  // With `is_tamed`, the way is that of CardState::lengths, in which no value is far off.
  PlainFeatures(const CardState& state, bool is_tamed)
      : places_(state.lines() + 2), values_(places_.size()) {
    const std::vector<double>& knots = state.layout.knots;
    for (size_t j = 0; j < state.columns(); ++j) {
      const ColumnLines lines(state.layout, j);
      for (size_t line = lines.first(); line < lines.end(); ++line) {
        const bool is_knot = line < lines.knots_end();
        if (line == lines.first() || !is_knot) {
          values_[line] = is_knot ? 0 : 1;
          ++count_;
        } else {
          const double tamed = state.lengths[line] > 0 ? state.lengths[line] : 1;
          values_[line] = values_[line - 1] + (is_tamed ? tamed : knots[line] - knots[line - 1]);
        }
        places_[line] = count_ - 1;
      }
      if (lines.knots_end() - lines.first() < 2) continue;
      const double whole = values_[lines.knots_end() - 1];
      const double origin = state.anchors[j] == kNoLine ? whole / 2 : values_[state.anchors[j]];
      for (size_t line = lines.first(); line < lines.knots_end(); ++line)
        values_[line] = (values_[line] - origin) / whole;
    }
    places_.back() = count_++;
    values_.back() = 1;
  }

  size_t count() const { return count_; }
  // The feature that a line belongs to, and its value there.
  size_t place(size_t line) const { return places_[line]; }
  double value(size_t line) const { return values_[line]; }

 private:
  size_t count_ = 0;
  std::vector<size_t> places_;
  std::vector<double> values_;
};

// Calls visit(line, share) for the lines of a row, the bias's included.
template <class Visit>
void ForEachShare(const CardState& state, const Matrix& matrix, size_t row, const Visit& visit) {
  std::vector<double> cells(matrix.columns);
  CopyRow(matrix, row, cells.data());
  for (size_t j = 0; j < cells.size(); ++j) {
    const auto [line, fraction] = ColumnLines(state.layout, j).Find(cells[j]);
    if (line == kNoLine) continue;
    visit(line, 1 - fraction);
    visit(line + 1, fraction);
  }
  visit(state.bias_line(), 1);
}

// Returns whether the rows are now right.
bool Separate(const Dataset& data, RowList rows, const PlainFeatures& plain, CardState& state,
              const Context& context) {
  const size_t planes = state.planes();
  const size_t width = planes * plain.count();
  if (rows.size() * data.class_count * width > 1'000'000) return false;

  // Each row must lead each rival class. A lead is linear in the weights of all planes together, so
  // this is a problem of two classes: those vectors, and their opposites (Kesler's construction).
  std::vector<double> vectors;
  std::vector<int32_t> sides;
  std::vector<double> leads;
  for (const uint32_t row : rows) {
    const auto truth = static_cast<size_t>(data.labels[row]);
    for (size_t rival = 0; rival < data.class_count; ++rival) {
      if (rival == truth) continue;
      vectors.resize(vectors.size() + 2 * width);
      double* vector = &vectors[vectors.size() - 2 * width];
      double& lead = leads.emplace_back();
      for (const auto& [label, sign] : {std::pair(truth, 1.0), std::pair(rival, -1.0)}) {
        if (planes == 1 && label == 0) continue;
        ForEachShare(state, data.features, row,
                     [&, p = label % planes, s = sign](size_t line, double share) {
                       vector[p * plain.count() + plain.place(line)] +=
                           s * share * plain.value(line);
                       lead += s * share * state.weights[line * planes + p];
                     });
      }
      std::transform(vector, vector + width, vector + width, std::negate());
      sides.insert(sides.end(), {1, 0});
    }
  }
  constexpr double kLeastLead = 0.1;
  if (std::ranges::min(leads) >= kLeastLead) return true;
  const Separability found = CheckSeparability(
      {Matrix::Dense(vectors.data(), sides.size(), width), sides}, {.budget = 1e8}, context);
  if (found.separable != true || found.margin < 1e-9) return false;

  for (size_t j = 0; j < state.columns(); ++j) {
    if (state.directions[j] * found.weights[plain.place(state.layout.starts[j])] < 0) return false;
  }
  double factor = 0;
  for (size_t i = 0; i < leads.size(); ++i) {
    const double gain = std::inner_product(found.weights.begin(), found.weights.end(),
                                           &vectors[2 * i * width], 0.0);
    factor = std::max(factor, (5 * kLeastLead - leads[i]) / gain);
  }
  for (size_t at = 0; at < state.weights.size(); ++at) {
    const size_t line = at / planes;
    state.weights[at] +=
        factor * plain.value(line) * found.weights[at % planes * plain.count() + plain.place(line)];
  }
  return true;
}

}  // namespace

void SeparateFewRows(const Dataset& data, RowList rows, CardState& state, const Context& context) {
  for (const bool is_tamed : {true, false}) {
    if (Separate(data, rows, PlainFeatures(state, is_tamed), state, context)) return;
  }
}

}  // namespace novikoff
