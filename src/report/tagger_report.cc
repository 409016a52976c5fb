// What taggers and segmenters have to tell, as text and as JSON.
#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "novikoff/report.h"
#include "report/text/text_layout.h"

namespace novikoff {
namespace {

constexpr size_t kMostShownFeatures = 4;

bool IsSegmenter(const Tagger& tagger) { return tagger.kind == TokenKind::kCharacters; }

std::string DescribeSize(const Tagger& tagger, uint64_t sequences, uint64_t tokens) {
  return fmt::format("{}, {}", Count(sequences, IsSegmenter(tagger) ? "sentence" : "sequence"),
                     Count(tokens, IsSegmenter(tagger) ? "character" : "token"));
}

std::string DescribeTagger(const Tagger& tagger) {
  const std::string features = Count(tagger.feature_count(), "feature");
  if (IsSegmenter(tagger)) return "a segmenter of " + features;
  return fmt::format("a tagger of {}, with {}: {}{}", features, Count(tagger.tags.size(), "tag"),
                     ListOf(tagger.tags, 6),
                     tagger.is_constrained ? ". Its spans are always well formed" : "");
}

std::string DescribeQuality(const TagEvaluation& evaluation, const Tagger& tagger) {
  const SpanCounts all = evaluation.all_spans();
  std::string text =
      fmt::format("{:.2f}% of {} right", 100 * evaluation.accuracy(),
                  Count(evaluation.tokens, IsSegmenter(tagger) ? "character" : "token"));
  if (!evaluation.has_spans) return text;
  return fmt::format("{}; {} F1 {:.2f}% (precision {:.2f}%, recall {:.2f}%)", text,
                     IsSegmenter(tagger) ? "word" : "span", 100 * all.f1(), 100 * all.precision(),
                     100 * all.recall());
}

void WriteScores(JsonWriter& json, const std::string& prefix, const SpanCounts& counts) {
  json.Field(prefix + "precision", counts.precision());
  json.Field(prefix + "recall", counts.recall());
  json.Field(prefix + "f1", counts.f1());
}

void WriteQuality(JsonWriter& json, const std::string& prefix, const TagEvaluation& evaluation) {
  json.Field(prefix + "accuracy", evaluation.accuracy());
  if (evaluation.has_spans) WriteScores(json, prefix + "span_", evaluation.all_spans());
}

void WriteTagger(JsonWriter& json, const Tagger& tagger) {
  json.Field("tags", tagger.tags);
  json.Field("columns", tagger.columns);
  json.Field("features", tagger.feature_count());
}

const std::string& NameOfTag(const Tagger& tagger, int32_t tag) {
  return tagger.tags[static_cast<size_t>(tag)];
}

}  // namespace

std::string TrainingText(const TaggerRun& run) {
  Summary summary;
  summary.Add(
      "Data",
      run.name + ": " + DescribeSize(run.tagger, run.sequences, run.tokens) +
          (run.tagger.columns > 1 ? fmt::format(" of {} columns", run.tagger.columns) : ""));
  if (run.test) summary.Add("Test", DescribeQuality(*run.test, run.tagger));
  if (run.cross_validation)
    summary.Add("Held out",
                "in cross-validation, " + DescribeQuality(*run.cross_validation, run.tagger));
  summary.Add("Method", "structured averaged perceptron, " + Count(run.epochs, "pass", "passes"));
  summary.Add("Model", DescribeTagger(run.tagger));
  return summary.Text();
}

std::string TaggerText(const Tagger& tagger) {
  Summary summary;
  summary.Add("Model", DescribeTagger(tagger));
  summary.Add("Features",
              "are stored as hashes, so only a sentence can show them; give one to explain");
  return summary.Text();
}

std::string EvalText(const TagEvaluation& evaluation, const Tagger& tagger) {
  Summary summary;
  summary.Add("Data", DescribeSize(tagger, evaluation.sequences, evaluation.tokens));
  summary.Add("Accuracy", DescribeQuality(evaluation, tagger));
  if (IsSegmenter(tagger)) return summary.Text();
  TextTable table("lr");
  table.AddRow({evaluation.has_spans ? "Type" : "Tag", evaluation.has_spans ? "Spans" : "Tokens",
                "Precision", "Recall", "F1"});
  for (const auto& [type, counts] : evaluation.by_type)
    table.AddRow({type, Grouped(counts.gold), Percent(counts.precision()), Percent(counts.recall()),
                  Percent(counts.f1())});
  return summary.Text() + "\n" + table.Text();
}

std::string ExplanationText(const std::vector<TokenExplanation>& tokens, const Tagger& tagger) {
  TextTable table("lllrl");
  table.AddRow({"Token", "Tag", "Runner-up", "Lead", "Largest contributions to the lead"});
  for (const TokenExplanation& token : tokens) {
    std::string features;
    for (const auto& [name, amount] :
         std::span(token.contributions)
             .first(std::min(token.contributions.size(), kMostShownFeatures)))
      features += fmt::format("{}{} ({:+.1f})", features.empty() ? "" : ", ", name, amount);
    table.AddRow({token.token, NameOfTag(tagger, token.tag), NameOfTag(tagger, token.runner_up),
                  fmt::format("{:.1f}", token.lead()), features});
  }
  return table.Text();
}

std::string TrainingJson(const TaggerRun& run) {
  return JsonObjectOf([&](JsonWriter& json) {
    json.Field("sequences", run.sequences);
    json.Field("tokens", run.tokens);
    json.Field("epochs", run.epochs);
    WriteTagger(json, run.tagger);
    if (run.test) WriteQuality(json, "test_", *run.test);
    if (run.cross_validation) WriteQuality(json, "cv_", *run.cross_validation);
  });
}

std::string TaggerJson(const Tagger& tagger) {
  return JsonObjectOf([&](JsonWriter& json) { WriteTagger(json, tagger); });
}

std::string EvalJson(const TagEvaluation& evaluation) {
  return JsonObjectOf([&](JsonWriter& json) {
    json.Field("sequences", evaluation.sequences);
    json.Field("tokens", evaluation.tokens);
    json.Field("errors", evaluation.errors);
    WriteQuality(json, "", evaluation);
    json.Key("by_type").Objects(evaluation.by_type, [&](const auto& entry) {
      json.Field("type", entry.first);
      json.Field("count", entry.second.gold);
      WriteScores(json, "", entry.second);
    });
  });
}

std::string PredictionsJson(const Tagger& tagger, const Sequences& sequences,
                            std::span<const int32_t> tags) {
  return JsonObjectOf([&](JsonWriter& json) {
    json.Key("predictions").Array([&] {
      for (size_t k = 0; k < sequences.size(); ++k) {
        std::vector<std::string_view> items;
        for (size_t t = sequences.start(k); t < sequences.start(k + 1); ++t)
          items.push_back(NameOfTag(tagger, tags[t]));
        json.Value(IsSegmenter(tagger) ? WordsOf(tagger, sequences, k, tags) : items);
      }
    });
  });
}

std::string ExplanationJson(const std::vector<TokenExplanation>& tokens, const Tagger& tagger) {
  return JsonObjectOf([&](JsonWriter& json) {
    json.Key("tokens").Objects(tokens, [&](const TokenExplanation& token) {
      json.Field("token", token.token);
      json.Field("prediction", NameOfTag(tagger, token.tag));
      json.Field("runner_up", NameOfTag(tagger, token.runner_up));
      json.Field("score", token.lead());
      json.Key("contributions").Objects(token.contributions, [&](const auto& entry) {
        json.Field("feature", entry.first);
        json.Field("contribution", entry.second);
      });
    });
  });
}

}  // namespace novikoff
