// The dual form, kernels and voting, against the primal form and a full Gram matrix.
#include <gtest/gtest.h>

#include <numeric>

#include "reference.h"

namespace novikoff::test {
namespace {

struct Traced {
  TrainResult result;
  std::vector<size_t> rows;
};

Traced TrainTraced(const Dataset& data, const TrainOptions& options, int threads = 1) {
  Traced traced;
  traced.result = Train(data, options, {.threads = threads}, [&](const Update& update) {
    traced.rows.push_back(update.row);
    return update.number + 1;
  });
  return traced;
}

// Both the updates and the returned model's scores, on the first rows.
void ExpectFullGram(const Case& data, const Dataset& stored, const DualReference& reference,
                    const TrainOptions& options, int threads) {
  const Traced traced = TrainTraced(stored, options, threads);
  ASSERT_EQ(traced.rows, reference.updated_rows);
  const size_t rows = std::min<size_t>(data.rows(), 40);
  const std::vector<double> scores =
      Predict(traced.result.model, Matrix::Dense(data.values.data(), rows, data.columns)).scores;
  for (size_t row = 0, at = 0; row < rows; ++row) {
    for (const double expected : reference.Scores(data.row(row)))
      ASSERT_NEAR(scores[at++], expected, 1e-8 * (1 + std::abs(expected)));
  }
}

TEST(Dual, MakesThePrimalUpdatesOnIntegers) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data =
        MakeCase(random, {2 + random.Below(seed % 8 == 0 ? 700 : 60), 1 + random.Below(20),
                          Pick(random, {Values::kBinary, Values::kSmallIntegers}),
                          Pick<size_t>(random, {2, 2, 4})});
    TrainOptions options = {
        .algorithm = Algorithm::kPla,
        .order = Pick(random, {Order::kCyclic, Order::kRestart, Order::kShuffle, Order::kRandom}),
        .zero_score = Pick(random, {ZeroScore::kMistake, ZeroScore::kNegative}),
        .eta = 0.5,
        .bias = seed % 5 > 0,
        .max_epochs = 9};
    const Traced primal = TrainTraced(data.view(), options);
    options.algorithm = Algorithm::kDual;
    ForEachTarget([&] {
      ForEachStorage(data, [&](const Dataset& stored) {
        const Traced dual = TrainTraced(stored, options);
        ASSERT_EQ(dual.rows, primal.rows);
        ASSERT_EQ(*dual.result.model.linear(), *primal.result.model.linear());
      });
    });
  }
}

TEST(Kernels, EqualAFullGramMatrix) {
  for (uint64_t seed = 0; seed < 36; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data =
        MakeCase(random, {20 + random.Below(seed % 9 == 0 ? 500 : 80), 2 + random.Below(12),
                          Values::kBell, Pick<size_t>(random, {2, 3})});
    TrainOptions options = {
        .algorithm = Pick(random, {Algorithm::kDual, Algorithm::kAveraged, Algorithm::kVoted}),
        .order = Pick(random, {Order::kCyclic, Order::kShuffle, Order::kRandom}),
        .margin = Pick(random, {0.0, 0.7}),
        .scale = Pick(random, {Scale::kNone, Scale::kStandard}),
        .kernel = Pick(random, {KernelType::kLinear, KernelType::kPoly, KernelType::kRbf}),
        .degree = 2,
        .max_epochs = 5};
    if (options.kernel != KernelType::kLinear)
      options.gamma = 0.3 / static_cast<double>(data.columns);
    const Scaling scaling = Train(data.view(), options).scaling;
    const DualReference reference(data, options, scaling);
    ForEachTarget([&] {
      ForEachStorage(data, [&](const Dataset& stored) {
        ExpectFullGram(data, stored, reference, options, 3);
      });
    });
  }
}

TEST(Kernels, RbfDoesNotCancelFarFromTheOrigin) {
  Random random(1);
  Case data = MakeCase(random, {120, 4});
  // Two clusters, so that no shift of the origin would help.
  for (size_t k = 0; k < data.values.size(); ++k) data.values[k] += k / 4 % 2 == 0 ? 1e9 : -1e9;
  const TrainOptions options = {.order = Order::kCyclic,
                                .margin = 0.9,
                                .scale = Scale::kNone,
                                .kernel = KernelType::kRbf,
                                .gamma = 0.5,
                                .max_epochs = 4};
  const Scaling none;
  const DualReference reference(data, options, none);
  ExpectFullGram(data, data.view(), reference, options, 1);

  std::vector<int32_t> indices(data.values.size());
  std::vector<int32_t> offsets(data.rows() + 1);
  for (size_t k = 0; k < indices.size(); ++k) indices[k] = static_cast<int32_t>(k % 4);
  for (size_t row = 0; row < offsets.size(); ++row) offsets[row] = static_cast<int32_t>(4 * row);
  ExpectFullGram(data,
                 {Matrix::Csr(data.values.data(), indices.data(), offsets.data(), data.rows(), 4),
                  data.labels},
                 reference, options, 1);
}

