// The primal form, with each of its fast paths, against the reference loop, bit for bit.
#include <gmpxx.h>
#include <gtest/gtest.h>

#include <cmath>

#include "reference.h"
#include "simd/rows/exact_sum.h"

namespace novikoff::test {
namespace {

constexpr std::initializer_list<Values> kAllValues = {
    Values::kBell, Values::kBinary, Values::kSmallIntegers, Values::kTenths, Values::kCancelling};
constexpr std::initializer_list<Order> kAllOrders = {
    Order::kCyclic, Order::kRestart, Order::kRandomCycle, Order::kShuffle, Order::kRandom};

TrainOptions Plain(Algorithm algorithm, Order order) {
  return {.algorithm = algorithm, .order = order, .margin = 0, .scale = Scale::kNone};
}

TrainOptions RandomOptions(Random& random, Case& data) {
  TrainOptions options =
      Plain(Pick(random, {Algorithm::kPla, Algorithm::kAveraged, Algorithm::kPocket}),
            Pick(random, kAllOrders));
  options.zero_score = Pick(random, {ZeroScore::kMistake, ZeroScore::kNegative});
  options.eta = Pick(random, {1.0, 1.0, 0.1, 3.0});
  options.margin = Pick(random, {0.0, 0.0, 1.0, 0.3});
  options.scale = Pick(random, {Scale::kNone, Scale::kNone, Scale::kStandard});
  options.bias = random.Below(4) > 0;
  options.seed = random.Next();
  if (random.Below(3) > 0) options.max_epochs = 1 + random.Below(12);
  if (!options.max_epochs || random.Below(4) == 0) options.max_updates = random.Below(150);
  if (random.Below(4) == 0) {
    for (size_t row = 0; row < data.rows(); ++row)
      data.weights.push_back(row == 0 ? 1 : Pick(random, {0.0, 0.5, 1.0, 3.0}));
  }
  if (random.Below(4) == 0) {
    for (size_t k = 0; k < data.class_count; ++k)
      options.class_weights.push_back(Pick(random, {0.25, 1.0, 5.0}));
  }
  if (random.Below(4) == 0) {
    LinearModel& init = options.init.emplace();
    init.biases.assign(data.class_count == 2 ? 1 : data.class_count, 0.7);
    init.weights.resize(init.biases.size() * data.columns);
    for (double& weight : init.weights) weight = Pick(random, {-1.0, 0.0, 0.1, 2.0});
  }
  return options;
}

class RandomCases : public testing::TestWithParam<uint64_t> {};

TEST_P(RandomCases, EqualTheReference) {
  for (uint64_t seed = 100 * GetParam(); seed < 100 * (GetParam() + 1) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Case data =
        MakeCase(random, {1 + random.Below(70), 1 + random.Below(Pick(random, {4U, 20U, 45U})),
                          Pick(random, kAllValues), Pick<size_t>(random, {2, 2, 2, 3, 8}),
                          Pick(random, {0.0, 0.3})});
    const TrainOptions options = RandomOptions(random, data);
    ExpectReferenceBits(data, options);
  }
}

INSTANTIATE_TEST_SUITE_P(Primal, RandomCases, testing::Range<uint64_t>(0, 4));

// A run of many epochs on few rows brings in the Gram screen.
TEST(FastPaths, LongRunsOnFewRows) {
  int ran = 0;
  for (uint64_t seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Case data = MakeCase(
        random, {20 + random.Below(20), 2 + random.Below(9), kAllValues.begin()[seed % 5], 2, 0.4});
    TrainOptions options = RandomOptions(random, data);
    options.algorithm = Algorithm::kPla;
    options.margin = 0;
    options.max_epochs = 500;
    options.max_updates.reset();
    ran += static_cast<int>(HasReferenceBitsBy(data, options, FastPath::kGramScreen));
  }
  // In the other cases it would not pay.
  EXPECT_GE(ran, 13);
}

// In file order and without weights, that screen makes the updates itself.
TEST(FastPaths, LongRunsOnFewRowsInFileOrder) {
  int ran = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data = MakeCase(
        random, {20 + random.Below(20), 12 + random.Below(9), kAllValues.begin()[seed % 5], 2, 1});
    TrainOptions options = Plain(seed < 5 ? Algorithm::kPla : Algorithm::kAveraged, Order::kCyclic);
    options.bias = seed % 3 > 0;
    options.max_epochs = 600;
    if (seed % 4 == 3) options.max_updates = 2500;
    ran += static_cast<int>(HasReferenceBitsBy(data, options, FastPath::kGramScreenUpdates));
  }
  // In the other cases it would not pay.
  EXPECT_GE(ran, 7);
}

// Fused runs fill up, and end at a limit on the updates. A tracer of every update allows none.
TEST(FastPaths, FusedUpdatesEqualSingleUpdates) {
  Random random(2);
  const Case data = MakeCase(random, {900, 19, Values::kBell, 2, 0.3});
  for (const Order order : kAllOrders) {
    TrainOptions options = Plain(Algorithm::kAveraged, order);
    options.max_updates = 777;
    // An order that starts again after each update has nothing to fuse.
    EXPECT_EQ(HasReferenceBitsBy(data, options, FastPath::kFusedUpdates), order != Order::kRestart);
  }
  TrainOptions options = Plain(Algorithm::kPla, Order::kCyclic);
  options.plateau.emplace();
  options.max_epochs = 200;
  const auto train = [&](uint64_t interval) {
    return Train(data.view(), options, {}, [=](const Update& update) {
      EXPECT_EQ((update.number - 1) % interval, 0);
      return update.number + interval;
    });
  };
  const TrainResult expected = train(1);
  EXPECT_EQ(expected.stop_reason, StopReason::kNoProgress);
  EXPECT_EQ(*train(50).model.linear(), *expected.model.linear());
}

// Many classes on sparse rows are scored from a table, which must follow every update.
TEST(FastPaths, ManyClassesOnSparseRows) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Case data = MakeCase(random, {90, 3 + random.Below(20), kAllValues.begin()[seed],
                                  Pick<size_t>(random, {6, 17, 70})});
    const TrainOptions options = RandomOptions(random, data);
    EXPECT_TRUE(
        WithAndWithout(FastPath::kWeightTable, [&] { ExpectReferenceBits(data, options); }));
  }
}

