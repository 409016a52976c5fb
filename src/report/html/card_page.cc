#include "report/html/card_page.h"

#include <fmt/format.h>

#include "report/html/scene.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

constexpr size_t kMostColumns = 48;
constexpr size_t kMostCategories = 16;
constexpr size_t kMostPageTerms = 30;
constexpr size_t kMostPlanes = 30;
// A rarer category or term might name a person.
constexpr double kFewestNamedRows = 5;

// The commonest categories, and then the others as one line with their mean points.
void PoolRareCategories(CardColumn& column, std::vector<double>& pooled_points) {
  std::vector<CardLine>& lines = column.lines;
  std::ranges::stable_sort(lines, std::greater(), &CardLine::rows);
  size_t named = 0;
  while (named < std::min(lines.size(), kMostCategories) && lines[named].rows >= kFewestNamedRows)
    ++named;
  if (named == lines.size()) return;
  double rows = 0;
  for (const CardLine& line : std::span(lines).subspan(named)) {
    rows += line.rows;
    for (size_t p = 0; p < pooled_points.size() && line.rows > 0; ++p)
      pooled_points[p] += (line.points[p] - pooled_points[p]) * line.rows / rows;
  }
  const std::string name = fmt::format("({})", Count(lines.size() - named, "other"));
  lines.resize(named);
  lines.push_back({name, NAN, pooled_points, rows});
}

void WriteColumn(JsonWriter& json, CardColumn column, size_t planes) {
  std::vector<double> pooled_points(planes);
  if (column.is_text) {
    std::erase_if(column.lines, [](const CardLine& line) { return line.rows < kFewestNamedRows; });
  } else if (column.is_category) {
    PoolRareCategories(column, pooled_points);
  }
  json.Field("name", column.name);
  json.Field("is_category", column.is_category);
  json.Field("is_text", column.is_text);
  json.Field("direction", column.direction);
  json.Field("importance", Rounded(column.importance));
  json.Key("lines").Objects(column.lines, [&](const CardLine& line) {
    json.Field("value", line.value);
    json.Field("knot", line.knot);
    json.Key("points").Array([&] {
      for (const double points : line.points) json.Value(Rounded(points));
    });
    json.Field("rows", line.rows);
  });
}

std::string HeadlineOf(const EvalResult& measured, std::string_view rows_name) {
  const Evaluation& evaluation = measured.evaluation;
  const std::string rows =
      fmt::format("On {} {} rows, the scorecard", Grouped(evaluation.rows), rows_name);
  const std::string right =
      fmt::format("gets {} right, against {} for always guessing the majority.",
                  Percent(evaluation.accuracy()), Percent(MajorityShare(ClassRows(evaluation))));
  if (!measured.roc) return rows + " " + right;
  return fmt::format("{} has an AUC of {:.3f}. It {}", rows, measured.roc->area, right);
}

}  // namespace

std::string CardPage(PageHeading heading, const Model& model, const EvalResult* measured,
                     std::string_view rows_name) {
  const ScorecardModel& card = *model.scorecard();
  if (measured != nullptr) heading.headline = HeadlineOf(*measured, rows_name);
  return MakePage(heading, [&](JsonWriter& json) {
    if (measured != nullptr) WriteQuality(json, *measured, model, rows_name);
    if (model.plane_count() > kMostPlanes) return;
    json.Key("card").Object([&] {
      json.Field("has_bands", card.has_bands);
      json.Field("points", DescribePoints(model));
      json.Field("decision", DescribeDecision(model));
      json.Field("base_points", card.base_points);
      if (HasCosts(card)) json.Field("cut_offs", card.cut_offs);
      if (model.class_count == 2) json.Field("threshold", ThresholdOf(model));
      json.Field("all_columns", FeatureMap(model.schema, model.feature_count).blocks().size());
      json.Key("columns").Objects(
          CardOf(model, kMostColumns, kMostPageTerms),
          [&](const CardColumn& column) { WriteColumn(json, column, model.plane_count()); });
    });
  });
}

}  // namespace novikoff
