#include "train/scorecard/scorecard.h"

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "matrix/checks.h"
#include "matrix/moments.h"
#include "train/plan/setup.h"
#include "train/scorecard/finish.h"
#include "train/scorecard/rounds.h"
#include "train/scorecard/separate.h"
#include "train/scorecard/text_card.h"

namespace novikoff {
namespace {

// Rows in memory that have more non-zeros than kMostCellsAtOnce are trained in batches.
constexpr size_t kMostCellsAtOnce = size_t{20} << 20U;
constexpr size_t kBatchCells = size_t{3} << 20U;

// The batches, placed on the card. A single one is placed only once, and so are the first ones of
// several, up to `kept_cells`. That must be zero unless every pass brings the same batches.
class PlacedBatches {
 public:
  PlacedBatches(const BatchPass& pass, size_t kept_cells, const CardState& state, Job& job)
      : pass_(pass), room_(kept_cells), state_(state), job_(job) {}

  // Visits them until `visit` returns false.
  void ForEach(std::optional<uint64_t> seed, const std::function<bool(const PlacedRows&)>& visit) {
    if (kept_.size() == 1 && kept_[0].size() == state_.rows) {
      visit(kept_[0]);
      return;
    }
    size_t index = 0;
    pass_(seed, [&](const Dataset& batch) {
      if (index++ < kept_.size()) return visit(kept_[index - 1]);
      PlacedRows placed(state_, batch, RowsWithWeight(batch), job_);
      const bool fits = placed.cells() <= room_;
      room_ = fits ? room_ - placed.cells() : 0;
      if (!fits && placed.size() < state_.rows) return visit(placed);
      kept_.push_back(std::move(placed));
      return visit(kept_.back());
    });
  }

  Survey TakeSurvey() {
    SurveySums sums;
    ForEach(std::nullopt, [&](const PlacedRows& placed) {
      sums.Add(state_, placed, job_);
      return true;
    });
    return std::move(sums).Finish(state_);
  }

