// Adaline, the support vector machine and the network.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "cases.h"

namespace novikoff::test {
namespace {

Case WithWeights(Case data, Random& random) {
  while (data.weights.size() < data.rows()) data.weights.push_back(Pick(random, {0.5, 1.0, 3.0}));
  return data;
}

TEST(Adaline, EqualsThePlainLoop) {
  constexpr double kRate = 0.01;
  Random random(1);
  const Case data = WithWeights(MakeCase(random, {300, 11}), random);
  LinearModel plain = {std::vector<double>(data.columns), {0}};
  for (size_t visit = 0; visit < 4 * data.rows(); ++visit) {
    const size_t row = visit % data.rows();
    const double* x = data.row(row);
    const double score =
        std::inner_product(x, x + data.columns, plain.weights.begin(), plain.biases[0]);
    const double step = kRate * data.weights[row] * (2 * data.labels[row] - 1 - score);
    for (size_t j = 0; j < data.columns; ++j) plain.weights[j] += step * x[j];
    plain.biases[0] += step;
  }
  const Model model = Train(data.view(), {.algorithm = Algorithm::kAdaline,
                                          .order = Order::kCyclic,
                                          .eta = kRate,
                                          .scale = Scale::kNone,
                                          .max_epochs = 4})
                          .model;
  for (size_t j = 0; j < data.columns; ++j)
    EXPECT_NEAR(model.linear()->weights[j], plain.weights[j], 1e-12);
  EXPECT_NEAR(model.linear()->biases[0], plain.biases[0], 1e-12);
}

// The primal objective is worked out from the model's scores, and the dual from the alphas.
TEST(Svm, ReportsItsTrueObjectiveAndGap) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data = WithWeights(
        MakeCase(random, {seed % 4 == 0 ? 1100 : 5 + random.Below(200), 1 + random.Below(9),
                          Pick(random, {Values::kBell, Values::kBinary})}),
        random);
    const TrainOptions options = {.algorithm = Algorithm::kSvm,
                                  .scale = Scale::kNone,
                                  .bias = seed % 3 > 0,
                                  .c = Pick(random, {0.05, 1.0, 5.0})};
    const TrainResult result = Train(data.view(), options);
    const LinearModel& plane = *result.model.linear();
    const std::vector<double> scores = Predict(result.model, data.view().features).scores;
    double primal = std::inner_product(plane.weights.begin(), plane.weights.end(),
                                       plane.weights.begin(), plane.biases[0] * plane.biases[0]) /
                    2;
    double dual = 0;
    std::vector<double> sum(data.columns + 1);
    for (size_t row = 0; row < data.rows(); ++row) {
      const double sign = 2 * data.labels[row] - 1;
      const double cap = *options.c * data.weights[row];
      ASSERT_TRUE(result.alpha[row] >= 0 && result.alpha[row] <= cap);
      primal += cap * std::max(0.0, 1 - sign * scores[row]);
      dual += result.alpha[row];
      for (size_t j = 0; j < data.columns; ++j)
        sum[j] += result.alpha[row] * sign * data.row(row)[j];
      if (options.bias) sum.back() += result.alpha[row] * sign;
    }
    dual -= std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0) / 2;
    EXPECT_EQ(result.stop_reason, StopReason::kConverged);
    EXPECT_NEAR(result.svm->objective, primal, 1e-8 * primal);
    EXPECT_NEAR(result.svm->duality_gap, primal - dual, 1e-8 * primal);
    EXPECT_LE(primal, 1.001 * dual);
  }
}

// The mean loss and the penalty, in doubles.
double PlainLoss(const NetworkModel& network, const Case& data, double l2) {
  double total = 0;
  for (size_t row = 0; row < data.rows(); ++row) {
    std::vector<double> values(data.row(row), data.row(row) + data.columns);
    for (const Layer& layer : network.layers) {
      std::vector<double> sums(layer.biases.begin(), layer.biases.end());
      for (size_t at = 0; at < layer.weights.size(); ++at)
        sums[at % sums.size()] += values[at / sums.size()] * layer.weights[at];
      values = sums;
      if (&layer == &network.layers.back()) break;
      for (double& value : values) {
        const double all[] = {std::max(value, 0.0), std::tanh(value), 1 / (1 + std::exp(-value))};
        value = all[static_cast<size_t>(network.activation)];
      }
    }
    if (values.size() == 1) values.insert(values.begin(), 0);
    double sum = 0;
    for (const double value : values) sum += std::exp(value);
    total += data.weights[row] * (std::log(sum) - values[static_cast<size_t>(data.labels[row])]);
  }
  total /= std::accumulate(data.weights.begin(), data.weights.end(), 0.0);
  for (const Layer& layer : network.layers) {
    for (const double weight : layer.weights)
      total += l2 * weight * weight / 2 / static_cast<double>(data.rows());
  }
  return total;
}