// Rare updates on many rows bring in the angle screen.
TEST(FastPaths, LongRunsOnManyRows) {
  int ran = 0;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Case data =
        MakeCase(random, {4000, 6, seed % 2 == 0 ? Values::kBell : Values::kSmallIntegers, 2, 0});
    TrainOptions options = Plain(Algorithm::kPla, kAllOrders.begin()[seed]);
    options.zero_score = Pick(random, {ZeroScore::kMistake, ZeroScore::kNegative});
    options.max_epochs = 90;
    ran += static_cast<int>(HasReferenceBitsBy(data, options, FastPath::kAngleScreen));
  }
  EXPECT_GE(ran, 5);
}

// In file order, that screen scores a float copy of the rows near the plane.
// With few features and a few wrong labels, the weights now and then turn beyond those rows.
TEST(FastPaths, NearRows) {
  int ran = 0;
  for (const Shape& shape : std::initializer_list<Shape>{{3000, 5, Values::kTenths, 2, 0},
                                                         {3000, 5, Values::kSmallIntegers, 2, 0},
                                                         {2500, 2, Values::kBell, 2, 0.002},
                                                         {2500, 2, Values::kBell, 2, 0},
                                                         {2500, 1, Values::kBell, 2, 0.001}}) {
    Random random(shape.columns);
    const Case data = MakeCase(random, shape);
    TrainOptions options = Plain(Algorithm::kPla, Order::kCyclic);
    options.max_epochs = 150;
    ran += static_cast<int>(HasReferenceBitsBy(data, options, FastPath::kNearRows));
  }
  // In the other cases it would not pay.
  EXPECT_GE(ran, 2);
}

// Enough candidates and rows for the 16-bit filter, for several blocks, and for threads. On few
// rows, many candidates tie with the favourite.
TEST(FastPaths, PocketInBlocks) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const size_t rows = seed == 0 ? 3000 : (seed < 5 ? 300 : 25);
    Case data = MakeCase(random, {rows, seed < 5 ? 9 + seed : 3, kAllValues.begin()[seed % 5], 2,
                                  seed < 5 ? 0.2 : 0.5});
    TrainOptions options = Plain(Algorithm::kPocket, Order::kRandom);
    options.max_updates = seed % 4 == 1 ? 4200 : 1000;
    if (seed == 2) options.class_weights = {1, 3};
    EXPECT_TRUE(HasReferenceBitsBy(data, options, FastPath::kPocketFilter));
  }
}

