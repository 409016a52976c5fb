#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "novikoff/report.h"
#include "pipeline/history.h"
#include "pipeline/scoring.h"
#include "report/descendant_phrases.h"
#include "report/html/card_page.h"
#include "report/html/scene.h"
#include "report/json/json_report.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

// On more rows, a search for a separator that PLA has not found would take too long.
constexpr size_t kMostSearchedRows = 20'000;

// The best separator, if Novikoff's theorem covers this run.
std::optional<Separability> FindBestSeparator(const Dataset& data, const TrainResult& result,
                                              const Context& context) {
  const TrainOptions& options = result.options;
  const bool is_textbook = !IsDescendant(options) && options.margin == 0.0 &&
                           options.scale == Scale::kNone && options.bias && !options.init &&
                           options.kernel == KernelType::kLinear && options.class_weights.empty() &&
                           data.weights.empty();
  const bool may_be_separable =
      result.stop_reason == StopReason::kConverged || data.features.rows <= kMostSearchedRows;
  if (!is_textbook || !may_be_separable || data.class_count > 2 ||
      PresetOf(options.algorithm).form == FormKind::kSearch)
    return std::nullopt;
  Separability found = CheckSeparability(data, {.budget = 1e9}, context);
  return found.margin_is_maximal() ? std::optional(std::move(found)) : std::nullopt;
}

// In degrees, between (w, b) and the separator. Zero weights have no direction.
std::optional<double> AngleTo(const Separability& best, const LinearModel& plane) {
  const double bias = plane.biases[0];
  const double square = std::inner_product(plane.weights.begin(), plane.weights.end(),
                                           plane.weights.begin(), bias * bias);
  const double dot = std::inner_product(plane.weights.begin(), plane.weights.end(),
                                        best.weights.begin(), bias * best.bias);
  if (square == 0) return std::nullopt;
  return Rounded(std::acos(std::clamp(dot / std::sqrt(square), -1.0, 1.0)) * 180 /
                 std::numbers::pi);
}

// After t updates the cosine is at least sqrt(t) gamma / R.
double AngleLimit(const Separability& best, double updates) {
  return Rounded(std::acos(std::min(1.0, std::sqrt(updates / best.novikoff_bound))) * 180 /
                 std::numbers::pi);
}

void WriteTheorem(JsonWriter& json, const Separability& best) {
  constexpr int kSteps = 200;
  json.Key("theorem").Object([&] {
    json.Field("radius", best.radius);
    json.Field("margin", best.margin);
    json.Field("bound", best.novikoff_bound);
    json.Key("limit").Array([&] {
      for (int step = 0; step <= kSteps; ++step) {
        // The steps crowd towards the end, where the curve is steep.
        const double updates =
            std::pow(best.novikoff_bound, 1 - std::pow(1 - 1.0 * step / kSteps, 2));
        json.Value(Spot{updates, AngleLimit(best, updates)});
      }
    });
  });
}

std::string Headline(const TrainingRun& run) {
  const Evaluation& training = run.training.evaluation;
  const auto share = [](const Evaluation& evaluation, std::string_view kind) {
    if (evaluation.errors == 0)
      return fmt::format("all {} {} rows", Grouped(evaluation.rows), kind);
    return fmt::format("{} of the {} {} rows", Percent(evaluation.accuracy()),
                       Grouped(evaluation.rows), kind);
  };
  std::string text = "The model gets " + share(training, "training");
  if (run.test) text += " and " + share(run.test->evaluation, "test");
  text += " right";
  if (run.cross_validation) {
    text += fmt::format(", and {} in cross-validation, against {} for always guessing the majority",
                        Percent(run.cross_validation->accuracy),
                        Percent(run.cross_validation->baseline));
  }
  if (!PresetOf(run.result.options.algorithm).should_converge) return text + ".";
  const bool converged = run.result.stop_reason == StopReason::kConverged;
  return fmt::format("{}. Training {} after {}.", text,
                     converged ? "converged" : "reached its budget",
                     Count(run.result.updates, "update"));
}