 private:
  const BatchPass& pass_;
  size_t room_;
  const CardState& state_;
  Job& job_;
  std::vector<PlacedRows> kept_;
};

// Zeros do not count, so that dense and sparse rows get the same batches, and so the same model.
size_t BatchCount(const Matrix& matrix, RowList rows, Job& job) {
  if (matrix.stored_values() <= kMostCellsAtOnce) return 1;
  std::atomic<size_t> cells = 0;
  job.ForRanges(rows.size(), RowWork(matrix), [&](size_t begin, size_t end) {
    size_t own = 0;
    for (const uint32_t row : rows.subspan(begin, end - begin)) own += CountNonZeros(matrix, row);
    cells += own;
  });
  return cells <= kMostCellsAtOnce ? 1 : DivideUp(cells, kBatchCells);
}

void NoteGiveaways(const CardState& state, const ScorecardOptions& options, Job& job) {
  if (state.giveaways.empty()) return;
  std::vector<std::string> names;
  names.reserve(state.giveaways.size());
  for (const uint32_t j : state.giveaways)
    names.push_back(j < options.names.size() ? options.names[j] : fmt::format("x{}", j + 1));
  job.Note(Code::kLeak,
           fmt::format(
               "{} all but gives the label away by itself. If it is known only after the outcome, "
               "the model will fail on new rows; then leave it out with {}",
               (names.size() == 1 ? "the column " : "each of the columns ") + ListOf(names, 5),
               Mention(Option::kIgnore)));
}

}  // namespace

Buffer<uint32_t> RowsWithWeight(const Dataset& batch) {
  Buffer<uint32_t> rows = ListRows(batch);
  if (batch.weights.empty()) return rows;
  const auto is_weightless = [&](uint32_t row) { return batch.weights[row] == 0; };
  rows.resize(
      static_cast<size_t>(std::remove_if(rows.begin(), rows.end(), is_weightless) - rows.begin()));
  return rows;
}

TrainResult ResultOfCard(const CardState& state, const Survey& survey, const TrainOptions& options,
                         Job& job) {
  NoteGiveaways(state, options.scorecard, job);
  TrainResult result = {.model = FinishCard(state, survey, options),
                        .updates = state.visits,
                        .epochs = DivideUp(state.visits, state.rows),
                        .stop_reason = state.visits == options.max_updates ? StopReason::kMaxUpdates
                                                                           : StopReason::kMaxEpochs,
                        .options = options};
  result.options.order = PresetOf(options.algorithm).order;
  return result;
}

TrainResult TrainScorecard(const BatchPass& pass, const TrainOptions& options, Job& job,
                           size_t kept_cells) {
  CardSummary summary;
  MeanRow means;
  pass(std::nullopt, [&](const Dataset& batch) {
    CheckOptionsFitData(options, batch);
    const Buffer<uint32_t> rows = RowsWithWeight(batch);
    summary.Add(batch, rows, job);
    // A card needs no means. Those of LIBSVM rows show later whether a matrix's indices are
    // shifted.
    if (options.measure_means && batch.features.is_sparse()) means.Add(batch.features, rows, job);
    return true;
  });
  if (std::ranges::any_of(summary.columns, &ColumnTally::gaps)) means = {};
  CardState state = StartCard(std::move(summary), options, job);
  PlacedBatches batches(pass, kept_cells, state, job);
  Survey survey;
  while (HasRoundsLeft(state)) {
    // A survey of a million categories is large, so no part is kept longer than it is needed.
    survey = {};
    survey = batches.TakeSurvey();
    BeginRound(survey, options, state, job);
    survey.residuals = {};
    while (VisitsDue(state) > 0) {
      job.Report(ShareDone(state));
      uint64_t due = VisitsDue(state);
      batches.ForEach(Random(options.seed, state.shuffles).Next(), [&](const PlacedRows& placed) {
        // A batch that holds all the rows is gone over again and again.
        const uint64_t visits = placed.size() == state.rows ? due : std::min(due, placed.size());
        MakeVisits(placed, visits, options, state, job.Nested());
        return (due -= visits) > 0;
      });
    }
  }
  if (state.rows <= kFewRows && !options.max_updates) {
    pass(std::nullopt, [&](const Dataset& batch) {
      const Buffer<uint32_t> rows = RowsWithWeight(batch);
      if (rows.size() == state.rows) SeparateFewRows(batch, rows, state, job.Nested());
      return true;
    });
  }
  TrainResult result = ResultOfCard(state, survey, options, job);
  result.model.schema.means = means.Values();
  return result;
}

TrainResult TrainScorecard(const Dataset& data, const TrainOptions& options, Job& job) {
  if (SuitsTextCard(data, options)) return TrainTextCard(data, options, job);
  const Buffer<uint32_t> rows = ListRows(data);
  const size_t count = BatchCount(data.features, rows, job);
  // Short runs of rows are dealt out, each round from a batch that chance picks. So a batch is a
  // fair sample even of a file that is sorted, or that repeats a pattern.
  const size_t run = std::clamp<size_t>(rows.size() / count / 256, 1, 64);
  const auto pass = [&](std::optional<uint64_t>, const auto& visit) {
    Buffer<uint32_t> dealt;
    for (size_t part = 0; part < count; ++part) {
      dealt.clear();
      for (size_t round = 0; round * count * run < rows.size(); ++round) {
        const size_t first = (round * count + (part + Random::Mix(round) % count) % count) * run;
        if (first < rows.size())
          dealt.append(RowList(rows).subspan(first, std::min(run, rows.size() - first)));
      }
      Dataset batch = data;
      batch.subset = dealt;
      if (!dealt.empty() && !visit(batch)) return;
    }
  };
  // Keeping half of the cells adds a quarter to the memory that the rows take as doubles.
  const size_t kept_cells = std::max(kMostCellsAtOnce, data.features.stored_values() / 2);
  return TrainScorecard(pass, options, job, kept_cells);
}

}  // namespace novikoff
