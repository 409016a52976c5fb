#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "novikoff/report.h"
#include "report/descendant_phrases.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

// Longer vectors would not fit on a line of the table of updates.
constexpr size_t kMostShown = 12;

std::string GramText(const TrainingRun& run) {
  const size_t rows = run.training.evaluation.rows;
  TextTable table("r");
  for (size_t i = 0; i < rows; ++i) {
    std::vector<std::string> cells;
    cells.reserve(rows);
    for (size_t j = 0; j < rows; ++j) cells.push_back(Number(run.gram[i * rows + j]));
    table.AddRow(cells);
  }
  return "Gram matrix\n" + table.Text() + "\n";
}

std::string TraceText(const std::vector<TraceStep>& trace, const TrainResult& result,
                      const Spelling& spell) {
  if (trace.empty()) return "";
  const TraceStep& first = trace.front();
  const bool shows_weights =
      first.planes.biases.size() == 1 && first.planes.weights.size() <= kMostShown;
  const bool shows_alpha = !first.alpha.empty() && first.alpha.size() <= kMostShown;
  const bool shows_own_alpha =
      !first.alpha.empty() && !shows_alpha && result.model.class_count == 2;
  TextTable table("r");
  const auto add_row = [&](const TraceStep& step, bool is_heading) {
    std::vector<std::string> cells;
    const auto add = [&](const char* heading, const std::string& value) {
      cells.push_back(is_heading ? heading : value);
    };
    add("Update", std::to_string(step.update));
    add("Epoch", std::to_string(step.epoch));
    add("Row", std::to_string(step.row + 1));
    add("Label", result.model.schema.classes[static_cast<size_t>(step.label)]);
    if (shows_alpha) add("alpha", Tuple(step.alpha));
    if (shows_own_alpha) add("Row's alpha", Number(step.alpha[step.row]));
    if (shows_weights) add("w", Tuple(step.planes.weights));
    if (step.planes.biases.size() == 1) add("b", Number(step.planes.biases[0]));
    if (step.errors) add("Errors", std::to_string(*step.errors));
    if (step.pocket_errors) add("In the pocket", std::to_string(*step.pocket_errors));
    table.AddRow(cells);
  };
  add_row(first, true);
  for (const TraceStep& step : trace) add_row(step, false);
  const uint64_t left = result.updates - trace.size();
  return table.Text() + (left > 0 ? fmt::format("  ... and {} more ({})\n\n", Grouped(left),
                                                spell(Option::kTraceLimit, ""))
                                  : "\n");
}

std::string DescribeSpread(const Spread& spread) {
  return fmt::format("mean {}, median {}, standard deviation {}, from {} to {}",
                     Number(spread.mean, spread.mean < 1000 ? 4 : 8), Number(spread.median, 8),
                     Number(spread.deviation, spread.deviation < 1000 ? 3 : 8),
                     Number(spread.least, 8), Number(spread.most, 8));
}

std::string Histogram(std::string_view title, const Spread& spread) {
  constexpr uint64_t kLongestBar = 40;
  if (spread.bins.empty()) return "";
  const uint64_t tallest = *std::max_element(spread.bins.begin(), spread.bins.end());
  TextTable table("rrl");
  table.AddRow({fmt::format("{} from", title), "Runs"});
  for (size_t bin = 0; bin < spread.bins.size(); ++bin) {
    table.AddRow({Number(spread.first_bin + static_cast<double>(bin) * spread.bin_width, 8),
                  std::to_string(spread.bins[bin]),
                  std::string((spread.bins[bin] * kLongestBar + tallest - 1) / tallest, '#')});
  }
  return "\n" + table.Text();
}

std::string RepeatsText(const Repeats& repeats, uint64_t seed) {
  Summary summary;
  summary.Add("Runs", fmt::format("{}, with seeds {} to {}; the model above is the first",
                                  Grouped(repeats.count), seed, seed + repeats.count - 1));
  summary.Add("Updates", DescribeSpread(repeats.updates));
  summary.Add("Training", "error rate: " + DescribeSpread(repeats.training_error));
  if (repeats.test_error) summary.Add("Test", "error rate: " + DescribeSpread(*repeats.test_error));
  std::string histograms = Histogram("Updates", repeats.updates);
  if (repeats.test_error) histograms += Histogram("Test error", *repeats.test_error);
  if (histograms.empty()) histograms = Histogram("Training error", repeats.training_error);
  return "\n" + summary.Text() + histograms;
}

