// Training, scoring, proofs and tagging through the C++ API, on small and large data. These have no
// peer.
#include <benchmark/benchmark.h>

#include <cmath>
#include <string>
#include <vector>

#include "base/random.h"
#include "base/rows.h"
#include "novikoff/names.h"
#include "novikoff/novikoff.h"

namespace novikoff {
namespace {

constexpr size_t kColumns = 32;

struct Rows {
  std::vector<double> values;
  std::vector<int32_t> labels;

  // The first feature decides, with one label in twenty flipped.
  explicit Rows(size_t count) : values(count * kColumns) {
    Random random(1);
    for (double& value : values) value = random.Bell();
    for (size_t row = 0; row < count; ++row)
      labels.push_back(
          static_cast<int32_t>((values[row * kColumns] > 0) != (random.Below(20) == 0)));
  }
  Dataset view() const { return {Matrix::Dense(values.data(), labels.size(), kColumns), labels}; }
};

template <class Work>
void Register(const std::string& name, int64_t most_rows, const Work& work) {
  const auto run = [work](benchmark::State& state) {
    const Rows rows(static_cast<size_t>(state.range(0)));
    for ([[maybe_unused]] const auto turn : state) benchmark::DoNotOptimize(work(rows.view()));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Arg(100)
      ->Arg(most_rows)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void RegisterTraining(Algorithm algorithm, Order order, KernelType kernel, int64_t most_rows) {
  const std::string name = std::string(NameOf(algorithm))
                               .append("/")
                               .append(NameOf(kernel))
                               .append("/")
                               .append(NameOf(order));
  Register(name, most_rows, [=](const Dataset& data) {
    return Train(data, {.algorithm = algorithm, .order = order, .kernel = kernel, .max_epochs = 3})
        .updates;
  });
}

void RegisterScorecards() {
  const TrainOptions options = {.algorithm = Algorithm::kScorecard};
  Register("scorecard", 1'000'000,
           [=](const Dataset& data) { return Train(data, options).updates; });
  const Model card = Train(Rows(5000).view(), options).model;
  Register("scorecard/predict", 1'000'000,
           [card](const Dataset& data) { return Predict(card, data.features).classes[0]; });
  Register("scorecard/reasons", 1'000'000,
           [card](const Dataset& data) { return FindReasons(card, data.features, 3).count; });
}

// A token is a row's first feature to two decimals, and its tag is the row's label.
Sequences SequencesOf(const Dataset& data) {
  Sequences sequences;
  for (size_t row = 0; row < data.labels.size(); ++row) {
    sequences.AddCell(std::to_string(std::lround(100 * DenseValue(data.features, row, 0))));
    sequences.EndToken(data.labels[row] == 1 ? "up" : "down");
    if (row % 20 == 19) sequences.EndSequence();
  }
  return sequences;
}

void RegisterTaggers() {
  Register("tagger", 200'000,
           [](const Dataset& data) { return TrainTagger(SequencesOf(data)).feature_count(); });
  const Tagger tagger = TrainTagger(SequencesOf(Rows(5000).view()));
  Register("tagger/tag", 200'000,
           [tagger](const Dataset& data) { return Tag(tagger, SequencesOf(data))[0]; });
}

void RegisterAll() {
  RegisterScorecards();
  RegisterTaggers();
  Register("fewest-errors", 3000, [](const Dataset& data) {
    return Train(data, {.algorithm = Algorithm::kFewestErrors}).updates;
  });
  for (const Order order :
       {Order::kCyclic, Order::kRestart, Order::kRandomCycle, Order::kShuffle, Order::kRandom}) {
    for (const Algorithm algorithm : {Algorithm::kPla, Algorithm::kAveraged, Algorithm::kVoted}) {
      RegisterTraining(algorithm, order, KernelType::kLinear, 1'000'000);
    }
    RegisterTraining(Algorithm::kPocket, order, KernelType::kLinear, 30'000);
    RegisterTraining(Algorithm::kDual, order, KernelType::kLinear, 30'000);
    RegisterTraining(Algorithm::kAveraged, order, KernelType::kRbf, 30'000);
  }
  Register("separability", 1'000'000,
           [](const Dataset& data) { return CheckSeparability(data).exact; });
  const Model model = Train(Rows(100).view()).model;
  Register("evaluate", 1'000'000,
           [model](const Dataset& data) { return Evaluate(model, data).errors; });
}

}  // namespace
}  // namespace novikoff

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  novikoff::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
}