// Threads share out the columns of wide sparse data to measure them.
TEST(FastPaths, MomentsOfManyColumns) {
  Random random(1);
  const Case data = MakeCase(random, {120, 4101, Values::kTenths, 2, 0.2});
  const TrainOptions options = {.max_epochs = 1};
  const Scaling expected = Train(data.view(), options, {.threads = 1}).scaling;
  ForEachStorage(data, [&](const Dataset& stored) {
    const Scaling scaling = Train(stored, options, {.threads = 3}).scaling;
    EXPECT_EQ(scaling.centers, expected.centers);
    EXPECT_EQ(scaling.factors, expected.factors);
  });
}

// One epoch scales the rows a chunk at a time, as large data does. More share a scaled copy.
TEST(FastPaths, ScalingByChunks) {
  for (const Values values : {Values::kBell, Values::kBinary}) {
    Random random(7);
    TrainOptions options = {.order = Order::kShuffle, .margin = 5, .max_epochs = 1};
    ExpectReferenceBits(MakeCase(random, {1500, 21, values, 2}), options);
    ExpectReferenceBits(MakeCase(random, {700, 21, values, 4}), options);
    options.max_epochs = 2;
    EXPECT_TRUE(
        HasReferenceBitsBy(MakeCase(random, {700, 21, values, 2}), options, FastPath::kScaledCopy));
  }
}

TEST(FastPaths, ASecondThreadScalesAhead) {
  Random random(1);
  const Case data = MakeCase(random, {30'000, 90, Values::kBinary});
  for (const TrainOptions& options :
       {TrainOptions{.max_epochs = 1},
        {.order = Order::kCyclic, .max_epochs = 1, .max_updates = 5000}}) {
    const LinearModel expected = *Train(data.view(), options, {.threads = 1}).model.linear();
    EXPECT_TRUE(WithAndWithout(FastPath::kScaleAhead, [&] {
      EXPECT_EQ(*Train(data.view(), options, {.threads = 2}).model.linear(), expected);
    }));
  }
  // Without its scaled copy, each pass starts the thread anew.
  const TrainOptions options = {.max_epochs = 3};
  const LinearModel expected = *Train(data.view(), options).model.linear();
  Switch(FastPath::kScaledCopy, false);
  ForEachStorage(data, [&](const Dataset& stored) {
    EXPECT_EQ(*Train(stored, options, {.threads = 2}).model.linear(), expected);
  });
  Switch(FastPath::kScaledCopy, true);
}

TEST(FastPaths, TiesOnWholeNumbers) {
  Random random(1);
  TrainOptions options = Plain(Algorithm::kPla, Order::kCyclic);
  options.max_epochs = 5;
  EXPECT_TRUE(HasReferenceBitsBy(MakeCase(random, {200, 9, Values::kBinary}), options,
                                 FastPath::kLosslessDot));
}

TEST(FastPaths, OneVsRestEqualsSeparateProblems) {
  Random random(3);
  const Case data = MakeCase(random, {2000, 30, Values::kSmallIntegers, 7, 0.05});
  TrainOptions options = Plain(Algorithm::kPla, Order::kShuffle);
  options.max_epochs = 4;
  LinearModel expected;
  for (int32_t k = 0; k < 7; ++k) {
    Case binary = data;
    binary.class_count = 2;
    for (int32_t& label : binary.labels) label = static_cast<int32_t>(label == k);
    const LinearModel plane = PrimalReference(binary, options, {}).Result();
    expected.weights.append_range(plane.weights);
    expected.biases.push_back(plane.biases[0]);
  }
  options.one_vs_rest = true;
  EXPECT_TRUE(WithAndWithout(FastPath::kSharedSweeps, [&] {
    EXPECT_EQ(*Train(data.view(), options, {.threads = 1}).model.linear(), expected);
  }));
  int runs = 0;
  ForEachTarget([&] {
    ForEachStorage(data, [&](const Dataset& stored) {
      EXPECT_EQ(*Train(stored, options, {.threads = 1 + ++runs % 3}).model.linear(), expected);
    });
  });
}

TEST(Prediction, IsExactAndTheSameEverywhere) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data =
        MakeCase(random, {seed == 0 ? 20'000U : 90U, 1 + random.Below(40) + (seed == 0 ? 30 : 0),
                          Pick(random, kAllValues), Pick<size_t>(random, {2, 2, 3, 7})});
    Model model = {data.columns, data.class_count, seed % 2 == 0};
    LinearModel planes = {std::vector<double>(model.plane_count() * data.columns),
                          std::vector<double>(model.plane_count())};
    for (double& weight : planes.weights) weight = Pick(random, {-0.1, 0.0, 0.1, 0.1, 0.3});
    model.predictor = planes;
    const Predictions first = Predict(model, data.view().features);
    for (size_t row = 0; row < data.rows(); ++row)
      ASSERT_EQ(first.classes[row], ReferenceClass(planes, data, row, model.zero_is_positive));
    ForEachTarget([&] {
      ForEachStorage(data, [&](const Dataset& stored) {
        const Predictions predictions = Predict(model, stored.features, {.threads = 3});
        ASSERT_EQ(predictions.classes, first.classes);
        ASSERT_EQ(predictions.scores, first.scores);
      });
    });
  }
}

