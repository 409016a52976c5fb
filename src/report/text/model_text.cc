// The text of `eval` and `explain`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "novikoff/report.h"
#include "report/linear_points.h"
#include "report/phrases.h"
#include "report/text/card_text.h"
#include "report/text/text_layout.h"

namespace novikoff {
namespace {

constexpr size_t kMostLines = 20;

std::string Signed(double value, int digits = 6) {
  return (value > 0 ? "+" : "") + Number(value, digits);
}

std::string ConfusionText(const Evaluation& evaluation, const std::vector<std::string>& classes) {
  if (classes.size() > 30) return "";
  TextTable table("lr");
  std::vector<std::string> heading = {"True \\ predicted"};
  heading.append_range(classes);
  table.AddRow(heading);
  for (size_t truth = 0; truth < classes.size(); ++truth) {
    std::vector<std::string> cells = {classes[truth]};
    for (size_t k = 0; k < classes.size(); ++k)
      cells.push_back(std::to_string(evaluation.confusion[truth * classes.size() + k]));
    table.AddRow(cells);
  }
  return "\nConfusion matrix\n" + table.Text();
}

std::string SupportText(const Model& model, const KernelModel& expansion, const Spelling& spell) {
  std::vector<Term> terms = expansion.terms;
  std::stable_sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
    return std::abs(a.coefficient) > std::abs(b.coefficient);
  });
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  TextTable table("rlr");
  table.AddRow({"Training row", "Score of", "Weight"});
  for (const Term& term : std::span(terms).first(std::min(terms.size(), kMostLines))) {
    table.AddRow({std::to_string(expansion.support_rows[term.support] + 1),
                  classes[model.class_count == 2 ? 1 : term.plane], Signed(term.coefficient)});
  }
  return "The heaviest support rows\n" + table.Text() +
         fmt::format(
             "\nA kernel model has no points per column. Given rows, `{}` explains one decision.\n",
             spell(Option::kCommand, "explain"));
}

std::string PointsText(const Model& model) {
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  const bool has_means = !model.schema.means.empty();
  const int digits = DigitsOfPoints(model);
  TextTable table("llr");
  std::vector<std::string> cells = {"Column", "Value"};
  for (size_t p = 0; p < model.plane_count(); ++p)
    cells.push_back(model.class_count == 2 ? "Points" : classes[p]);
  if (has_means) cells.emplace_back("Typical");
  table.AddRow(cells);
  const std::vector<ScorecardLine> lines = ScorecardLines(model);
  for (size_t j = 0; j < lines.size(); ++j) {
    const ScorecardLine& line = lines[j];
    const bool continues = j > 0 && !line.category.empty() && lines[j - 1].column == line.column;
    cells = {continues ? "" : line.column, line.category.empty() ? "per unit" : line.category};
    for (const double points : line.points) cells.push_back(Signed(points, digits));
    if (has_means)
      cells.push_back(line.category.empty() ? Number(line.typical)
                                            : Percent(line.typical) + " of rows");
    table.AddRow(cells);
  }
  const std::vector<double>& biases = model.linear()->biases;
  if (model.class_count > 2) {
    cells = {"(bias)", ""};
    for (const double bias : biases) cells.push_back(Signed(bias, digits));
    table.AddRow(cells);
    return "Add up each class's points, and predict the class with the most.\n\n" + table.Text();
  }
  return fmt::format("Add up the points. Predict {} if they {} the threshold of {}, else {}.\n\n{}",
                     Quoted(classes[1]), model.zero_is_positive ? "reach" : "exceed",
                     Number(-biases[0], digits), Quoted(classes[0]), table.Text());
}

bool IsVoted(const Model& model) {
  const auto* expansion = std::get_if<KernelModel>(&model.predictor);
  return expansion != nullptr && !expansion->votes.empty();
}

constexpr std::string_view kVotedNote =
    "A vote is not a sum, so these figures are for the mean of the voters, which it follows "
    "closely.\n";

}  // namespace

std::string EvalText(const EvalResult& result, const Model& model) {
  const Evaluation& evaluation = result.evaluation;
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  Summary summary;
  summary.Add("Data", DescribeData(result.name, evaluation.rows, model.schema, model.feature_count,
                                   model.class_count));
  summary.Add("Accuracy", DescribeErrors(evaluation));
  if (result.roc)
    summary.Add("ROC AUC", fmt::format("{:.4f}, with {} as the positive class", result.roc->area,
                                       Quoted(classes[1])));
  if (result.roc) summary.Add("KS", fmt::format("{:.4f}", result.roc->ks));
  if (const auto loss = evaluation.log_loss())
    summary.Add("Log loss", fmt::format("{:.4f}", *loss));
  TextTable table("lr");
  table.AddRow({"Class", "Rows", "Precision", "Recall", "F1"});
  for (size_t k = 0; k < classes.size(); ++k) {
    table.AddRow({classes[k], std::to_string(evaluation.rows_of(k)),
                  Percent(evaluation.precision(k)), Percent(evaluation.recall(k)),
                  Percent(evaluation.f1(k))});
  }
  return summary.Text() + ConfusionText(evaluation, classes) + "\n" + table.Text() +
         ProbabilitiesText(result, model);
}