// One step of plain gradient descent, with a rate of 1, takes the gradient off the weights.
TEST(Network, GradientsMatchFiniteDifferences) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data = WithWeights(MakeCase(random, {23, 4, Values::kBell, 2 + seed % 2}), random);
    TrainOptions options = {.algorithm = Algorithm::kNetwork,
                            .learning_rate = 1,
                            .scale = Scale::kNone,
                            .seed = seed,
                            .max_updates = 0,
                            .network = {.hidden = {17, 5},
                                        .activation = static_cast<Activation>(seed / 2),
                                        .solver = Solver::kSgd,
                                        .l2 = 0.3,
                                        .momentum = 0}};
    NetworkModel start = *Train(data.view(), options).model.network();
    options.max_updates = 1;
    const NetworkModel stepped = *Train(data.view(), options).model.network();
    for (size_t index = 0; index < start.layers.size(); ++index) {
      for (const auto part : {&Layer::weights, &Layer::biases}) {
        std::vector<float>& values = start.layers[index].*part;
        for (size_t at = 0; at < values.size(); ++at) {
          const float value = values[at];
          const double above = values[at] = value + 1e-6F;
          const double loss_above = PlainLoss(start, data, 0.3);
          const double below = values[at] = value - 1e-6F;
          const double slope = (loss_above - PlainLoss(start, data, 0.3)) / (above - below);
          values[at] = value;
          ASSERT_NEAR(value - (stepped.layers[index].*part)[at], slope, 1e-6);
        }
      }
    }
  }
}

TEST(Network, TheDefaultSolvesXor) {
  const Case data = {2, 2, {0, 0, 0, 1, 1, 0, 1, 1}, {0, 1, 1, 0}};
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Model model = Train(data.view(), {.algorithm = Algorithm::kNetwork, .seed = seed}).model;
    EXPECT_EQ(Predict(model, data.view().features).classes, data.labels) << seed;
  }
}

std::pair<std::string, std::vector<double>> Outcome(const Dataset& data,
                                                    const TrainOptions& options, int threads) {
  const Context context = {.threads = threads};
  const Model model = Train(data, options, context).model;
  return {ModelToJson(model), Predict(model, data.features, context).scores};
}

TEST(Descendants, HaveTheSameBitsOnEveryTargetAndStorage) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data =
        MakeCase(random, {20 + random.Below(60), 4 + random.Below(30),
                          Pick(random, {Values::kBell, Values::kBinary}), 2 + seed % 2});
    TrainOptions options = {
        .algorithm = std::array{Algorithm::kAdaline, Algorithm::kSvm, Algorithm::kNetwork,
                                Algorithm::kNetwork}[seed / 3],
        .max_epochs = 6};
    if (options.algorithm == Algorithm::kNetwork) {
      options.network = {.hidden = {70, 3},
                         .activation = static_cast<Activation>(seed % 3),
                         .solver = static_cast<Solver>(seed / 3 % 2),
                         .batch_size = 27,
                         .early_stopping = seed % 4 == 0,
                         .validation_share = 0.3};
    }
    const auto expected = Outcome(data.view(), options, 1);
    ForEachTarget([&] {
      ForEachStorage(data, [&](const Dataset& stored) {
        EXPECT_TRUE(Outcome(stored, options, 1) == expected);
      });
    });
  }
}

TEST(Descendants, HaveTheSameBitsOnAnyThreads) {
  Random random(1);
  const Case data = MakeCase(random, {1500, 300, Values::kBell, 3});
  for (const Algorithm algorithm : {Algorithm::kAdaline, Algorithm::kSvm, Algorithm::kNetwork}) {
    const TrainOptions options = {.algorithm = algorithm, .max_epochs = 2};
    EXPECT_TRUE(Outcome(data.view(), options, 1) == Outcome(data.view(), options, 4));
  }
}

}  // namespace
}  // namespace novikoff::test