// Without scores, many classes are told apart by a table of their weights.
TEST(Prediction, ClassesAloneAreTheSame) {
  for (uint64_t seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Case data = MakeCase(random, {200, 1 + random.Below(12), kAllValues.begin()[seed % 5],
                                  Pick<size_t>(random, {6, 8, 27, 75})});
    Model model = {data.columns, data.class_count};
    LinearModel planes = {std::vector<double>(data.class_count * data.columns),
                          std::vector<double>(data.class_count)};
    for (double& weight : planes.weights) weight = Pick(random, {-0.1, 0.0, 0.1, 0.2, 0.3, 0.7});
    for (double& bias : planes.biases) bias = Pick(random, {-9.0, -9.1, -9.3});
    model.predictor = planes;
    std::vector<int32_t> expected;
    expected.reserve(data.rows());
    for (size_t row = 0; row < data.rows(); ++row)
      expected.push_back(ReferenceClass(planes, data, row, true));
    std::vector<int32_t> classes(data.rows());
    EXPECT_TRUE(WithAndWithout(FastPath::kWeightTable, [&] {
      PredictInto(model, data.view().features, classes, {});
      EXPECT_EQ(classes, expected);
    }));
    ForEachTarget([&] {
      ForEachStorage(data, [&](const Dataset& stored) {
        PredictInto(model, stored.features, classes, {});
        ASSERT_EQ(classes, expected);
      });
    });
    data.values.back() = seed % 2 == 0 ? NAN : HUGE_VAL;
    EXPECT_THROW(PredictInto(model, data.view().features, classes, {}), DataError);
  }
}

TEST(ExactSum, AgreesWithFractions) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const uint64_t range = Pick<uint64_t>(random, {4, 100, 2090});
    const auto draw = [&] {
      return std::ldexp(random.Bell(),
                        static_cast<int>(random.Below(range)) - static_cast<int>(range / 2) - 25);
    };
    ExactSum sum;
    mpq_class expected;
    for (uint64_t term = random.Below(6); term > 0; --term) {
      const double a = draw();
      const double b = draw();
      sum.AddProduct(a, b);
      expected += mpq_class(a) * b;
      // Taking the rounded product away leaves only its error.
      if (!std::isfinite(a * b) || random.Below(4) == 0) continue;
      sum.Add(-(a * b));
      expected -= a * b;
    }
    ASSERT_EQ(sum.Sign(), sgn(expected)) << trial;
    if (abs(expected) > 1e-300 && abs(expected) < 1e300) {
      ASSERT_NEAR(sum.Approximate() / expected.get_d(), 1, 1e-15) << trial;
    }
  }
}

TEST(Extremes, TinyAndHugeValuesGiveTheReferenceOrAnError) {
  for (const double size : {1e-308, 1e-200, 1e150}) {
    Random random(5);
    Case data = MakeCase(random, {30, 5, Values::kSmallIntegers, 2, 0.1});
    for (double& value : data.values) value *= size;
    TrainOptions options = Plain(Algorithm::kPocket, Order::kCyclic);
    options.bias = false;
    options.max_epochs = 60;
    ForEachTarget([&] {
      EXPECT_EQ(*Train(data.view(), options).model.linear(),
                PrimalReference(data, options, {}).Result());
    });
    EXPECT_THROW(Train(data.view()), DataError);
  }
  const Case huge = {2, 2, {1e308, 1e308, 1e308, -1.5e308, 0, 0}, {1, 1, 0}};
  EXPECT_THROW(Train(huge.view(), {.algorithm = Algorithm::kPla}), DataError);
}

}  // namespace
}  // namespace novikoff::test
