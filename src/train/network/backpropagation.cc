#include "train/network/backpropagation.h"

#include <atomic>
#include <cmath>
#include <numeric>

namespace novikoff {
namespace {

// Kingma and Ba's.
constexpr float kFirstDecay = 0.9F;
constexpr float kSecondDecay = 0.999F;

}  // namespace

Backpropagation::Backpropagation(const Problem& problem, const NetworkOptions& options,
                                 const NetworkModel& start)
    : problem_(problem),
      options_(options),
      scaler_(problem.features, problem.scaling),
      network_(start),
      batch_size_(std::min<size_t>(options.batch_size, problem.rows.size())),
      values_(network_.Room(batch_size_, problem.features.is_sparse())) {
  for (const uint32_t row : problem.rows) mean_weight_ += problem.targets.Weight(row);
  mean_weight_ /= static_cast<double>(problem.rows.size());
  while (scaled_blocks_.size() * kBlockRows < batch_size_)
    scaled_blocks_.emplace_back(problem.features.columns, problem.features.is_sparse());
  for (size_t index = 0; index < network_.layers.size(); ++index) {
    const PaddedLayer& layer = network_.layers[index];
    const size_t size = layer.lines.size();
    states_.push_back({Buffer<float>(batch_size_ * layer.width, 0),
                       Buffer<float>(index == 0 ? 0 : layer.units * network_.stride(index), 0),
                       Buffer<float>(size, 0), Buffer<float>(size, 0)});
    // Each block goes over all of a sparse batch, so a wide layer's blocks are long.
    const size_t length = RoundUp(std::max<size_t>(48, layer.inputs / 32), kLayerBlock);
    for (size_t begin = 0; begin < layer.inputs; begin += length)
      Transpose(line_blocks_.emplace_back(
          LineBlock{index, begin, std::min(layer.inputs, begin + length)}));
    line_blocks_.push_back({index, layer.inputs, layer.inputs + 1});
  }
  const double work = 3 * static_cast<double>(batch_size_) * network_.RowWork(problem.features) +
                      static_cast<double>(states_[0].first_moments.size());
  // Threads start once an epoch, and waiting for a phase costs less than starting does.
  const size_t batches = std::min<size_t>(DivideUp(problem.rows.size(), batch_size_), 3);
  gradients_.resize(problem.job.ThreadsFor(static_cast<double>(batches) * work));
}

double Backpropagation::Forward(RowList batch, size_t block) {
  const size_t at = block * kBlockRows;
  MatrixBuffer& scaled = scaled_blocks_[block];
  scaled.Clear();
  if (at >= batch.size()) return 0;
  scaler_.Append(batch.subspan(at), std::min(kBlockRows, batch.size() - at), scaled);
  network_.Forward(scaled, at, values_);

  const PaddedLayer& last = network_.layers.back();
  std::vector<double> probabilities(last.units);
  double loss = 0;
  for (size_t i = at; i < at + scaled.rows; ++i) {
    std::copy_n(&values_.back()[i * last.width], last.units, probabilities.begin());
    ToProbabilities(table_kernels_, probabilities.data(), last.units);
    // The derivative by a score is its probability, less 1 for the true class.
    const auto label = static_cast<size_t>(problem_.targets.labels[batch[i]]);
    double& error = probabilities[last.units == 1 ? 0 : label];
    const double right = last.units == 1 && label == 0 ? 1 - error : error;
    error -= last.units == 1 && label == 0 ? 0 : 1;
    const double weight = problem_.targets.Weight(batch[i]);
    loss -= weight * Log(std::max(right, 0x1p-52));
    const double share = weight / mean_weight_ / static_cast<double>(batch.size());
    // A tiny delta changes nothing, and its products would be subnormal, which is slow.
    for (double& value : probabilities) value = std::abs(value) < 1e-12 ? 0 : share * value;
    kernels_.narrow(probabilities.data(), last.units, &states_.back().deltas[i * last.width]);
  }
  return loss;
}

void Backpropagation::Backward(size_t block) {
  const size_t at = block * kBlockRows;
  const size_t rows = scaled_blocks_[block].rows;
  for (size_t index = states_.size() - 1; index > 0 && rows > 0; --index) {
    const PaddedLayer& layer = network_.layers[index];
    const size_t width = network_.stride(index);
    float* deltas = &states_[index - 1].deltas[at * width];
    kernels_.multiply({&states_[index].deltas[at * layer.width], layer.width, 1, rows, layer.units,
                       states_[index].transposed.data(), width, nullptr, deltas});
    kernels_.times_slope(network_.activation, &values_[index][at * width], rows * width, deltas);
  }
}

void Backpropagation::SumGradient(const LineBlock& lines, size_t rows, float* gradient) const {
  const PaddedLayer& layer = network_.layers[lines.layer];
  const float* deltas = states_[lines.layer].deltas.data();
  const size_t count = lines.end - lines.begin;
  if (lines.begin == layer.inputs) {
    // A bias is the weight of an input that is always 1.
    constexpr float kOne = 1;
    return kernels_.multiply({&kOne, 0, 0, 1, rows, deltas, layer.width, nullptr, gradient});
  }
  if (lines.layer > 0 || !problem_.features.is_sparse()) {
    return kernels_.multiply({&values_[lines.layer][lines.begin], 1, network_.stride(lines.layer),
                              count, rows, deltas, layer.width, nullptr, gradient});
  }
  std::fill_n(gradient, count * layer.width, 0.0F);
  for (size_t i = 0; i < rows; ++i) {
    ForEachValue(scaled_blocks_[i / kBlockRows].view(), i % kBlockRows,
                 [&](size_t j, double value) {
                   if (j < lines.begin || j >= lines.end) return;
                   kernels_.add_line(static_cast<float>(value), deltas + i * layer.width,
                                     layer.width, gradient + (j - lines.begin) * layer.width);
                 });
  }
}

void Backpropagation::Descend(const LineBlock& lines, size_t rows, float rate,
                              Buffer<float>& gradient) {
  PaddedLayer& layer = network_.layers[lines.layer];
  LayerState& state = states_[lines.layer];
  gradient.resize((lines.end - lines.begin) * layer.width);
  SumGradient(lines, rows, gradient.data());
  const bool is_adam = options_.solver == Solver::kAdam;
  const double l2 = lines.begin == layer.inputs ? 0 : options_.l2 / static_cast<double>(rows);
  const size_t at = lines.begin * layer.width;
  (is_adam ? kernels_.adam : kernels_.nesterov)(
      {rate, static_cast<float>(l2), is_adam ? kFirstDecay : static_cast<float>(options_.momentum),
       kSecondDecay, gradient.data(), &layer.lines[at], &state.first_moments[at],
       &state.second_moments[at]},
      gradient.size());
  Transpose(lines);
}

void Backpropagation::Transpose(const LineBlock& lines) {
  const PaddedLayer& layer = network_.layers[lines.layer];
  if (lines.layer == 0 || lines.begin == layer.inputs) return;
  for (size_t unit = 0; unit < layer.units; ++unit) {
    float* line = &states_[lines.layer].transposed[unit * network_.stride(lines.layer)];
    for (size_t k = lines.begin; k < lines.end; ++k) line[k] = layer.lines[k * layer.width + unit];
  }
}

float Backpropagation::NextRate() {
  ++updates_;
  const std::optional<double> given = problem_.plan.learning_rate;
  if (options_.solver == Solver::kSgd) return static_cast<float>(given.value_or(0.01));
  // The moments start at zero, so at first they are too small by these shares.
  first_power_ = first_power_ < 1e-30 ? 0 : first_power_ * kFirstDecay;
  second_power_ = second_power_ < 1e-30 ? 0 : second_power_ * kSecondDecay;
  return static_cast<float>(given.value_or(0.001) * std::sqrt(1 - second_power_) /
                            (1 - first_power_));
}

double Backpropagation::MeanLoss(const std::vector<double>& totals, RowList rows) const {
  double weight = 0;
  for (const uint32_t row : rows) weight += problem_.targets.Weight(row);
  return std::accumulate(totals.begin(), totals.end(), 0.0) / weight;
}

double Backpropagation::Learn(RowList rows) {
  std::vector<float> rates(std::min<uint64_t>(DivideUp(rows.size(), batch_size_),
                                              problem_.plan.budget.updates - updates_));
  for (float& rate : rates) rate = NextRate();
  rows = rows.first(std::min(rows.size(), rates.size() * batch_size_));
  const size_t blocks = scaled_blocks_.size();
  const size_t tasks = blocks + line_blocks_.size();
  std::vector<double> losses(rates.size() * blocks);
  // A batch is too short to start threads for. Tasks start in order, so one that waits for the
  // phase before it waits only for tasks that are under way.
  std::atomic<size_t> finished = 0;
  problem_.job.ForEach(rates.size() * tasks, gradients_.size(), [&](size_t index, size_t worker) {
    const size_t update = index / tasks;
    const size_t task = index % tasks;
    problem_.job.WaitUntil(finished, update * tasks + (task < blocks ? 0 : blocks));
    RowList batch = rows.subspan(update * batch_size_);
    batch = batch.first(std::min(batch.size(), batch_size_));
    if (task < blocks) {
      losses[update * blocks + task] = Forward(batch, task);
      Backward(task);
    } else {
      Descend(line_blocks_[task - blocks], batch.size(), rates[update], gradients_[worker]);
    }
    ++finished;
  });
  return MeanLoss(losses, rows);
}

double Backpropagation::Loss(RowList rows) {
  std::vector<double> losses;
  for (size_t first = 0; first < rows.size(); first += batch_size_) {
    problem_.job.Poll();
    const RowList batch = rows.subspan(first, std::min(batch_size_, rows.size() - first));
    for (size_t block = 0; block < scaled_blocks_.size(); ++block)
      losses.push_back(Forward(batch, block));
  }
  return MeanLoss(losses, rows);
}

}  // namespace novikoff
