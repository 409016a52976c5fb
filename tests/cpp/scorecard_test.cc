// Scorecards against plain loops, and their promises on seeded data.
#include "train/scorecard/scorecard.h"

#include <gtest/gtest.h>

#include <numeric>

#include "cases.h"
#include "train/order.h"
#include "train/scorecard/prior/prior_pull.h"
#include "train/scorecard/rounds.h"

namespace novikoff::test {
namespace {

TrainOptions CardOptions() { return {.algorithm = Algorithm::kScorecard}; }

// The first column has gaps, and the label bends in the second.
Case BentCase(Random& random, const Shape& shape) {
  Case data = MakeCase(random, shape);
  for (size_t row = 0; row < data.rows(); ++row) {
    double* x = &data.values[row * data.columns];
    if (random.Below(10) == 0) x[0] = NAN;
    if (std::abs(x[1]) > 1.2 && random.Below(3) > 0) data.labels[row] = 1;
  }
  return data;
}

// Each line's share of a row, by looking at one knot after another. The last is the bias's.
std::vector<double> SharesOf(const CardLayout& layout, const double* row, bool has_bands) {
  std::vector<double> shares(layout.knots.size() + 2);
  shares.back() = 1;
  for (size_t j = 0; j < layout.is_category.size(); ++j) {
    size_t line = layout.starts[j];
    const size_t end = layout.starts[j + 1];
    if (std::isnan(row[j])) {
      shares[end - 1] = std::isnan(layout.knots[end - 1]) ? 1 : 0;
      continue;
    }
    while (line + 1 < end && layout.knots[line + 1] <= row[j]) ++line;
    shares[line] = 1;
    if (has_bands || line + 1 == end || !(layout.knots[line + 1] > row[j])) continue;
    shares[line + 1] =
        std::max(0.0, row[j] - layout.knots[line]) / (layout.knots[line + 1] - layout.knots[line]);
    shares[line] -= shares[line + 1];
  }
  return shares;
}

// Each class's 1 or 0 less its probability. Two classes have only the second's.
std::vector<double> ResidualsOf(const CardState& state, std::span<const double> shares,
                                int32_t label) {
  const size_t planes = state.planes();
  std::vector<double> odds(planes);
  for (size_t k = 0; k < state.weights.size(); ++k)
    odds[k % planes] += shares[k / planes] * state.weights[k];
  for (double& value : odds) value = std::exp(value);
  const double total = std::accumulate(odds.begin(), odds.end(), planes == 1 ? 1.0 : 0.0);
  for (double& value : odds) value /= -total;
  odds[static_cast<size_t>(label) % planes] += planes == 1 ? label : 1;
  return odds;
}

// One pass of soft updates. Four rows are judged, and then their updates are made.
void PlainPass(const Case& data, RowList order, CardState& state) {
  PriorPull pull(state, static_cast<double>(state.pull_interval) / static_cast<double>(state.rows));
  std::array<std::vector<double>, 4> shares;
  std::array<std::vector<double>, 4> residuals;
  for (size_t at = 0; at < order.size(); ++at) {
    for (size_t k = 0; k < 4 && at % 4 == 0; ++k) {
      shares[k] = SharesOf(state.layout, data.row(order[at + k]), false);
      residuals[k] = ResidualsOf(state, shares[k], data.labels[order[at + k]]);
    }
    for (size_t k = 0; k < state.weights.size(); ++k) {
      const size_t line = k / state.planes();
      state.weights[k] +=
          state.rates[line] * shares[at % 4][line] * residuals[at % 4][k % state.planes()];
    }
    if ((at + 1) % state.pull_interval == 0) pull.Apply(state);
  }
}

TEST(Scorecard, APassEqualsThePlainLoop) {
  Random random(1);
  for (const size_t classes : {size_t{2}, size_t{3}, size_t{9}, size_t{35}}) {
    const Case data = BentCase(random, {600, 5, Values::kBell, classes});
    const Context context;
    Job job(context);
    const Buffer<uint32_t> rows = RowsWithWeight(data.view());
    CardSummary summary;
    summary.Add(data.view(), rows, job);
    CardState state = StartCard(std::move(summary), CardOptions(), job);
    const PlacedRows placed(state, data.view(), rows, job);
    SurveySums sums;
    sums.Add(state, placed, job);
    BeginRound(std::move(sums).Finish(state), CardOptions(), state, job);
    state.warm_up = data.rows();

    CardState plain = state;
    PlainPass(data, RowOrder(Order::kShuffle, rows, 0, 0).Upcoming(), plain);
    MakeVisits(placed, data.rows(), CardOptions(), state, context);
    EXPECT_GT(std::ranges::max(state.weights), 0.3);
    // Training keeps a cell's position to 16 bits, and skips the least steps of several classes.
    for (size_t k = 0; k < state.weights.size(); ++k)
      EXPECT_NEAR(state.weights[k], plain.weights[k], classes == 2 ? 1e-4 : 2e-3);

    sums = {};
    sums.Add(state, placed, job);
    const Survey survey = std::move(sums).Finish(state);
    std::vector<double> residuals(state.weights.size());
    for (size_t row = 0; row < data.rows(); ++row) {
      const std::vector<double> shares = SharesOf(state.layout, data.row(row), false);
      const std::vector<double> own = ResidualsOf(state, shares, data.labels[row]);
      for (size_t k = 0; k < residuals.size(); ++k)
        residuals[k] += shares[k / own.size()] * own[k % own.size()];
    }
    for (size_t k = 0; k < residuals.size(); ++k)
      EXPECT_NEAR(survey.residuals[k], residuals[k], 1e-3);
  }
}

TEST(Scorecard, KeepingBatchesChangesNothing) {
  Random random(4);
  const Case data = BentCase(random, {1000, 6});
  const Buffer<uint32_t> rows = RowsWithWeight(data.view());
  const BatchPass pass = [&](std::optional<uint64_t>, const auto& visit) {
    Dataset batch = data.view();
    // The last batch is small enough to fit where the one before it did not.
    for (size_t first = 0; first < rows.size(); first += 330) {
      batch.subset = RowList(rows).subspan(first, std::min<size_t>(330, rows.size() - first));
      if (!visit(batch)) return;
    }
  };
  const Context context;
  Job job(context);
  const auto train = [&](size_t kept_cells) {
    return ModelToJson(TrainScorecard(pass, CardOptions(), job, kept_cells).model);
  };
  EXPECT_EQ(train(5000), train(0));
  EXPECT_EQ(train(100'000), train(0));
}

TEST(Scorecard, HasTheSameBitsOnEveryTargetStorageAndThreadCount) {
  Random random(2);
  for (const Shape& shape :
       {Shape{300, 4}, Shape{400, 9, Values::kBinary, 3}, Shape{200, 3, Values::kSmallIntegers},
        Shape{300, 3, Values::kBell, 11}}) {
    const Case data = BentCase(random, shape);
    const Model model = Train(data.view(), CardOptions()).model;
    const std::string file = ModelToJson(model);
    const std::vector<double> scores = Predict(model, data.view().features).scores;
    const auto check = [&](const Dataset& stored) {
      EXPECT_EQ(ModelToJson(Train(stored, CardOptions()).model), file);
      EXPECT_EQ(Predict(model, stored.features).scores, scores);
    };
    ForEachStorage(data, check);
    ForEachTarget([&] { check(data.view()); });
    EXPECT_TRUE(WithAndWithout(FastPath::kKnotVectors, [&] { check(data.view()); }) ||
                shape.values != Values::kBell);
  }
  const Case data = BentCase(random, {20'000, 12});
  TrainOptions options = CardOptions();
  options.max_epochs = 2;
  EXPECT_EQ(ModelToJson(Train(data.view(), options, {.threads = 1}).model),
            ModelToJson(Train(data.view(), options, {.threads = 3}).model));
}

TEST(Scorecard, ScoresAreThoseOfItsHyperplaneAndOfItsFile) {
  Random random(3);
  for (int trial = 0; trial < 8; ++trial) {
    const Shape shape = {500, 4, Pick(random, {Values::kBell, Values::kBinary, Values::kTenths}),
                         Pick<size_t>(random, {2, 4})};
    TrainOptions options = CardOptions();
    options.scorecard.bands = trial % 2 == 1;
    const Model model = Train(BentCase(random, shape).view(), options).model;
    Case other = BentCase(random, shape);
    for (double& value : other.values) value *= Pick(random, {1.0, 1.0, 0.5, -1e200});
    const std::vector<double> scores = Predict(model, other.view().features).scores;
    EXPECT_EQ(Predict(ModelFromJson(ModelToJson(model)), other.view().features).scores, scores);

    const LinearModel plane = HyperplaneOf(model);
    const CardLayout& layout = model.scorecard()->layout;
    for (size_t k = 0; k < scores.size(); ++k) {
      const size_t p = k % model.plane_count();
      const std::vector<double> shares =
          SharesOf(layout, other.row(k / model.plane_count()), options.scorecard.bands);
      const double expected =
          std::inner_product(shares.begin(), shares.end() - 2,
                             &plane.weights[p * layout.knots.size()], plane.biases[p]);
      EXPECT_NEAR(scores[k], expected, options.scorecard.bands ? 0 : 1e-12);
    }
  }
}

TEST(Scorecard, ConstraintsHoldForEveryValue) {
  Random random(4);
  for (int trial = 0; trial < 24; ++trial) {
    const Case data =
        BentCase(random, {Pick<size_t>(random, {12, 60, 800}), 3,
                          Pick(random, {Values::kBell, Values::kSmallIntegers, Values::kBinary})});
    TrainOptions options = CardOptions();
    for (size_t j = 0; j < 3; ++j)
      options.scorecard.directions.push_back(Pick<int8_t>(random, {-1, 1}));
    options.scorecard.bands = trial % 3 == 0;
    const Model model = Train(data.view(), options).model;
    for (size_t j = 0; j < 3; ++j) {
      std::vector<double> sweep(size_t{3} * 2000);
      for (size_t k = 0; k < 2000; ++k)
        sweep[3 * k + j] = options.scorecard.directions[j] * (static_cast<double>(k) / 200 - 5);
      EXPECT_TRUE(
          std::ranges::is_sorted(Predict(model, Matrix::Dense(sweep.data(), 2000, 3)).scores))
          << "trial " << trial;
    }
  }
}

TEST(Scorecard, AFewSeparableRowsGetNoErrors) {
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const Case data = MakeCase(
        random, {8 + random.Below(60), 1 + random.Below(4),
                 Pick(random, {Values::kBell, Values::kTenths}), Pick<size_t>(random, {2, 3}), 0});
    const TrainOptions pla = {.algorithm = Algorithm::kPla, .max_epochs = 20'000};
    if (Train(data.view(), pla).stop_reason != StopReason::kConverged) continue;
    EXPECT_EQ(Evaluate(Train(data.view(), CardOptions()).model, data.view()).errors, 0)
        << "trial " << trial;
  }
}

// A few reasons are searched for and many are sorted, and dense rows go by another way than sparse.
TEST(Scorecard, ReasonsAreTheSameForAnyCountAndStorage) {
  Random random(7);
  for (const Values values : {Values::kBell, Values::kBinary}) {
    const Case data = MakeCase(random, {300, 12, values, values == Values::kBell ? 3U : 2U});
    const Model model = Train(data.view(), CardOptions()).model;
    const Reasons all = FindReasons(model, data.view().features, 99);
    ASSERT_EQ(all.count, 12);
    ForEachStorage(data, [&](const Dataset& stored) {
      const Reasons few = FindReasons(model, stored.features, 8);
      for (size_t at = 0; at < few.reasons.size(); ++at) {
        const Reason& expected = all.OfRow(at / 8)[at % 8];
        ASSERT_EQ(few.reasons[at].name, expected.name);
        ASSERT_EQ(few.reasons[at].number, data.row(at / 8)[expected.name]);
        ASSERT_EQ(few.reasons[at].contribution, expected.contribution);
      }
    });
  }
}

TEST(Scorecard, ReasonsAddUpToTheLeadOverTheTypicalRow) {
  Random random(6);
  for (const size_t classes : {size_t{2}, size_t{3}}) {
    const Case data = BentCase(random, {300, 5, Values::kBell, classes});
    const Model model = Train(data.view(), CardOptions()).model;
    const Reasons reasons = FindReasons(model, data.view().features, 5);
    for (size_t row = 0; row < data.rows(); ++row) {
      const Explanation why = Explain(model, data.view().features, row);
      const double towards = classes == 2 && why.predicted == 0 ? -1 : 1;
      double sum = 0;
      for (const Reason& reason : reasons.OfRow(row)) sum += reason.contribution;
      EXPECT_NEAR(sum, why.score - why.baseline, 1e-12);
      EXPECT_TRUE(std::ranges::is_sorted(
          reasons.OfRow(row), std::greater(),
          [&](const auto& reason) { return towards * reason.contribution; }));
    }
  }
}

}  // namespace
}  // namespace novikoff::test
