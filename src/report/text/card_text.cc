#include "report/text/card_text.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"
#include "table/feature_map.h"

namespace novikoff {
namespace {

std::string PointsCell(double points, bool has_bands) {
  const std::string text = fmt::format("{:+.{}f}", points, has_bands ? 0 : 3);
  return text.find_first_of("123456789") == std::string::npos ? "0" : text;
}

double Share(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

std::string DecilesText(const Roc& roc, const Evaluation& evaluation, const std::string& positive) {
  TextTable table("r");
  table.AddRow({"Decile", "Rows", "Probabilities", "Predicted", "Actual", "Found so far"});
  uint64_t found = 0;
  for (size_t k = 0; k < roc.deciles.size(); ++k) {
    const Decile& decile = roc.deciles[k];
    found += decile.positives;
    table.AddRow({std::to_string(k + 1), Grouped(decile.rows),
                  fmt::format("{} to {}", Percent(decile.least), Percent(decile.most)),
                  Percent(decile.mean), Percent(Share(decile.positives, decile.rows)),
                  Percent(Share(found, evaluation.rows_of(1)))});
  }
  return fmt::format("\nThe share of {}, from the likeliest tenth of the rows down\n{}", positive,
                     table.Text());
}

std::string CutOffsText(const Roc& roc, const Evaluation& evaluation, double own_threshold,
                        const std::string& positive) {
  constexpr std::array kShown = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,  0.2, 0.3,
                                 0.4,   0.5,   0.6,   0.7,  0.8,  0.9,  0.95, 0.99};
  const Evaluation::ClassCounts& counts = evaluation.by_class[1];
  std::vector<CutOffOutcome> outcomes = {
      {own_threshold, counts.right, counts.predicted - counts.right}};
  std::ranges::copy_if(roc.cut_offs, std::back_inserter(outcomes), [&](const CutOffOutcome& other) {
    const uint64_t flagged = other.true_positives + other.false_positives;
    return std::ranges::contains(kShown, other.threshold) && flagged > 0 &&
           Share(flagged, evaluation.rows) < 0.95 &&
           std::abs(other.threshold - own_threshold) > 1e-9;
  });
  std::ranges::sort(outcomes, {}, &CutOffOutcome::threshold);

  TextTable table("rrrrrrl");
  table.AddRow(
      {"Cut-off", "Predicted " + positive, "Recall", "Precision", "False alarms", "Accuracy"});
  for (const auto& [threshold, right, wrong] : outcomes) {
    table.AddRow({Percent(threshold), Percent(Share(right + wrong, evaluation.rows)),
                  Percent(Share(right, counts.rows)),
                  right + wrong == 0 ? "-" : Percent(Share(right, right + wrong)),
                  Percent(Share(wrong, evaluation.rows_of(0))),
                  Percent(Share(right + evaluation.rows_of(0) - wrong, evaluation.rows)),
                  threshold == own_threshold ? "<- the model's" : ""});
  }
  return "\nWhat other cut-offs would do\n" + table.Text();
}

// A table of terms by classes would be nearly all noise.
std::string TermsByClass(const CardColumn& column, const std::vector<std::string>& classes) {
  TextTable table("ll");
  table.AddRow({"Class", "Terms of " + column.name + ", and their points"});
  std::vector<const CardLine*> lines;
  lines.reserve(column.lines.size());
  for (const CardLine& line : column.lines) lines.push_back(&line);
  const std::span top = std::span(lines).first(std::min<size_t>(5, lines.size()));
  for (size_t p = 0; p < classes.size(); ++p) {
    std::ranges::partial_sort(
        lines, lines.begin() + std::ssize(top), {},
        [&](const CardLine* line) { return std::pair(-line->points[p], line); });
    std::vector<std::string> terms;
    for (const CardLine* line : top)
      terms.push_back(fmt::format("{} {:+.1f}", Quoted(line->value), line->points[p]));
    table.AddRow({classes[p], fmt::format("{}", fmt::join(terms, ", "))});
  }
  return table.Text();
}

}  // namespace

std::string CardText(const Model& model, const Spelling& spell) {
  const ScorecardModel& card = *model.scorecard();
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  Summary summary;
  summary.Add("Points", DescribePoints(model));
  summary.Add("Decision", DescribeDecision(model));
  if (!card.has_bands)
    summary.Add("Rows", "are the training rows from a line's number up to the next line's");
  constexpr size_t kMostTerms = 50;
  if (HasText(model.schema)) {
    summary.Add("Text", fmt::format("shows its most telling terms, and {} has all. A term's "
                                    "points count by its share in the row's text",
                                    spell(Option::kJson, "")));
  }
  const std::vector<CardColumn> columns =
      CardOf(model, SIZE_MAX, model.class_count > 2 ? SIZE_MAX : kMostTerms);
  for (const double sign : {1, -1}) {
    std::vector<std::string> names;
    for (const CardColumn& column : columns) {
      if (column.direction == sign) names.push_back(column.name);
    }
    if (!names.empty())
      summary.Add(sign > 0 ? "Increasing" : "Decreasing",
                  ListOf(names, names.size()) + ", by constraint");
  }
  TextTable table("lrlr");
  const auto add_row = [&](std::vector<std::string> cells, std::span<const double> points,
                           std::string rows) {
    for (const double value : points) cells.push_back(PointsCell(value, card.has_bands));
    cells.push_back(std::move(rows));
    table.AddRow(cells);
  };
  std::vector<std::string> heading = {"Column", "Importance", "Value"};
  for (size_t p = 0; p < model.plane_count(); ++p)
    heading.push_back(model.class_count == 2 ? "Points" : classes[p]);
  add_row(heading, {}, "Rows");
  add_row({"(base)", "", ""}, card.base_points, "");
  if (model.class_count > 2 && HasCosts(card)) add_row({"(cut-off)", "", ""}, card.cut_offs, "");
  std::string by_class;
  for (const CardColumn& column : columns) {
    if (column.is_text && model.class_count > 2) {
      by_class += "\n" + TermsByClass(column, classes);
      continue;
    }
    std::vector<std::string> cells = {
        column.name, fmt::format("{:.{}f}", column.importance, card.has_bands ? 1 : 3), ""};
    for (const CardLine& line : column.lines) {
      cells[2] = line.value;
      add_row(cells, line.points, Grouped(static_cast<uint64_t>(line.rows)));
      cells = {"", "", ""};
    }
  }
  const bool is_all_text =
      model.class_count > 2 && std::ranges::all_of(columns, &CardColumn::is_text);
  return summary.Text() + (is_all_text ? "" : "\n" + table.Text()) + by_class;
}

std::string ProbabilitiesText(const EvalResult& result, const Model& model) {
  if (!result.roc || result.roc->deciles.empty()) return "";
  const std::string positive = Quoted(ClassNames(model.schema, 2)[1]);
  return DecilesText(*result.roc, result.evaluation, positive) +
         CutOffsText(*result.roc, result.evaluation, ThresholdOf(model), positive);
}

}  // namespace novikoff
