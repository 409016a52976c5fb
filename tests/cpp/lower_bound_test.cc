// The proved bound on errors, against a brute force in exact arithmetic.
#include <gmpxx.h>
#include <gtest/gtest.h>

#include <map>

#include "cases.h"
#include "lower_bound/witness_search.h"
#include "matrix/checks.h"

namespace novikoff::test {
namespace {

// Each is z.w > 0 if strict, and else z.w >= 0.
using Inequalities = std::map<std::vector<mpq_class>, bool>;

void Add(Inequalities& all, std::vector<mpq_class> z, bool is_strict) {
  const auto first = std::ranges::find_if(z, [](const mpq_class& value) { return value != 0; });
  const mpq_class size = first == z.end() ? mpq_class(1) : abs(*first);
  for (mpq_class& value : z) value /= size;
  all[z] |= is_strict;
}

// Fourier and Motzkin's elimination.
bool CanHold(Inequalities all, size_t width) {
  for (size_t j = 0; j < width; ++j) {
    Inequalities rest;
    for (const auto& [a, a_is_strict] : all) {
      if (a[j] == 0) rest[a] |= a_is_strict;
      for (const auto& [b, b_is_strict] : all) {
        if (a[j] <= 0 || b[j] >= 0) continue;
        std::vector<mpq_class> sum(width);
        for (size_t k = 0; k < width; ++k) sum[k] = a[k] + b[k];
        Add(rest, sum, a_is_strict || b_is_strict);
      }
    }
    all = std::move(rest);
  }
  return std::ranges::none_of(all, [](const auto& left) { return left.second; });
}

// Tries each row as right and as wrong. A score of zero predicts the class `at_zero`.
void BruteForce(const Case& data, bool bias, int32_t at_zero, size_t row, const Inequalities& right,
                double errors, double& fewest) {
  if (errors >= fewest) return;
  if (row == data.rows()) {
    fewest = errors;
    return;
  }
  std::vector<mpq_class> z(data.row(row), data.row(row) + data.columns);
  if (bias) z.emplace_back(1);
  for (mpq_class& value : z) value *= data.labels[row] == 1 ? 1 : -1;
  Inequalities more = right;
  Add(more, z, data.labels[row] != at_zero);
  if (CanHold(more, z.size())) BruteForce(data, bias, at_zero, row + 1, more, errors, fewest);
  BruteForce(data, bias, at_zero, row + 1, right, errors + data.weights[row], fewest);
}

// Few values, so rows repeat and planes meet. Some columns are constant, or depend on others.
Case DegenerateCase(Random& random, double unit) {
  const size_t free = 1 + random.Below(3);
  Case data = {.columns = free + (free < 3 ? random.Below(2) : 0)};
  const uint64_t spread = Pick<uint64_t>(random, {2, 3, 5});
  const double shift = Pick(random, {0.0, -1.0, -1.0, 1000.0});
  const double share = Pick(random, {0.0, 1.0, -2.0});
  const bool is_weighted = random.Below(2) == 0;
  for (size_t row = 0, rows = 5 + random.Below(8); row < rows; ++row) {
    for (size_t j = 0; j < free; ++j)
      data.values.push_back((static_cast<double>(random.Below(spread)) + shift) * unit);
    if (data.columns > free) data.values.push_back(share * data.values.back() + 3);
    data.labels.push_back(static_cast<int32_t>(row < 2 ? row : random.Below(2)));
    data.weights.push_back(is_weighted ? Pick(random, {0.25, 1.0, 2.0, 7.0}) : 1);
  }
  return data;
}

TrainOptions Search() { return {.algorithm = Algorithm::kFewestErrors, .keep_proof = true}; }

class DegenerateRows : public testing::TestWithParam<uint64_t> {};

TEST_P(DegenerateRows, TheBoundMeetsTheBruteForce) {
  Random random(GetParam());
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    // Tenths are rounded, so their planes only nearly meet, and doubles may not hold the best.
    const bool is_whole = trial % 4 > 0;
    const Case data = DegenerateCase(random, is_whole ? 1 : 0.1);
    TrainOptions options = Search();
    options.bias = random.Below(2) == 0;
    options.zero_is_positive = random.Below(2) == 0;
    // With so little annealing, the search for the bound must find the model too.
    options.max_updates = 2;
    double fewest = HUGE_VAL;
    BruteForce(data, options.bias, *options.zero_is_positive ? 1 : 0, 0, {}, 0, fewest);

    for (const double budget : {1.0, 3e4, 1e6, 1e9}) {
      options.budget = budget;
      const TrainResult result = Train(data.view(), options);
      EXPECT_LE(result.lower_bound, fewest);
      EXPECT_GE(result.errors, fewest);
      EXPECT_EQ(result.optimal, result.errors == result.lower_bound);
      EXPECT_TRUE(result.optimal || budget < 1e9 || !is_whole)
          << result.lower_bound << " " << fewest << " " << result.errors << " " << options.bias;
      EXPECT_EQ(result.proof.value().lower_bound, result.lower_bound);
      EXPECT_NO_THROW(Verify(result.proof.value(), data.view()));

      ErrorProof bolder = result.proof.value();
      bolder.lower_bound = fewest + 0.125;
      EXPECT_THROW(Verify(bolder, data.view()), DataError);
    }
  }
}

// Boxes would settle these first.
TEST_P(DegenerateRows, WitnessesAloneMeetTheBruteForce) {
  Random random(100 + GetParam());
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    const Case data = DegenerateCase(random, 1);
    TrainOptions options = Search();
    options.bias = trial % 3 > 0;
    options.budget = 1;
    options.max_updates = 2;
    ErrorProof found = Train(data.view(), options).proof.value();
    double fewest = HUGE_VAL;
    BruteForce(data, options.bias, 1, 0, {}, 0, fewest);

    const Context context;
    Job job(context);
    const Buffer<uint32_t> rows = ListRows(data.view());
    const MergedRows merged(
        {data.view().features, rows, data.labels.data(), 1, options.bias},
        [&](size_t row) { return data.weights[row]; }, true, job);
    std::vector<double> plane = found.weights;
    plane.push_back(found.bias);
    ErrorProof steps;
    BoundProgress progress = {
        {merged.CostOf(plane, merged.places), plane}, 0, 1e9, &steps, 0, [] {}};
    PackWitnesses(merged, 0, progress, job);
    if (progress.is_open()) BranchOnWitnesses(merged, progress, job);
    found.lower_bound = static_cast<double>(merged.forced + progress.bound) * merged.unit;
    EXPECT_TRUE(found.lower_bound == fewest || !options.bias);
    EXPECT_LE(found.lower_bound, fewest);
    found.unit = merged.unit;
    found.boxes = {};
    found.witness_steps = steps.witness_steps;
    found.witnesses = steps.witnesses;
    EXPECT_NO_THROW(Verify(found, data.view()));
  }
}

