#include "report/html/page_parts.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>

#include "base/files.h"
#include "matrix/checks.h"
#include "matrix/moments.h"
#include "novikoff/report.h"
#include "report/html/scene.h"
#include "report/json/json_report.h"
#include "report/linear_points.h"

namespace novikoff {
namespace {

constexpr size_t kMostTabledClasses = 30;
constexpr size_t kMostScorecardLines = 120;

// How far a line moves the score: a number per standard deviation, a category against its column's
// mean.
std::vector<double> Effects(const std::vector<ScorecardLine>& lines, const RowSample& sample) {
  const Context context;
  Job job(context);
  Moments moments(lines.size());
  moments.Add(sample.features(), ListRows({.features = sample.features()}), job);
  std::map<std::string, double> column_means;
  for (const ScorecardLine& line : lines)
    column_means[line.column] += line.typical * line.points[0];
  std::vector<double> effects;
  for (size_t j = 0; j < lines.size(); ++j) {
    const double points = lines[j].points[0];
    effects.push_back(lines[j].category.empty() ? points * std::sqrt(moments.Variance(j))
                                                : points - column_means[lines[j].column]);
  }
  return effects;
}

}  // namespace

void SaveReport(std::string_view report, const std::filesystem::path& path) {
  WriteFileAtomically(path, report);
}

std::string BareName(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

void PageHeading::AddNotes(const std::vector<Message>& messages,
                           const std::vector<std::string>& paths, const Spelling& spell) {
  for (const Message& message : messages) {
    std::string& text = notes.emplace_back(message.Text(spell));
    for (const std::string& path : paths) {
      const size_t folders = path.size() - BareName(path).size();
      for (size_t at = text.find(path); folders > 0 && at != std::string::npos;
           at = text.find(path))
        text.erase(at, folders);
    }
  }
}

const LinearModel* SinglePlane(const Model& model) {
  return model.class_count == 2 ? model.linear() : nullptr;
}

std::string MakePage(const PageHeading& heading,
                     const std::function<void(JsonWriter&)>& write_fields) {
  JsonWriter json;
  json.Object([&] {
    json.Field("version", Version());
    json.Field("file", heading.file);
    json.Field("headline", heading.headline);
    json.Key("facts").Objects(heading.facts, [&](const auto& fact) {
      json.Field("name", fact.first);
      json.Field("text", fact.second);
    });
    json.Field("classes", heading.classes);
    json.Field("notes", heading.notes);
    write_fields(json);
  });
  // With no '<' in it, no text of the user's can end the script element that holds it.
  std::string data;
  for (const char c : json.Take()) data += c == '<' ? std::string("\\u003c") : std::string(1, c);
  constexpr std::string_view kMark = "\"@DATA@\"";
  std::string page = kPageTemplate;
  return page.replace(page.find(kMark), kMark.size(), data);
}

void WriteQuality(JsonWriter& json, const EvalResult& result, const Model& model,
                  std::string_view rows_name) {
  if (model.class_count > kMostTabledClasses) return;
  json.Key("quality").Object([&] {
    json.Field("rows_name", rows_name);
    WriteEval(json, result, model);
    if (!result.roc) return;
    const std::vector<uint64_t>& confusion = result.evaluation.confusion;
    json.Field("operating_point", Spot{static_cast<double>(confusion[1]) /
                                           static_cast<double>(result.evaluation.rows_of(0)),
                                       result.evaluation.recall(1).value_or(0)});
    json.Key("roc").Array([&] {
      for (const RocPoint& point : result.roc->curve)
        json.Value(Spot{Rounded(point.false_positive_rate), Rounded(point.true_positive_rate)});
    });
  });
}

void WritePageScorecard(JsonWriter& json, const Model& model, const RowSample* sample) {
  if (model.linear() == nullptr || model.class_count > kMostTabledClasses) return;
  const std::vector<ScorecardLine> lines = ScorecardLines(model);
  std::vector<double> effects(lines.size());
  for (size_t i = 0; i < lines.size(); ++i) effects[i] = lines[i].points[0];
  if (sample != nullptr) effects = Effects(lines, *sample);
  // A long scorecard keeps its weightiest lines, in their order.
  std::vector<size_t> shown(lines.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::stable_sort(shown.begin(), shown.end(),
                   [&](size_t a, size_t b) { return std::abs(effects[a]) > std::abs(effects[b]); });
  shown.resize(std::min(shown.size(), kMostScorecardLines));
  std::sort(shown.begin(), shown.end());
  json.Key("scorecard").Object([&] {
    json.Field("digits", DigitsOfPoints(model));
    json.Field("all_lines", lines.size());
    json.Field("biases", model.linear()->biases);
    json.Field("zero_is_positive", model.zero_is_positive);
    json.Key("lines").Objects(shown, [&](size_t j) {
      json.Field("column", lines[j].column);
      json.Field("category", lines[j].category);
      json.Field("points", lines[j].points);
      if (sample != nullptr) json.Field("effect", effects[j]);
    });
  });
}

}  // namespace novikoff