void AddPlanes(const TrainingRun& run, const LinearModel& linear, const Spelling& spell,
               Summary& summary) {
  const Model& model = run.result.model;
  if (model.class_count > 2 && linear.weights.size() > 64) {
    return summary.Add(
        "Model",
        fmt::format("a linear score for each class; `{}` lists the weights of a saved model",
                    spell(Option::kCommand, "explain")));
  }

  for (size_t p = 0; p < model.plane_count(); ++p) {
    const std::string name =
        model.class_count == 2 ? "score" : fmt::format("score({})", model.schema.classes[p]);
    summary.AddPieces(
        p == 0 ? "Model" : "",
        Formula(name,
                std::span(linear.weights).subspan(p * model.feature_count, model.feature_count),
                linear.biases[p], model.schema, run.digits));
  }
}

void AddModel(const TrainingRun& run, const Spelling& spell, Summary& summary) {
  const TrainResult& result = run.result;
  const Model& model = result.model;
  VisitPredictor(
      model, [&](const LinearModel& linear) { AddPlanes(run, linear, spell, summary); },
      [&](const KernelModel& expansion) {
        summary.Add("Model", DescribeExpansion(model, expansion));
      },
      [&](const ScorecardModel&) { summary.Add("Model", DescribeModel(model)); },
      [&](const NetworkModel&) { summary.Add("Model", DescribeModel(model)); });
  summary.Add("", DescribeDecision(model));
  if (!result.alpha.empty() && result.alpha.size() <= kMostShown)
    summary.Add("", "alpha = " + Tuple(result.alpha));
}

}  // namespace

std::string TrainingText(const TrainingRun& run, const Spelling& spell) {
  const Model& model = run.result.model;
  const Evaluation& training = run.training.evaluation;
  Summary summary;
  summary.Add("Data", DescribeData(run.training.name, training.rows, model.schema,
                                   model.feature_count, model.class_count));
  summary.Add("Label", DescribeLabel(model.schema, ClassRows(training)));
  const auto add_quality = [&](const EvalResult& result) {
    if (const std::string text = DescribeQuality(result, model); !text.empty())
      summary.Add("", text);
  };
  if (const auto& folds = run.cross_validation) {
    const auto [least, most] =
        std::minmax_element(folds->fold_accuracies.begin(), folds->fold_accuracies.end());
    summary.Add("Held out",
                fmt::format("{} right in {}-fold cross-validation ({} to {} by fold), against a "
                            "baseline of {} for always guessing the majority class",
                            Percent(folds->accuracy), folds->fold_accuracies.size(),
                            Percent(*least), Percent(*most), Percent(folds->baseline)));
    add_quality(folds->held_out);
  }
  if (run.test) {
    summary.Add("Test",
                fmt::format("{} of {}", DescribeErrors(run.test->evaluation), run.test->name));
    add_quality(*run.test);
  }
  // Only the courses speak of the loss.
  const bool is_textbook = PresetOf(run.result.options.algorithm).should_converge;
  summary.Add("Training", DescribeErrors(training) +
                              (is_textbook ? "; perceptron loss " + Number(training.loss) : ""));
  if (model.has_probabilities()) add_quality(run.training);
  if (MadeItsPasses(run.result)) {
    summary.Add("Method",
                DescribeMethod(run.result) + ", " + Count(run.result.epochs, "pass", "passes"));
  } else {
    summary.Add("Method", DescribeMethod(run.result));
    summary.Add("Stopped", DescribeStop(run.result, spell));
    if (run.result.options.algorithm == Algorithm::kFewestErrors)
      summary.Add("Bound", DescribeBound(run));
  }
  for (const auto& [name, text] : DescribeSvm(run.result)) summary.Add(name, text);
  AddModel(run, spell, summary);
  if (const std::string next = NextStep(run, spell); !next.empty()) summary.Add("Next", next);
  return (run.gram.empty() ? "" : GramText(run)) +
         (run.trace ? TraceText(*run.trace, run.result, spell) : "") + summary.Text() +
         (run.repeats ? RepeatsText(*run.repeats, run.result.options.seed) : "");
}

}  // namespace novikoff