PageHeading HeadingOf(const TrainingRun& run, const Spelling& spell) {
  const Model& model = run.result.model;
  const std::string file = BareName(run.training.name);
  PageHeading heading = {file, Headline(run), {}, model.schema.classes};
  heading.facts = {{"Data", DescribeData(file, run.training.evaluation.rows, model.schema,
                                         model.feature_count, model.class_count)},
                   {"Label", DescribeLabel(model.schema, ClassRows(run.training.evaluation))},
                   {"Method", DescribeMethod(run.result)},
                   {"Stopped", DescribeStop(run.result, spell)}};
  if (run.result.options.algorithm == Algorithm::kFewestErrors)
    heading.facts.emplace_back("Bound", DescribeBound(run));
  for (auto& fact : DescribeSvm(run.result)) heading.facts.push_back(std::move(fact));
  if (const std::string text = DescribeModel(model); !text.empty())
    heading.facts.emplace_back("Model", text);
  if (const std::string next = NextStep(run, spell); !next.empty())
    heading.facts.emplace_back("Next", next);
  heading.AddNotes(run.training.notes, {run.training.name, run.test ? run.test->name : ""}, spell);
  return heading;
}

std::string TrainedCardPage(const TrainingRun& run, const Spelling& spell) {
  PageHeading heading = HeadingOf(run, spell);
  std::erase_if(heading.facts, [](const auto& fact) { return fact.first == "Stopped"; });
  const Model& model = run.result.model;
  if (run.test) return CardPage(heading, model, &*run.test, "test");
  if (run.cross_validation) {
    heading.facts.emplace_back(
        "Held out",
        fmt::format(
            "in {}-fold cross-validation, each row by a scorecard that was not trained on it",
            run.cross_validation->fold_accuracies.size()));
    return CardPage(heading, model, &run.cross_validation->held_out, "held-out");
  }
  heading.facts.emplace_back(
      "Held out", fmt::format("no rows, so these figures flatter the model; train with {}",
                              spell(Option::kCv, "5")));
  return CardPage(heading, model, &run.training, "training");
}

void WriteUpdates(JsonWriter& json, const TrainResult& result, const History& history,
                  const Scene& scene, const Context& context) {
  const Dataset& data = history.rows.data;
  const std::optional<Separability> best = FindBestSeparator(data, result, context);
  json.Key("frames").Objects(history.frames, [&](const Frame& frame) {
    json.Field("update", frame.update);
    json.Field("epoch", frame.epoch);
    json.Field("row", frame.row + 1);
    json.Field("label", data.labels[frame.row]);
    json.Field("spot", scene.Place(data.features, frame.row, frame.row));
    if (frame.after.linear() != nullptr)
      json.Key("before").Object([&] { scene.WriteLines(json, frame.before); });
    json.Key("after").Object([&] { scene.WriteModel(json, frame.after); });
    if (frame.kept) json.Key("kept").Object([&] { scene.WriteModel(json, *frame.kept); });
    if (!frame.alpha.empty()) json.Field("alpha", frame.alpha);
    if (!best) return;
    json.Field("angle", AngleTo(*best, *frame.after.linear()));
    json.Field("angle_limit", AngleLimit(*best, static_cast<double>(frame.update)));
  });
  if (best) WriteTheorem(json, *best);
}

}  // namespace

std::string TrainingHtml(const TrainingRun& run, const Spelling& spell, const Context& context) {
  Job(context).Begin("Drawing");
  const TrainResult& result = run.result;
  const Model& model = result.model;
  if (model.scorecard() != nullptr) return TrainedCardPage(run, spell);
  const RowSample* sample = run.training.sample.get();
  return MakePage(HeadingOf(run, spell), [&](JsonWriter& json) {
    json.Field("algorithm", result.options.algorithm);
    json.Field("updates", result.updates);
    if (sample != nullptr) {
      const Scene scene(*sample, model.schema, SinglePlane(model), model.linear() != nullptr,
                        context);
      scene.WriteView(json);
      json.Key("model").Object([&] {
        scene.WriteModel(json, model);
        if (result.svm) scene.WriteSupport(json, result.svm->support_rows);
      });
      if (run.history) WriteUpdates(json, result, *run.history, scene, context);
    }
    WritePageScorecard(json, model, sample);
    EvalResult quality = run.test.value_or(run.training);
    if (!run.test && run.history)
      quality.roc = MeasureRows(model, run.history->rows.data, context).roc;
    WriteQuality(json, quality, model, run.test ? "test" : "training");
    if (run.repeats) WriteRepeats(json, *run.repeats);
  });
}

}  // namespace novikoff