std::string ScorecardText(const Model& model, const Spelling& spell) {
  const Model additive = MeanOfVotes(model);
  Summary summary;
  const std::string description = model.scorecard() == nullptr ? DescribeModel(model) : "";
  if (!description.empty()) summary.Add("Model", description);
  return summary.Text() + std::string(IsVoted(model) ? kVotedNote : "") +
         (description.empty() ? "" : "\n") +
         VisitPredictor(
             additive, [&](const LinearModel&) { return PointsText(additive); },
             [&](const KernelModel& expansion) { return SupportText(additive, expansion, spell); },
             [&](const ScorecardModel&) { return CardText(additive, spell); },
             [](const NetworkModel&) {
               return std::string("A network has no points per column.\n");
             });
}

std::string ExplanationText(const Explanation& explanation, const Model& model, size_t row) {
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  const bool by_column = VisitPredictor(
      model, [](const LinearModel&) { return true; },
      [](const KernelModel& expansion) { return expansion.kernel.type == KernelType::kLinear; },
      [](const ScorecardModel&) { return true; }, [](const NetworkModel&) { return false; });
  const std::string winner = Quoted(classes[static_cast<size_t>(explanation.predicted)]);
  const std::string up =
      model.class_count == 2 ? classes[1] : classes[static_cast<size_t>(explanation.predicted)];
  const std::string down =
      model.class_count == 2 ? classes[0] : classes[static_cast<size_t>(explanation.runner_up)];
  Summary summary;
  summary.Add(
      "Row " + std::to_string(row + 1),
      model.class_count == 2
          ? fmt::format("is predicted {}, with a score of {}", winner, Number(explanation.score))
          : fmt::format("is predicted {}, with a lead of {} over {}", winner,
                        Number(explanation.score), Quoted(down)));
  const char* baseline = !by_column                     ? "the bias is"
                         : model.scorecard() != nullptr ? "the median training row scores"
                         : model.schema.means.empty()   ? "a row of zeros scores"
                                                        : "a typical training row scores";
  if (model.scorecard() != nullptr && model.class_count == 2) {
    const std::vector<double> both =
        Probabilities(model, {explanation.score, explanation.baseline});
    const auto text = [](double probability) {
      return (probability < 0.001   ? "under "
              : probability > 0.999 ? "over "
                                    : "") +
             Percent(std::clamp(probability, 0.001, 0.999));
    };
    summary.Add("", fmt::format("its probability of {} is {}, against {} for the median row",
                                Quoted(up), text(both[0]), text(both[1])));
  }
  summary.Add("Baseline", fmt::format("{} {}; the contributions add up to the difference, {}",
                                      baseline, Number(explanation.baseline),
                                      Signed(explanation.score - explanation.baseline)));

  TextTable table("lrrrl");
  table.AddRow({by_column ? "Column" : "Support", by_column ? "Value" : "Kernel value",
                by_column ? "Typical" : "", "Contribution", "Towards"});
  const size_t count = explanation.contributions.size();
  const size_t shown = count > (by_column ? 3 : 1) * kMostLines ? kMostLines : count;
  double rest = 0;
  for (size_t i = 0; i < count; ++i) {
    const Contribution& entry = explanation.contributions[i];
    const bool is_number = entry.category.empty();
    rest += i < shown ? 0 : entry.contribution;
    if (i >= shown) continue;
    table.AddRow({entry.feature,
                  !is_number ? entry.category
                             : (std::isnan(entry.number) ? "(missing)" : Number(entry.number)),
                  is_number && by_column ? Number(entry.typical) : entry.typical_category,
                  Signed(entry.contribution),
                  entry.contribution == 0 ? "" : (entry.contribution > 0 ? up : down)});
  }
  if (shown < count)
    table.AddRow({fmt::format("{} more", Grouped(count - shown)), "", "", Signed(rest)});
  return summary.Text() + std::string(IsVoted(model) ? kVotedNote : "") + "\n" + table.Text();
}

}  // namespace novikoff