INSTANTIATE_TEST_SUITE_P(LowerBound, DegenerateRows, testing::Range<uint64_t>(0, 4));

std::string CertificateOf(const TrainResult& result) {
  return CertificateToJson({.schema = {}, .results = {}, .errors = result.proof});
}

TEST(LowerBound, IsTheSameOnEveryTargetStorageAndThreadCount) {
  Random random(1);
  for (const Shape& shape : {Shape{150, 5}, Shape{120, 4, Values::kSmallIntegers, 2, 0.6},
                             Shape{90, 18, Values::kBell, 2, 0.9}}) {
    const Case data = MakeCase(random, shape);
    TrainOptions options = Search();
    options.max_updates = 1000;
    options.budget = 5e7;
    const TrainResult alone = Train(data.view(), options, {.threads = 1});
    EXPECT_GT(alone.lower_bound, 0);
    Verify(alone.proof.value(), data.view());
    const auto check = [&](const Dataset& stored) {
      EXPECT_EQ(CertificateOf(Train(stored, options, {.threads = 3})), CertificateOf(alone));
    };
    ForEachTarget([&] { check(data.view()); });
    if (shape.columns == 5) ForEachStorage(data, check);
  }
}

TEST(LowerBound, ATamperedProofIsRejected) {
  Random random(2);
  const Case data = MakeCase(random, {60, 3, Values::kSmallIntegers, 2, 0.6});
  const ErrorProof proof = Train(data.view(), Search()).proof.value();
  ASSERT_EQ(proof.lower_bound, proof.errors);
  ASSERT_GT(proof.boxes.size(), 1);
  const Case wide = MakeCase(random, {80, 18, Values::kBell, 2, 0.9});
  TrainOptions brief = Search();
  brief.budget = 1e8;
  brief.max_updates = 1000;
  const ErrorProof by_witnesses = Train(wide.view(), brief).proof.value();
  ASSERT_FALSE(by_witnesses.witnesses.empty());

  using Tamper = void (*)(ErrorProof&);
  for (const Tamper tamper : std::initializer_list<Tamper>{
           [](ErrorProof& p) { p.errors -= 1; }, [](ErrorProof& p) { p.unit = 2; },
           [](ErrorProof& p) { p.has_bias = false; }, [](ErrorProof& p) { p.weights.pop_back(); },
           [](ErrorProof& p) { p.boxes.back().faces[1] = "."; },
           [](ErrorProof& p) { p.boxes.back().faces[1].pop_back(); },
           [](ErrorProof& p) { p.boxes.back().faces[1] = "(999)"; },
           [](ErrorProof& p) { p.boxes.back().faces.pop_back(); },
           [](ErrorProof& p) { p.boxes.back().axes[1] = p.boxes.back().axes[0]; },
           [](ErrorProof& p) { p.boxes.pop_back(); },
           // One axis, along which every row is decided, leaves out nearly all hyperplanes.
           [](ErrorProof& p) { p.boxes = {{{}, {p.boxes.back().axes[1]}, {".", "."}}}; }}) {
    ErrorProof tampered = proof;
    tamper(tampered);
    EXPECT_THROW(Verify(tampered, data.view()), DataError);
  }
  for (const Tamper tamper : std::initializer_list<Tamper>{
           [](ErrorProof& p) { p.witnesses[0].weights[0] += "1"; },
           [](ErrorProof& p) { p.witnesses[0].rows[0] = p.witnesses[0].rows[1]; },
           [](ErrorProof& p) { p.witnesses.pop_back(); },
           [](ErrorProof& p) {
             p.witnesses.assign(2, ExactWitness(p.witnesses[0]));
             p.witness_steps = "ww.";
             p.lower_bound = 2;
           }}) {
    ErrorProof tampered = by_witnesses;
    tamper(tampered);
    EXPECT_THROW(Verify(tampered, wide.view()), DataError);
  }
}

}  // namespace
}  // namespace novikoff::test
