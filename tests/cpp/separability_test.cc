// Verdicts, their certificates, and the search for the fewest errors.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "cases.h"

namespace novikoff::test {
namespace {

// Repeated rows, constant columns, more features than rows, and columns of very different sizes.
Case AwkwardCase(Random& random) {
  Case data = MakeCase(
      random,
      {2 + random.Below(Pick(random, {6U, 40U})), 1 + random.Below(Pick(random, {3U, 12U})),
       Pick(random, {Values::kBell, Values::kBinary, Values::kSmallIntegers, Values::kTenths}), 2,
       Pick(random, {0.0, 0.5})});
  for (size_t j = 0; j < data.columns; ++j) {
    const double factor = Pick(random, {1.0, 1.0, 1.0, 0.0, 0x1p-20, 0x1p20});
    const double shift = Pick(random, {0.0, 0.0, 0.0, 100.0}) * std::max(factor, 0x1p-20);
    for (size_t k = j; k < data.values.size(); k += data.columns)
      data.values[k] = data.values[k] * factor + shift;
  }
  return data;
}

std::vector<Separability> Tampered(const Separability& claim, const Case& data) {
  std::vector<Separability> forgeries;
  const auto forge = [&]() -> Separability& { return forgeries.emplace_back(claim); };
  forge().separable = !claim.separable.value_or(false);
  forge().radius *= 0.999;
  forge().rows[0].weight += 1e-3;
  forge().rows[0].row = data.rows();
  forge().rows.push_back(claim.rows[0]);
  if (claim.separable == true) {
    forge().margin *= 1.001;
    forge().margin_limit *= 0.999;
    forge().novikoff_bound *= 0.999;
    forge().bias += 10 * claim.radius;
    forge().weights.pop_back();
    forge().positive = 0;
  } else if (claim.exact) {
    forge().rows[0].exact_weight += "1";
    forge().rows.pop_back();
  } else {
    forge().exact = true;
  }
  return forgeries;
}

class AwkwardCases : public testing::TestWithParam<uint64_t> {};

TEST_P(AwkwardCases, VerifyAndBoundPla) {
  int yes = 0;
  int no = 0;
  for (uint64_t seed = 500 * GetParam(); seed < 500 * (GetParam() + 1) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Case data = AwkwardCase(random);
    const Separability result = CheckSeparability(data.view());
    ASSERT_TRUE(result.exact);
    ASSERT_NO_THROW(Verify(result, data.view()));
    for (const Separability& forgery : Tampered(result, data))
      ASSERT_THROW(Verify(forgery, data.view()), DataError);
    ++(result.separable == true ? yes : no);
    if (result.separable != true || result.novikoff_bound > 1e4) continue;
    EXPECT_TRUE(result.margin_is_maximal());
    const Order order =
        Pick(random, {Order::kCyclic, Order::kRestart, Order::kShuffle, Order::kRandom});
    const TrainResult run =
        Train(data.view(), {.algorithm = Algorithm::kPla, .order = order, .max_updates = 20'000});
    EXPECT_EQ(run.stop_reason, StopReason::kConverged);
    EXPECT_LE(static_cast<double>(run.updates), result.novikoff_bound * (1 + 1e-9));
  }
  EXPECT_GT(std::min(yes, no), 100);
}

INSTANTIATE_TEST_SUITE_P(Separability, AwkwardCases, testing::Range<uint64_t>(0, 4));

TEST(Separability, TellsATinyGapFromTouchingAndFromOverlap) {
  for (const double gap : {1e-3, 1e-9, 1e-13, 0.0, -1e-13, -1e-9}) {
    // The last row lies `gap` above the middle of the first two.
    const Case data = {2, 2, {0, 1, 2, 3, 2, 0, 0, 5, 1, 2 + gap}, {0, 0, 0, 1, 1}};
    const Separability result = CheckSeparability(data.view());
    EXPECT_EQ(result.separable, gap > 0) << gap;
    EXPECT_TRUE(result.exact) << gap;
    EXPECT_NO_THROW(Verify(result, data.view()));
  }
}

TEST(Separability, GivesTheSameVerdictInEveryStorage) {
  for (const double noise : {0.0, 0.1}) {
    Random random(1);
    const Case data = MakeCase(random, {3000, 12, Values::kSmallIntegers, 2, noise});
    const Separability first = CheckSeparability(data.view());
    EXPECT_EQ(first.separable, noise == 0);
    ForEachStorage(data, [&](const Dataset& stored) {
      const Separability result = CheckSeparability(stored, {}, {.threads = 3});
      EXPECT_EQ(result.separable, first.separable);
      EXPECT_NEAR(result.margin, first.margin, 1e-10);
      EXPECT_NO_THROW(Verify(result, stored));
    });
  }
}

TEST(Separability, ProvesAWitnessOfTwoHundredRows) {
  Random random(1);
  const Case data = MakeCase(random, {900, 198, Values::kBell, 2, 1});
  const Separability result = CheckSeparability(data.view());
  EXPECT_EQ(result.separable, false);
  EXPECT_TRUE(result.exact);
  EXPECT_EQ(result.rows.size(), 200);
  const Certificate certificate = {data.rows(), data.columns, 2, {}, {result}};
  EXPECT_NO_THROW(
      Verify(CertificateFromJson(CertificateToJson(certificate)).results[0], data.view()));
}

TEST(Separability, IsUndecidedWhenTheBudgetIsSpent) {
  Random random(1);
  const Case data = MakeCase(random, {500, 30, Values::kBell, 2, 0});
  const Separability result = CheckSeparability(data.view(), {.budget = 1000});
  EXPECT_EQ(result.separable, std::nullopt);
  EXPECT_FALSE(result.exact);
  EXPECT_GE(result.margin_limit, CheckSeparability(data.view()).margin);
  EXPECT_NO_THROW(Verify(result, data.view()));
}

// Some best line passes through two rows, which a nudge puts on their own sides.
uint64_t FewestErrorsInThePlane(const Case& data) {
  uint64_t fewest = data.rows();
  for (size_t pair = 0; pair < data.rows() * data.rows(); ++pair) {
    const double* a = data.row(pair / data.rows());
    const double* b = data.row(pair % data.rows());
    uint64_t errors = 0;
    for (size_t i = 0; i < data.rows(); ++i) {
      const double* x = data.row(i);
      const double side = (b[0] - a[0]) * (x[1] - a[1]) - (b[1] - a[1]) * (x[0] - a[0]);
      errors += static_cast<uint64_t>(x != a && x != b && (side > 0) != (data.labels[i] == 1));
    }
    if (a != b) fewest = std::min(fewest, errors);
  }
  return fewest;
}

TEST(FewestErrors, MatchesAnExhaustiveSearch) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Case data = MakeCase(random, {50, 2, Values::kBell, 2, 0.05 * static_cast<double>(seed)});
    const TrainResult result =
        Train(data.view(), {.algorithm = Algorithm::kFewestErrors, .max_updates = 40'000});
    const uint64_t errors = Evaluate(result.model, data.view()).errors;
    EXPECT_EQ(errors, FewestErrorsInThePlane(data)) << seed;
    EXPECT_EQ(result.lower_bound, errors) << seed;
    EXPECT_TRUE(result.optimal) << seed;
  }
}

TEST(FewestErrors, ClaimsNothingFromRoundedWeights) {
  for (const double heavy : {1e8, 1e12}) {
    const Case data = {1, 2, {0, 0, 1}, {0, 1, 0}, {1, 3, heavy}};
    const TrainResult result =
        Train(data.view(), {.algorithm = Algorithm::kFewestErrors, .max_updates = 100});
    EXPECT_EQ(result.optimal, heavy < 1e9);
    EXPECT_EQ(result.lower_bound, heavy < 1e9 ? 1 : 0);
  }
}

TEST(FewestErrors, DependsOnlyOnTheSeed) {
  Random random(1);
  const Case data = MakeCase(random, {300, 3, Values::kBell, 2, 0.4});
  const TrainOptions options = {.algorithm = Algorithm::kFewestErrors, .max_updates = 70'000};
  const Model first = Train(data.view(), options, {.threads = 1}).model;
  ForEachTarget([&] {
    EXPECT_EQ(*Train(data.view(), options, {.threads = 3}).model.linear(), *first.linear());
  });
}

}  // namespace
}  // namespace novikoff::test
