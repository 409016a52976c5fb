#include <fmt/format.h>

#include <cmath>
#include <set>

#include "export/literals.h"
#include "model/model_check.h"
#include "model/scorecard/lines.h"
#include "novikoff/error.h"
#include "novikoff/export.h"
#include "table/category_finder.h"
#include "table/encoder.h"

namespace novikoff {
namespace {

std::vector<std::string> VariantsOf(const std::string& word) {
  if (word.empty()) return {};
  const std::optional<double> number = ParsePlainNumber(word);
  if (!number)
    return {Fold(word), word.ends_with('.') ? word.substr(0, word.size() - 1) : word + "."};
  std::vector<std::string> variants = {word + ".0", NumberText(*number), "+" + NumberText(*number)};
  for (int decimals = 1; decimals <= 4; ++decimals)
    variants.push_back(fmt::format("{:.{}f}", *number, decimals));
  return variants;
}

// Besides the categories, it tries the ways in which a database may hold them: 1.0 for 1, true for
// yes, and the words for a missing cell. The model's own finder says which they stand for.
void AddSpellings(const Column& source, const Schema& schema, const ExportedModel& model,
                  ExportedColumn& column) {
  std::set<std::string> folded;
  std::vector<std::string> words = source.categories;
  for (const std::string& category : source.categories)
    column.keeps_case = !folded.insert(Fold(category)).second || column.keeps_case;
  words.append_range(model.missing_words);
  words.insert(words.end(), {"NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "true", "yes", "y", "t",
                             "1", "false", "no", "n", "f", "0"});
  for (size_t k = 0, count = words.size(); k < count; ++k)
    std::ranges::move(VariantsOf(words[k]), std::back_inserter(words));
  const MissingWords missing(schema.missing);
  const CategoryFinder finder(source, missing);
  std::set<std::string> listed;
  for (const std::string& word : words) {
    const int32_t place = finder.Find(word);
    if (place >= 0 && listed.insert(column.keeps_case ? word : LowerAscii(word)).second)
      column.spellings.emplace_back(word, place);
  }
  // An empty cell is a category if training had any, and else it is like an unseen one.
  const size_t planes = model.biases.size();
  const auto line = std::min(static_cast<size_t>(finder.Find("")), source.categories.size());
  for (size_t p = 0; p < planes; ++p) column.points.push_back(column.points[line * planes + p]);
}

ExportedColumn LinearColumn(const Model& model, const FeatureBlock& block) {
  const std::vector<double>& means = model.schema.means;
  const bool is_number = block.encoding == Encoding::kNumber;
  ExportedColumn column = {block.column->name,
                           is_number ? ColumnKind::kLine : ColumnKind::kCategories};
  const auto add_line = [&](const StandIn& features) {
    for (size_t p = 0; p < model.plane_count(); ++p) {
      double& points = column.points.emplace_back();
      for (const auto& [feature, value] : features)
        points += model.linear()->weights[p * model.feature_count + feature] * value;
    }
  };
  for (size_t k = 0; k < block.count; ++k) add_line({{block.first + k, 1}});
  add_line(is_number ? StandIn{{block.first, means.empty() ? NAN : means[block.first]}}
                     : StandInFor(block, means));
  return column;
}

ExportedColumn ColumnOfCard(const ScorecardModel& card, const FeatureBlock& block) {
  const ColumnLines lines(card.layout, block.first);
  if (lines.is_category() && block.column->categories.size() != lines.end() - lines.first())
    throw DataError("the categories of this model have no names, so it cannot be exported");
  ExportedColumn column = {
      block.column->name,
      lines.is_category() ? ColumnKind::kCategories
                          : (card.has_bands ? ColumnKind::kSteps : ColumnKind::kCurve),
      {&card.layout.knots[lines.first()],
       &card.layout.knots[lines.first()] + (lines.knots_end() - lines.first())}};
  const auto add_line = [&](Position position) {
    for (size_t p = 0; p < card.base_points.size(); ++p)
      column.points.push_back(PointsAt(card, position, p));
  };
  for (uint32_t line = lines.first();
       line < (lines.is_category() ? lines.end() : lines.knots_end()); ++line)
    add_line({line});
  add_line(lines.Find(NAN));
  return column;
}

}  // namespace

ExportedModel Exported(const Model& model) {
  const Context context;
  Job job(context);
  CheckModel(model, job);
  CheckSchema(model.schema, model.feature_count, model.class_count);
  const Schema& schema = model.schema;
  if (HasText(schema))
    throw DataError(
        "a model that reads a column of text cannot be exported; score it with novikoff");
  ExportedModel exported = {.classes = ClassNames(schema, model.class_count),
                            .zero_is_positive = model.zero_is_positive,
                            .missing_words = {""},
                            .missing_numbers = MissingWords(schema.missing).numbers()};
  for (const std::string& word : schema.missing.value_or(
           std::vector<std::string>(std::begin(kMissingWords), std::end(kMissingWords)))) {
    if (!word.empty()) exported.missing_words.push_back(word);
  }
  const FeatureMap map(schema, model.feature_count);
  VisitPredictor(
      model,
      [&](const LinearModel& linear) {
        exported.biases = linear.biases;
        for (const FeatureBlock& block : map.blocks())
          exported.columns.push_back(LinearColumn(model, block));
      },
      [](const KernelModel&) {
        throw DataError(
            "a kernel or voted model cannot be exported; only a linear model or a scorecard can");
      },
      [](const NetworkModel&) {
        throw DataError("a network cannot be exported; only a linear model or a scorecard can");
      },
      [&](const ScorecardModel& card) {
        for (size_t p = 0; p < model.plane_count(); ++p) {
          exported.biases.push_back(card.bias(p));
          exported.offsets.push_back(card.cut_offs[p] - EvenPoints(card));
        }
        exported.log_odds_per_point = LogOddsPerPoint(card);
        for (const FeatureBlock& block : map.blocks())
          exported.columns.push_back(ColumnOfCard(card, block));
      });
  std::set<std::string_view> names;
  for (size_t k = 0; k < exported.columns.size(); ++k) {
    ExportedColumn& column = exported.columns[k];
    if (column.name.empty() || !names.insert(column.name).second) {
      throw DataError(
          fmt::format("an export needs a name of its own for each column, and {} is none; "
                      "rename it, and train again",
                      Quoted(column.name)));
    }
    if (column.kind == ColumnKind::kCategories)
      AddSpellings(*map.blocks()[k].column, schema, exported, column);
  }
  return exported;
}

}  // namespace novikoff
