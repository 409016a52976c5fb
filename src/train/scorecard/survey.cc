#include "train/scorecard/survey.h"

#include "simd/table_kernels.h"

namespace novikoff {
namespace {

void SumRows(const CardState& state, const PlacedRows& placed, size_t begin, size_t end,
             double* sums, Job& job) {
  const size_t planes = state.planes();
  const size_t width = 3 + planes;
  const size_t stride = RoundUp(2 * width, kPlaneBlock);
  // The rows of a block are scored first, so that their sums and exponentials overlap.
  constexpr size_t kBlock = 32;
  Buffer<double> scores(kBlock * planes + kPlaneBlock, 0);
  Buffer<double> block(kBlock * stride, -0.0);
  const TableKernels& table_kernels = GetTableKernels();
  const CardKernels& kernels = GetCardKernels();
  const double per_plane = 1 / state.effective_planes;
  double* totals = sums + 2 * state.bias_line() * width;
  for (size_t first = begin; first < end; first += kBlock) {
    if ((first - begin) % 4096 == 0) job.Poll();
    const size_t count = std::min(kBlock, end - first);
    for (size_t i = 0; i < count; ++i) placed.Score(state, planes, first + i, &scores[i * planes]);
    for (size_t i = 0; i < count; ++i) {
      double* terms = &block[i * stride];
      const auto set = [&](size_t k, double term) {
        totals[k] += terms[k] = terms[width + k] = term;
      };
      ToProbabilities(table_kernels, &scores[i * planes], planes);
      const double weight = placed.weights().empty() ? 1 : placed.weights()[first + i];
      const auto label = static_cast<size_t>(placed.labels()[first + i]);
      double curvature = 0;
      for (size_t p = 0; p < planes; ++p) {
        const double probability = scores[i * planes + p];
        curvature += probability * (1 - probability);
        set(3 + p, weight * (static_cast<double>(label == (planes == 1 ? 1 : p)) - probability));
      }
      set(0, 1);
      set(1, weight);
      set(2, weight * curvature * per_plane);
    }
    for (size_t i = 0; i < count; ++i)
      kernels.add_terms(placed[first + i], &block[i * stride], width, sums);
  }
}

// Gives each anchor the rows that no other line of its column has.
void CountZeros(const CardState& state, Buffer<double>& sums) {
  const size_t stride = sums.size() / (state.lines() + 2);
  for (size_t j = 0; j < state.columns(); ++j) {
    for (size_t p = 0; p < stride && state.anchors[j] != kNoLine; ++p) {
      double rest = sums[state.bias_line() * stride + p];
      for (size_t line = state.layout.starts[j]; line < state.layout.starts[j + 1]; ++line)
        rest -= sums[line * stride + p];
      sums[state.anchors[j] * stride + p] += rest;
    }
  }
}

}  // namespace

void SurveySums::Add(const CardState& state, const PlacedRows& placed, Job& job) {
  const size_t planes = state.planes();
  const size_t size = 2 * (state.lines() + 2) * (3 + planes);
  // The parts do not depend on the threads, and so neither does the rounding.
  const size_t parts =
      std::clamp<size_t>(std::min(placed.size() / 2048, (size_t{1} << 21U) / size), 1, 8);
  std::vector<Buffer<double>> others(parts - 1);
  job.ForEach(parts, job.ThreadsFor(200.0 * static_cast<double>(placed.size())),
              [&](size_t part, size_t) {
                Buffer<double>& sums = part == 0 ? values : others[part - 1];
                if (sums.empty()) sums.assign(size, 0);
                SumRows(state, placed, placed.size() * part / parts,
                        placed.size() * (part + 1) / parts, sums.data(), job);
              });
  for (const Buffer<double>& other : others) Merge(other);
}

void SurveySums::Merge(std::span<const double> other) {
  if (values.empty()) values.assign(other.size(), 0);
  for (size_t k = 0; k < other.size(); ++k) values[k] += other[k];
}

Survey SurveySums::Finish(const CardState& state) && {
  const size_t planes = state.planes();
  const size_t lines = state.lines() + 2;
  const size_t width = 3 + planes;
  Survey survey;
  for (auto* field : {&survey.rows, &survey.fractions, &survey.masses, &survey.curvatures})
    field->reserve(lines);
  survey.residuals.reserve(lines * planes);
  for (size_t line = 0; line < lines; ++line) {
    const double* whole = &values[2 * line * width];
    // A line gives its rows' fractions to the next, and gets those of the line before.
    const auto share = [&](size_t k) {
      return whole[k] - whole[width + k] + (line > 0 ? *(whole + k - width) : 0);
    };
    survey.rows.push_back(whole[0]);
    survey.fractions.push_back(whole[width]);
    survey.masses.push_back(share(1));
    survey.curvatures.push_back(share(2));
    for (size_t p = 0; p < planes; ++p) survey.residuals.push_back(share(3 + p));
    if (line % 65'536 == 65'535) values.release(0, 2 * line * width);
  }
  for (auto* field : {&survey.rows, &survey.masses, &survey.curvatures, &survey.residuals})
    CountZeros(state, *field);
  return survey;
}

}  // namespace novikoff
