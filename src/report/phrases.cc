#include "report/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/rows.h"
#include "base/text.h"
#include "novikoff/names.h"
#include "novikoff/report.h"
#include "report/descendant_phrases.h"
#include "report/text/text_layout.h"
#include "table/feature_map.h"
#include "train/plan/presets.h"

namespace novikoff {
namespace {

std::string DescribeKernel(const Kernel& kernel) {
  switch (kernel.type) {
    case KernelType::kPoly:
      return fmt::format("({} x.z + {})^{}", Number(kernel.gamma), Number(kernel.coef0),
                         kernel.degree);
    case KernelType::kRbf:
      return fmt::format("exp(-{} |x - z|^2)", Number(kernel.gamma));
    case KernelType::kLinear:
      return "x.z";
    default:
      return "precomputed";
  }
}

// "row 3", "the segment between rows 1 and 4", and so on.
std::string DescribeHull(const std::vector<size_t>& rows) {
  if (rows.size() == 1) return fmt::format("row {}", rows[0]);
  if (rows.size() == 2) return fmt::format("the segment between rows {} and {}", rows[0], rows[1]);
  if (rows.size() == 3)
    return fmt::format("the triangle of rows {}, {} and {}", rows[0], rows[1], rows[2]);
  return fmt::format("the convex hull of {} rows", rows.size());
}

size_t RarerClass(const Evaluation& evaluation) {
  return evaluation.rows_of(1) <= evaluation.rows_of(0) ? 1 : 0;
}

// With a rare class, a good model may be no more often right than the commonest guess, so it is
// judged by its ranking too.
std::string AdviceOnLearning(const TrainingRun& run, const Spelling& spell) {
  const EvalResult& judged =
      run.test ? *run.test : (run.cross_validation ? run.cross_validation->held_out : run.training);
  const Evaluation& evaluation = judged.evaluation;
  const bool is_scorecard = run.result.model.scorecard() != nullptr;
  if (judged.roc && judged.roc->area >= 0.6) {
    const size_t rarer = RarerClass(evaluation);
    if (evaluation.recall(rarer) >= 0.25) return "";
    const std::string ways =
        is_scorecard
            ? fmt::format("`{}` or `{}` moves the cut-off, and `{}` shows what each would do",
                          spell(Option::kThreshold, ""), spell(Option::kCost, ""),
                          spell(Option::kCommand, "eval"))
            : fmt::format("`{}` attends to a rare class", spell(Option::kClassWeight, "balanced"));
    return fmt::format(
        "The model can rank the rows, with an AUC of {:.2f}, but its recall of {} is only {}. {}.",
        judged.roc->area, Quoted(run.result.model.schema.classes[rarer]),
        Percent(evaluation.recall(rarer)), ways);
  }
  if (evaluation.accuracy() > MajorityShare(ClassRows(evaluation)) || evaluation.errors == 0)
    return "";
  constexpr const char* kVerdict = "This is no better than always guessing the commonest class.";
  if (run.result.model.network() != nullptr) return kVerdict;
  return fmt::format("{} `{}` can learn a boundary that no sum over the columns can.", kVerdict,
                     run.result.options.algorithm == Algorithm::kAdaline
                         ? spell(Option::kAlgorithm, "network")
                         : spell(Option::kKernel, "rbf"));
}

std::string DescribeCard(const Model& model, const ScorecardModel& card) {
  std::vector<std::string> names;
  const size_t columns = FeatureMap(model.schema, model.feature_count).blocks().size();
  size_t lines = card.rows.size();
  // A term is stored with a line for its absence, which no one is shown.
  for (const Column& column : model.schema.columns) lines -= column.terms.size();
  for (const CardColumn& column : CardOf(model, 5, 0)) names.push_back(Quoted(column.name));
  return fmt::format(
      "a scorecard of {}{}. By importance: {}{}", Count(lines, "line"),
      card.has_bands ? " and whole points" : "", fmt::join(names, ", "),
      columns > names.size() ? " and " + Grouped(columns - names.size()) + " more" : "");
}

}  // namespace

std::string DescribeData(const std::string& file, uint64_t rows, const Schema& schema,
                         size_t features, size_t classes) {
  const auto columns = static_cast<size_t>(
      std::count_if(schema.columns.begin(), schema.columns.end(), GivesFeatures));
  return fmt::format("{}: {}, {}{}, {}", file, Count(rows, "row"), Count(features, "feature"),
                     columns == 0 || columns == features ? "" : " from " + Count(columns, "column"),
                     Count(classes, "class", "classes"));
}

std::string DescribeLabel(const Schema& schema, std::span<const uint64_t> class_rows) {
  const std::vector<std::string> classes = ClassNames(schema, class_rows.size());
  std::string place =
      schema.source == Source::kLibsvm ? "the first item of each line" : "given apart";
  for (size_t j = 0; j < schema.columns.size(); ++j) {
    if (schema.columns[j].role != Role::kLabel) continue;
    place =
        fmt::format("column {}{}", j + 1,
                    schema.has_header ? fmt::format(" ({})", Quoted(schema.columns[j].name)) : "");
  }
  if (classes.size() > 2) return fmt::format("{}: {}", place, ListOf(classes));
  return fmt::format("{}: {} is positive ({}), {} is negative ({})", place, Quoted(classes[1]),
                     Count(class_rows[1], "row"),
                     schema.rest.empty() ? Quoted(classes[0]) : "the rest",
                     Count(class_rows[0], "row"));
}

std::string DescribeMethod(const TrainResult& result) {
  const TrainOptions& options = result.options;
  const Preset& preset = PresetOf(options.algorithm);
  std::string text(preset.title);
  if (IsScorecard(options)) return fmt::format("{}, by soft updates, seed {}", text, options.seed);
  if (options.kernel != KernelType::kLinear)
    text += fmt::format(", {} kernel", NameOf(options.kernel));
  const bool is_search = preset.form == FormKind::kSearch;
  if (!is_search) {
    text +=
        fmt::format(", {} order, features {}, {}", NameOf(options.order.value_or(Order::kCyclic)),
                    options.scale == Scale::kStandard ? "standardised" : "as given",
                    IsDescendant(options) ? DescribeSteps(options) : "eta " + Number(options.eta));
  }
  if (options.margin > 0.0) text += ", margin " + Number(options.margin.value_or(0), 4);
  if (!options.bias) text += ", no bias";
  if (is_search || (options.order != Order::kCyclic && options.order != Order::kRestart))
    text += fmt::format(", seed {}", options.seed);
  return text;
}

bool MadeItsPasses(const TrainResult& result) {
  const Preset& preset = PresetOf(result.options.algorithm);
  return !preset.should_converge && preset.form != FormKind::kSearch && !result.svm &&
         result.losses.empty() && result.stop_reason == StopReason::kMaxEpochs;
}

std::string DescribeBound(double errors, double lower_bound, bool is_optimal, bool is_weighted) {
  if (errors == 0) return "optimal, with no errors";
  if (is_weighted) {
    return fmt::format(
        "{}it is proved that the wrong rows of every hyperplane weigh at least {}; this one's "
        "weigh {}",
        is_optimal ? "optimal: " : "", Number(lower_bound, 12), Number(errors, 12));
  }
  const std::string bound = Count(static_cast<uint64_t>(lower_bound), "error");
  return is_optimal
             ? "optimal: it is proved that no hyperplane has fewer than " + bound
             : fmt::format("it is proved that every hyperplane has at least {}; this one has {}",
                           bound, Grouped(static_cast<uint64_t>(errors)));
}

std::string DescribeBound(const TrainingRun& run) {
  const TrainResult& result = run.result;
  return DescribeBound(result.errors, result.lower_bound, result.optimal,
                       result.errors != static_cast<double>(run.training.evaluation.errors) ||
                           result.lower_bound != std::floor(result.lower_bound));
}

std::string DescribeStop(const TrainResult& result, const Spelling& spell) {
  if (MadeItsPasses(result))
    return fmt::format("after its {}, with {}", Count(result.epochs, "pass", "passes"),
                       Count(result.updates, "update"));
  if (PresetOf(result.options.algorithm).form == FormKind::kSearch) {
    return fmt::format(
        "after {}{}", Count(result.updates, "line search", "line searches"),
        result.optimal ? ""
                       : fmt::format("; a larger {} may prove more", spell(Option::kBudget, "")));
  }
  const std::string reasons[] = {
      result.svm ? "converged, as the duality gap is within the tolerance"
                 : "converged, as a whole pass needed no update",
      fmt::format("it reached the limit on epochs ({})", spell(Option::kMaxEpochs, "")),
      fmt::format("it reached the limit on updates ({})", spell(Option::kMaxUpdates, "")),
      result.losses.empty() ? "no progress" : "the loss had stopped falling"};
  return fmt::format("after {} in {}: {}{}", Count(result.updates, "update"),
                     Count(result.epochs, "epoch"),
                     reasons[static_cast<size_t>(result.stop_reason)], DescribeBestEpoch(result));
}

std::string NextStep(const TrainingRun& run, const Spelling& spell) {
  const TrainOptions& options = run.result.options;
  const Preset& preset = PresetOf(options.algorithm);
  if (run.needs_bias) {
    return fmt::format(
        "Only a bias separates these classes: no hyperplane through the origin does. Train without "
        "`{}`.",
        spell(Option::kNoBias, ""));
  }
  if (std::string advice = AdviceOnSvm(run, spell); !advice.empty()) return advice;
  if ((preset.keeper == KeeperKind::kAveraged || preset.rule != RuleKind::kPerceptron) &&
      options.kernel == KernelType::kLinear && options.class_weights.empty())
    return AdviceOnLearning(run, spell);
  if (!preset.should_converge || options.kernel != KernelType::kLinear ||
      run.result.stop_reason == StopReason::kConverged || run.training.evaluation.errors == 0) {
    return "";
  }
  if (!options.bias) {
    return fmt::format(
        "With `{}`, PLA stops only if a hyperplane through the origin strictly separates the "
        "classes. Try a "
        "bias, or a "
        "higher `{}`.",
        spell(Option::kNoBias, ""), spell(Option::kMaxEpochs, ""));
  }
  const bool is_pocket = preset.keeper == KeeperKind::kPocket;
  return fmt::format(
      "PLA stops only if a hyperplane separates the classes. `{}` proves whether one does. If none "
      "does, `{}` {}.",
      spell(Option::kCommand, "separable"),
      spell(Option::kAlgorithm, is_pocket ? "fewest-errors" : "pocket"),
      is_pocket ? "searches harder than pocket" : "keeps the best weights that it meets");
}

std::vector<std::string> ColumnsLeftOut(const Schema& schema) {
  std::vector<std::string> names;
  for (const Column& column : schema.columns) {
    if (!GivesFeatures(column) && column.role != Role::kLabel) names.push_back(column.name);
  }
  return names;
}

std::string DescribeErrors(const Evaluation& evaluation) {
  return fmt::format("{} in {} ({} right)", Count(evaluation.errors, "error"),
                     Count(evaluation.rows, "row"), Percent(evaluation.accuracy()));
}

std::string DescribeQuality(const EvalResult& result, const Model& model) {
  const Evaluation& evaluation = result.evaluation;
  std::vector<std::string> parts;
  if (result.roc) parts.push_back(fmt::format("AUC {:.3f}", result.roc->area));
  if (const auto loss = evaluation.log_loss())
    parts.push_back(fmt::format("log loss {:.3f}", *loss));
  if (model.class_count == 2) {
    const size_t rarer = RarerClass(evaluation);
    parts.push_back(fmt::format("recall of {} {}", Quoted(ClassNames(model.schema, 2)[rarer]),
                                Percent(evaluation.recall(rarer))));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool HasCosts(const ScorecardModel& card) {
  return std::ranges::min(card.cut_offs) != std::ranges::max(card.cut_offs);
}

std::string DescribePoints(const Model& model) {
  const bool has_bands = model.scorecard()->has_bands;
  const std::string positive = Quoted(ClassNames(model.schema, model.class_count)[1]);
  std::string scale =
      model.class_count > 2 ? "Points are log-odds" : "The total is the log-odds of " + positive;
  if (has_bands) {
    scale = model.class_count > 2
                ? fmt::format("Every {} points double a class's odds", kPointsToDoubleOdds)
                : fmt::format(
                      "A total of {} is even odds, and every {} points more double the odds of {}",
                      kPointsAtEvenOdds, kPointsToDoubleOdds, positive);
  }
  return fmt::format(
      "add each column's points to the base. {}An unseen category, or a missing number that has no "
      "line, earns none. {}",
      has_bands ? ""
                : "A number between two lines earns points in proportion, and one beyond the "
                  "first or the last earns that line's. ",
      scale);
}

std::string DescribeExpansion(const Model& model, const KernelModel& expansion) {
  const std::string sum = fmt::format(
      "a weighted sum of K(x, z) = {} over {} z{}, plus a bias", DescribeKernel(expansion.kernel),
      Count(expansion.support_rows.size(), "support row"),
      expansion.scaling.empty() ? "" : ", on standardised features");
  if (expansion.votes.empty())
    return fmt::format("{} is {}", model.class_count == 2 ? "the score" : "each class's score",
                       sum);
  const auto voters = std::count_if(expansion.votes.begin(), expansion.votes.end(),
                                    [](double votes) { return votes > 0; });
  return fmt::format("a vote of {}, each {}", Count(static_cast<uint64_t>(voters), "perceptron"),
                     sum);
}

std::string DescribeModel(const Model& model) {
  return VisitPredictor(
      model, [](const LinearModel&) { return std::string(); },
      [&](const KernelModel& expansion) { return DescribeExpansion(model, expansion); },
      [&](const ScorecardModel& card) { return DescribeCard(model, card); },
      [&](const NetworkModel& network) { return DescribeNetwork(model, network); });
}

std::vector<std::string> Formula(std::string_view name, std::span<const double> weights,
                                 double bias, const Schema& schema, int digits) {
  constexpr size_t kMostTerms = 64;
  const size_t shown = weights.size() > kMostTerms ? 12 : weights.size();
  const std::vector<std::string> features = FeatureNames(schema, shown);
  std::vector<std::string> pieces = {fmt::format("{} =", name)};
  const auto add = [&](double weight, const std::string& feature) {
    const char* sign = pieces.size() == 1 ? (weight < 0 ? "-" : "") : (weight < 0 ? "- " : "+ ");
    pieces.push_back(sign + Number(std::abs(weight), digits) + feature);
  };
  for (size_t j = 0; j < shown; ++j) {
    const bool is_plain = features[j].find_first_of(" =+-*/") == std::string::npos &&
                          !features[j].empty() && !ParsePlainNumber(features[j]);
    add(weights[j], schema.source == Source::kLibsvm
                        ? "*x" + features[j]
                        : (is_plain ? "*" + features[j] : "*[" + features[j] + "]"));
  }
  if (shown < weights.size())
    pieces.push_back(fmt::format("+ ({} more terms)", Grouped(weights.size() - shown)));
  add(bias, "");
  return pieces;
}

std::string DescribeDecision(const Model& model) {
  if (model.class_count > 2 && model.scorecard() != nullptr) {
    return HasCosts(*model.scorecard())
               ? "predict the class whose total, less its cut-off, is the highest"
               : "predict the class with the highest total";
  }
  if (model.class_count > 2) return "predict the class with the highest score";
  const std::vector<std::string> classes = ClassNames(model.schema, 2);
  if (const ScorecardModel* card = model.scorecard()) {
    return fmt::format("predict {} if its probability {} {}, a total of {} points; else {}",
                       Quoted(classes[1]), model.zero_is_positive ? "reaches" : "exceeds",
                       Percent(ThresholdOf(model)), Number(card->cut_offs[0], 4),
                       Quoted(classes[0]));
  }
  return fmt::format("predict {} if score {} 0, else {}", Quoted(classes[1]),
                     model.zero_is_positive ? ">=" : ">", Quoted(classes[0]));
}

std::string DescribeVerdict(const Separability& result, const Spelling& spell) {
  if (!result.has_bias && result.exact) {
    return result.separable == true
               ? "yes: a hyperplane through the origin puts every row on its "
                 "own side, proved in exact arithmetic"
               : "no: no hyperplane through the origin strictly separates the classes; "
                 "proved in exact arithmetic";
  }
  if (result.separable == true)
    return "yes: a hyperplane puts every row on its own side, proved in exact arithmetic";
  if (result.exact)
    return "no: the classes' convex hulls meet, so no hyperplane separates them; proved in exact "
           "arithmetic";
  const std::string limit =
      fmt::format("it is proved only that no hyperplane has a margin above {}",
                  Number(result.margin_limit * 1.001, 3));
  return result.separable ? "no, to within the rounding of the input: " + limit
                          : fmt::format("undecided, as the budget ran out ({}): {}",
                                        spell(Option::kBudget, ""), limit);
}

std::vector<double> MeetingPoint(const SeparabilityRun& run, const Separability& result) {
  std::vector<double> point(run.rows.data.features.columns);
  for (const WeightedRow& row : result.rows) {
    ForEachValue(run.rows.data.features, row.row,
                 [&](size_t j, double value) { point[j] += row.weight * value; });
  }
  return point;
}

std::string DescribeWitness(const SeparabilityRun& run, const Separability& result) {
  if (!result.has_bias) {
    return fmt::format(
        "with the weights below, the y x of {} add up to zero, so w.(y x) cannot be positive for "
        "all",
        Count(result.rows.size(), "row"));
  }
  std::array<std::vector<size_t>, 2> sides;
  for (const WeightedRow& row : result.rows)
    sides[run.rows.data.labels[row.row] == result.positive ? 1 : 0].push_back(row.row + 1);
  const std::vector<std::string>& classes = run.certificate.schema.classes;
  const std::array<std::string, 2> names = {classes.size() == 2 ? Quoted(classes[0]) : "the rest",
                                            Quoted(classes[static_cast<size_t>(result.positive)])};
  if (result.rows.size() == 2) {
    return fmt::format("rows {} ({}) and {} ({}) are equal{} but have opposite labels", sides[1][0],
                       names[1], sides[0][0], names[0], result.exact ? "" : " to within rounding,");
  }
  const std::string place =
      run.rows.data.features.columns <= 6 ? " at " + Tuple(MeetingPoint(run, result)) : "";
  return fmt::format(
      "{} ({}) meets {} ({}){}{}. A hyperplane would have to put that point on both of its sides",
      DescribeHull(sides[1]), names[1], DescribeHull(sides[0]), names[0],
      sides[0].size() == 2 && sides[1].size() == 2 ? ": the two diagonals cross" : "", place);
}

}  // namespace novikoff