// With this many rows RBF runs in float. A huge gamma leaves so many close calls that it gives up.
TEST(Kernels, FloatFilterMakesTheUpdatesOfDoubles) {
  for (const auto& [classes, gamma] : {std::pair<size_t, double>(2, 0.4), {3, 0.4}, {2, 1e-6}}) {
    Random random(classes);
    const Case data = MakeCase(random, {4200, 4, Values::kBell, classes, 0.02});
    const TrainOptions options = {.order = Order::kShuffle,
                                  .margin = 0.9,
                                  .scale = Scale::kNone,
                                  .kernel = KernelType::kRbf,
                                  .gamma = gamma,
                                  .max_updates = 450};
    const Scaling none;
    const DualReference reference(data, options, none);
    EXPECT_EQ(classes == 2, WithAndWithout(FastPath::kFloatRbf, [&] {
                ExpectFullGram(data, data.view(), reference, options, 1);
              }));
    int runs = 0;
    ForEachTarget([&] { ExpectFullGram(data, data.view(), reference, options, 1 + ++runs % 3); });
  }
}

// With this many values in the support rows, threads share the redoing of a close call.
TEST(Kernels, CloseCallsOnManySupportRows) {
  Random random(1);
  const Case data = MakeCase(random, {2050, 4000, Values::kBell, 2, 1});
  const TrainOptions options = {.order = Order::kCyclic,
                                .scale = Scale::kNone,
                                .kernel = KernelType::kRbf,
                                .max_epochs = 1,
                                .max_updates = 760};
  HasRun(FastPath::kFloatRbf);
  EXPECT_EQ(TrainTraced(data.view(), options, 3).rows, TrainTraced(data.view(), options).rows);
  EXPECT_TRUE(HasRun(FastPath::kFloatRbf));
}

TEST(Kernels, AStoredGramMatrixMakesTheSameUpdates) {
  Random random(3);
  const Case data = MakeCase(random, {60, 3, Values::kBell, 2, 0.6});
  const TrainOptions options = {.algorithm = Algorithm::kDual,
                                .order = Order::kCyclic,
                                .margin = 0,
                                .kernel = KernelType::kRbf,
                                .gamma = 0.05,
                                .max_epochs = 30};
  const Scaling none;
  const DualReference reference(data, options, none);
  EXPECT_TRUE(WithAndWithout(FastPath::kStoredGram,
                             [&] { ExpectFullGram(data, data.view(), reference, options, 1); }));
}

TEST(Kernels, DoNotDependOnTheThreads) {
  Random random(2);
  const Case data = MakeCase(random, {1500, 24, Values::kBell, 3});
  const TrainOptions options = {.kernel = KernelType::kRbf, .max_epochs = 2};
  const Model one = Train(data.view(), options, {.threads = 1}).model;
  const Model many = Train(data.view(), options, {.threads = 4}).model;
  EXPECT_EQ(ModelToJson(one), ModelToJson(many));
  EXPECT_EQ(Predict(one, data.view().features, {.threads = 1}).scores,
            Predict(many, data.view().features, {.threads = 4}).scores);
}

// A panel of a few rows takes a narrower way through the kernels.
TEST(Kernels, AFewRowsScoreAsTheyDoAmongMany) {
  Random random(3);
  const Case data = MakeCase(random, {70, 11, Values::kBell, 3});
  for (const KernelType kernel : {KernelType::kRbf, KernelType::kPoly}) {
    const Model model = Train(data.view(), {.kernel = kernel}).model;
    ForEachTarget([&] {
      const std::vector<double> all = Predict(model, data.view().features).scores;
      for (size_t rows = 1; rows <= 9; ++rows) {
        const auto few = Predict(model, Matrix::Dense(data.row(0), rows, data.columns)).scores;
        EXPECT_EQ(few, std::vector(all.data(), all.data() + 3 * rows));
      }
    });
  }
}

// With this many values in the support rows, threads share a lone panel.
TEST(Kernels, OneRowScoresTheSameOnManyThreads) {
  Random random(5);
  const Case data = MakeCase(random, {500, 2000, Values::kBell, 3, 1});
  for (const Algorithm algorithm : {Algorithm::kAveraged, Algorithm::kVoted}) {
    const Model model =
        Train(data.view(), {.algorithm = algorithm, .kernel = KernelType::kRbf, .max_epochs = 1})
            .model;
    ASSERT_GT(std::get<KernelModel>(model.predictor).support_rows.size(), 200U);
    const Matrix row = Matrix::Dense(data.row(0), 1, data.columns);
    EXPECT_EQ(Predict(model, row, {.threads = 3}).scores,
              Predict(model, row, {.threads = 1}).scores);
  }
}

TEST(Kernels, PrecomputedEqualsTheKernelItself) {
  Random random(4);
  const Case data = MakeCase(random, {90, 5, Values::kSmallIntegers});
  Case gram = {data.rows(), 2, {}, data.labels};
  for (size_t k = 0; k < data.rows() * data.rows(); ++k) {
    const double dot =
        std::inner_product(data.row(k / 90), data.row(k / 90) + 5, data.row(k % 90), 1.0);
    gram.values.push_back(dot * dot);
  }
  const TrainResult direct = Train(
      data.view(),
      {.algorithm = Algorithm::kDual, .kernel = KernelType::kPoly, .degree = 2, .max_epochs = 20});
  const TrainOptions options = {
      .algorithm = Algorithm::kDual, .kernel = KernelType::kPrecomputed, .max_epochs = 20};
  const TrainResult looked_up = Train(gram.view(), options);
  EXPECT_EQ(looked_up.alpha, direct.alpha);
  EXPECT_EQ(Predict(looked_up.model, gram.view().features).scores,
            Predict(direct.model, data.view().features).scores);
  EXPECT_THROW(Train(data.view(), options), DataError);
  EXPECT_THROW(Predict(looked_up.model, data.view().features), DataError);
}

}  // namespace
}  // namespace novikoff::test
