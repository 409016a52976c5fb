// The pages of a model, of its evaluation, and of separability.
#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "novikoff/report.h"
#include "report/html/card_page.h"
#include "report/html/scene.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"
#include "separability/certificate_file.h"

namespace novikoff {
namespace {

constexpr size_t kMostPictures = 12;
constexpr size_t kMostMarkedRows = 300;

std::string SeparabilityHeadline(const Certificate& certificate) {
  const std::vector<Separability>& results = certificate.results;
  if (results.size() > 1) {
    const auto count =
        std::count_if(results.begin(), results.end(),
                      [](const Separability& result) { return result.separable == true; });
    return fmt::format("A hyperplane was found to separate {} of the {} classes from the rest.",
                       count, results.size());
  }
  const Separability& result = results[0];
  if (result.separable == true) {
    return fmt::format(
        "The classes are linearly separable, with a margin of {}. PLA needs at most {} updates.",
        Number(result.margin, 4), Number(std::floor(result.novikoff_bound * (1 + 1e-9))));
  }
  if (result.separable == false && !result.has_bias)
    return "No hyperplane through the origin separates the classes.";
  if (!result.separable) return "The budget ran out before separability was decided.";
  return fmt::format(
      "The classes are not linearly separable{}. {} show that their convex hulls meet.",
      result.exact ? "" : ", to within rounding", Count(result.rows.size(), "row"));
}

void WriteProof(JsonWriter& json, const SeparabilityRun& run, Separability result,
                const Spelling& spell, const Context& context) {
  json.Field("class", result.positive);
  json.Field("verdict", DescribeVerdict(result, spell));
  if (result.separable == false) json.Field("reason", DescribeWitness(run, result));
  const std::vector<double> meeting = MeetingPoint(run, result);
  json.Field("all_marked", result.rows.size());
  result.rows.resize(std::min(result.rows.size(), kMostMarkedRows));

  RowSample sample;
  sample.Offer(run.rows.data.features, run.rows.data.labels);
  for (const WeightedRow& row : result.rows) sample.Insist(run.rows.data, row.row);
  const LinearModel plane = {std::exchange(result.weights, {}), {result.bias}};
  const Scene scene(sample, run.certificate.schema, result.separable == true ? &plane : nullptr,
                    false, context);
  scene.WriteView(json);
  WriteSeparability(json, result, false);
  if (result.separable == true)
    json.Key("separator").Object([&] { scene.WriteLines(json, plane); });
  if (result.separable == false && result.has_bias)
    json.Field("meeting", scene.Place(Matrix::Dense(meeting.data(), 1, meeting.size()), 0, 0));
}

}  // namespace

std::string ModelHtml(const Model& model) {
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  PageHeading heading = {
      "model",
      fmt::format("The model tells {} apart by {}.", Count(classes.size(), "class", "classes"),
                  Count(model.feature_count, "feature")),
      {{"Classes", ListOf(classes)}, {"Decision", DescribeDecision(model)}},
      classes};
  if (!model.algorithm.empty()) heading.facts.emplace_back("Algorithm", model.algorithm);
  if (const std::string text = DescribeModel(model); !text.empty())
    heading.facts.emplace_back("Model", text);
  if (model.scorecard() != nullptr) return CardPage(heading, model, nullptr, "");
  return MakePage(heading, [&](JsonWriter& json) { WritePageScorecard(json, model, nullptr); });
}

std::string EvalHtml(const EvalResult& result, const Model& model, const Context& context) {
  Job(context).Begin("Drawing");
  const Evaluation& evaluation = result.evaluation;
  const std::string file = BareName(result.name);
  const std::vector<uint64_t> class_rows = ClassRows(evaluation);
  const double majority = MajorityShare(class_rows);
  PageHeading heading = {
      file,
      fmt::format(
          "The model gets {} of the {} rows right, against {} for always guessing the majority.",
          Percent(evaluation.accuracy()), Grouped(evaluation.rows), Percent(majority)),
      {{"Data",
        DescribeData(file, evaluation.rows, model.schema, model.feature_count, model.class_count)},
       {"Label", DescribeLabel(model.schema, class_rows)}},
      ClassNames(model.schema, model.class_count)};
  heading.AddNotes(result.notes, {result.name}, PlainSpelling);
  if (model.scorecard() != nullptr) return CardPage(heading, model, &result, "given");
  return MakePage(heading, [&](JsonWriter& json) {
    if (result.sample) {
      const Scene scene(*result.sample, model.schema, SinglePlane(model), false, context);
      scene.WriteView(json);
      json.Key("model").Object([&] { scene.WriteModel(json, model); });
    }
    WritePageScorecard(json, model, result.sample.get());
    WriteQuality(json, result, model, "given");
  });
}

std::string SeparabilityHtml(const SeparabilityRun& run, const Spelling& spell,
                             const Context& context) {
  Job(context).Begin("Drawing");
  const Certificate& certificate = run.certificate;
  const std::string file = BareName(run.name);
  PageHeading heading = {
      file,
      SeparabilityHeadline(certificate),
      {{"Data", DescribeData(file, certificate.rows, certificate.schema, certificate.feature_count,
                             certificate.class_count)},
       {"Label", DescribeLabel(certificate.schema, ClassRows(run.rows.data))}},
      certificate.schema.classes};
  const auto drawn =
      std::span(certificate.results).first(std::min(certificate.results.size(), kMostPictures));
  if (drawn.size() < certificate.results.size())
    heading.facts.emplace_back("Pictures",
                               fmt::format("only of the first {} classes", drawn.size()));
  return MakePage(heading, [&](JsonWriter& json) {
    json.Key("proofs").Objects(
        drawn, [&](const Separability& result) { WriteProof(json, run, result, spell, context); });
  });
}

}  // namespace novikoff
