#include "train/scorecard/survey.h"

#include "base/portable_math.h"

namespace novikoff {
namespace {

constexpr std::array kFields = {&Survey::rows, &Survey::fractions, &Survey::masses,
                                &Survey::curvatures, &Survey::residuals};

// A row adds 1, its weight, its curvature and its residuals to its line, and the same times its
// fraction beside them. That is one stretch of memory, and the shares are sorted out afterwards.
template <size_t kPlanes>
void SumRows(const CardState& state, const PlacedRows& placed, size_t begin, size_t end,
             double* sums, Job& job) {
  const size_t planes = kPlanes > 0 ? kPlanes : state.planes();
  const size_t width = 3 + planes;
  // The rows of a block are scored first, so that their sums and exponentials overlap.
  constexpr size_t kBlock = 32;
  Buffer<double> block(kBlock * width);
  const double per_plane = 1 / state.effective_planes;
  for (size_t first = begin; first < end; first += kBlock) {
    if ((first - begin) % 4096 == 0) job.Poll();
    const size_t count = std::min(kBlock, end - first);
    for (size_t i = 0; i < count; ++i)
      placed.Score(state, planes, first + i, &block[i * width + 3]);
    for (size_t i = 0; i < count; ++i) {
      double* terms = &block[i * width];
      ToProbabilities(terms + 3, planes);
      const double weight = placed.weights().empty() ? 1 : placed.weights()[first + i];
      const auto label = static_cast<size_t>(placed.labels()[first + i]);
      double curvature = 0;
      for (size_t p = 0; p < planes; ++p) {
        const double probability = terms[3 + p];
        curvature += probability * (1 - probability);
        terms[3 + p] = weight * (static_cast<double>(label == (planes == 1 ? 1 : p)) - probability);
      }
      terms[0] = 1;
      terms[1] = weight;
      terms[2] = weight * curvature * per_plane;
    }
    for (size_t i = 0; i < count; ++i) {
      const auto add = [&, terms = &block[i * width]](size_t line, double fraction) {
        double* __restrict whole = sums + 2 * line * width;
        for (size_t k = 0; k < width; ++k) whole[k] += terms[k];
        if (kPlanes == 0 && fraction == 0) return;
        for (size_t k = 0; k < width; ++k) whole[width + k] += fraction * terms[k];
      };
      placed.ForEachPosition(first + i, add);
      add(state.bias_line(), 0);
    }
  }
}

}  // namespace

void Survey::Add(const CardState& state, const PlacedRows& placed, Job& job) {
  const size_t planes = state.planes();
  const size_t lines = state.lines() + 2;
  const size_t width = 3 + planes;
  for (const auto field : kFields)
    (this->*field).resize(field == &Survey::residuals ? lines * planes : lines);
  // The parts do not depend on the threads, and so neither does the rounding.
  const size_t parts = std::clamp<size_t>(
      std::min(placed.size() / 2048, (size_t{1} << 20U) / (lines * width)), 1, 8);
  std::vector<Buffer<double>> sums(parts);
  job.ForEach(parts, job.ThreadsFor(200.0 * static_cast<double>(placed.size())),
              [&](size_t part, size_t) {
                sums[part].assign(2 * lines * width, 0);
                (planes == 1 ? SumRows<1> : SumRows<0>)(state, placed, placed.size() * part / parts,
                                                        placed.size() * (part + 1) / parts,
                                                        sums[part].data(), job);
              });
  for (const Buffer<double>& part : sums) {
    for (size_t line = 0; line < lines; ++line) {
      const double* whole = &part[2 * line * width];
      // A line gives its rows' fractions to the next, and gets those of the line before.
      const auto share = [&](size_t k) {
        return whole[k] - whole[width + k] + (line > 0 ? *(whole + k - width) : 0);
      };
      rows[line] += whole[0];
      fractions[line] += whole[width];
      masses[line] += share(1);
      curvatures[line] += share(2);
      for (size_t p = 0; p < planes; ++p) residuals[line * planes + p] += share(3 + p);
    }
  }
}

void Survey::Merge(const Survey& other) {
  for (const auto field : kFields) {
    (this->*field).resize(std::max((this->*field).size(), (other.*field).size()));
    for (size_t k = 0; k < (other.*field).size(); ++k) (this->*field)[k] += (other.*field)[k];
  }
}

void Survey::CountZeros(const CardState& state) {
  for (size_t j = 0; j < state.columns(); ++j) {
    if (state.anchors[j] == kNoLine) continue;
    const auto count = [&](std::vector<double>& sums, size_t stride, size_t offset) {
      double rest = sums[state.bias_line() * stride + offset];
      for (size_t line = state.layout.starts[j]; line < state.layout.starts[j + 1]; ++line)
        rest -= sums[line * stride + offset];
      sums[state.anchors[j] * stride + offset] += rest;
    };
    for (std::vector<double>* sums : {&rows, &masses, &curvatures}) count(*sums, 1, 0);
    for (size_t p = 0; p < state.planes(); ++p) count(residuals, state.planes(), p);
  }
}

}  // namespace novikoff
