#include "train/scorecard/prior/prior_pull.h"

#include "train/scorecard/prior/variances.h"

namespace novikoff {
namespace {

// A sparse column of two knots has one weight per plane, which needs no smoother.
bool IsSingleWeight(const CardState& state, size_t column) {
  const ColumnLines lines(state.layout, column);
  return state.anchors[column] != kNoLine && lines.knots_end() - lines.first() == 2;
}

// The nearest values that never fall, by pooling neighbours that do. A value counts by its weight.
void MakeRising(std::span<double> values, std::span<const double> weights) {
  struct Pool {
    double value;
    double weight;
    size_t end;
  };
  std::vector<Pool> pools;
  for (size_t k = 0; k < values.size(); ++k) {
    Pool pool = {values[k], weights[k], k + 1};
    for (; !pools.empty() && pools.back().value > pool.value; pools.pop_back()) {
      pool.weight += pools.back().weight;
      pool.value += (pools.back().value - pool.value) * (pools.back().weight / pool.weight);
    }
    pools.push_back(pool);
  }
  size_t k = 0;
  for (const Pool& pool : pools) {
    for (; k < pool.end; ++k) values[k] = pool.value;
  }
}

void Constrain(CardState& state, size_t column) {
  const ColumnLines lines(state.layout, column);
  const std::span values(&state.weights[lines.first()], lines.knots_end() - lines.first());
  std::vector<double> weights;
  for (size_t line = lines.first(); line < lines.knots_end(); ++line)
    weights.push_back(1 / (state.rates[line] + 1e-100));
  const double sign = state.directions[column];
  for (double& value : values) value *= sign;
  MakeRising(values, weights);
  const double level = state.anchors[column] == kNoLine ? 0 : state.weights[state.anchors[column]];
  for (double& value : values) value = (value - level) * sign;
}

}  // namespace

PriorPull::PriorPull(const CardState& state, double share)
    : factors_(state.lines(), 1), shares_(state.lines(), 0) {
  for (uint32_t j = 0; j < state.columns(); ++j) {
    const ColumnLines lines(state.layout, j);
    const auto shrink = [&](size_t line, double variance) {
      factors_[line] = variance / (variance + share * state.rates[line] + 1e-300);
    };
    for (size_t line = lines.knots_end(); line < lines.end(); ++line)
      shrink(line, state.variances[line]);
    if (IsSingleWeight(state, j)) {
      const size_t line = lines.first() + (state.anchors[j] == lines.first() ? 1 : 0);
      shrink(line, state.slope_variances[j] * state.lengths[lines.first() + 1] *
                       state.lengths[lines.first() + 1]);
    } else if (lines.knots_end() - lines.first() > 1) {
      std::vector<double> noises(&state.rates[lines.first()], &state.rates[lines.knots_end()]);
      for (double& noise : noises) noise *= share;
      curves_.push_back({j, Smoother(noises, PriorOf(state, j))});
    }
    if (state.directions[j] != 0) constrained_.push_back(j);
    if (state.anchors[j] != kNoLine) continue;
    centred_.push_back(j);
    double total = 0;
    for (size_t line = lines.first(); line < lines.end(); ++line) total += 1 / state.rates[line];
    for (size_t line = lines.first(); line < lines.end(); ++line)
      shares_[line] = 1 / state.rates[line] / total;
  }
}

void PriorPull::Centre(CardState& state, uint32_t column, bool into_bias) {
  const ColumnLines lines(state.layout, column);
  const size_t planes = state.planes();
  for (size_t p = 0; p < planes; ++p) {
    double* weights = &state.weights[p];
    double mean = 0;
    for (size_t line = lines.first(); line < lines.end(); ++line)
      mean += shares_[line] * weights[line * planes];
    for (size_t line = lines.first(); line < lines.end(); ++line) weights[line * planes] -= mean;
    if (into_bias) weights[state.bias_line() * planes] += mean;
  }
}

void PriorPull::Apply(CardState& state) {
  const size_t planes = state.planes();
  // A column's mean goes into the bias, where no penalty reaches it.
  for (const uint32_t column : centred_) Centre(state, column, true);
  for (size_t line = 0; line < factors_.size(); ++line) {
    for (size_t p = 0; p < planes && factors_[line] != 1; ++p)
      state.weights[line * planes + p] *= factors_[line];
  }
  for (auto& [column, smoother] : curves_) {
    for (size_t p = 0; p < planes; ++p) {
      smoother.Smooth(&state.weights[state.layout.starts[column] * planes + p], planes);
      if (state.anchors[column] != kNoLine) state.weights[state.anchors[column] * planes + p] = 0;
    }
  }
  for (const uint32_t column : constrained_) Constrain(state, column);
  for (const uint32_t column : centred_) Centre(state, column, false);
}

}  // namespace novikoff
