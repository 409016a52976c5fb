#include "pipeline/named_weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "novikoff/error.h"
#include "table/feature_map.h"
#include "table/layout.h"
#include "train/plan/setup.h"

namespace novikoff {
namespace {

// Training refuses the result unless the numbers are whole planes.
LinearModel PlanesOf(const std::vector<double>& numbers, size_t feature_count) {
  LinearModel planes;
  for (size_t i = 0; i < numbers.size(); ++i)
    ((i + 1) % (feature_count + 1) == 0 ? planes.biases : planes.weights).push_back(numbers[i]);
  return planes;
}

}  // namespace

LinearModel WarmStart(const Model& model, const Encoder& encoder) {
  Schema schema = encoder.schema();
  const size_t feature_count = encoder.feature_count();
  if (model.linear() == nullptr) {
    throw DataError(fmt::format("{} needs a linear model, such as that of {}",
                                Mention(Option::kInit), Mention(Option::kAlgorithm, "averaged")));
  }
  const std::vector<std::string> classes = ClassNames(model.schema, model.class_count);
  // A table that was read without labels is taken to have the model's.
  if (schema.classes.empty()) schema.classes = classes;
  const bool classes_match =
      classes.size() == schema.classes.size() &&
      std::all_of(classes.begin(), classes.end(), [&](const std::string& name) {
        return FindClass(schema.classes, name) < classes.size();
      });
  if (!classes_match)
    throw DataError(fmt::format("the starting model has the classes {}, but the data has {}",
                                ListOf(classes), ListOf(schema.classes)));

  std::multimap<std::string, size_t> unmatched;
  for (const std::string& name : FeatureNames(schema, feature_count))
    unmatched.emplace(MatchKey(name), unmatched.size());
  const double sign = model.class_count == 2 && FindClass(schema.classes, classes[1]) == 0 ? -1 : 1;
  const auto plane_of = [&](size_t p) {
    return model.class_count == 2 ? 0 : FindClass(schema.classes, classes[p]);
  };
  LinearModel init = {std::vector<double>(model.plane_count() * feature_count),
                      std::vector<double>(model.plane_count())};
  for (size_t p = 0; p < model.plane_count(); ++p)
    init.biases[plane_of(p)] = sign * model.linear()->biases[p];
  const std::vector<std::string> names = FeatureNames(model.schema, model.feature_count);
  for (size_t j = 0; j < names.size(); ++j) {
    const auto found = unmatched.lower_bound(MatchKey(names[j]));
    if (found == unmatched.end() || found->first != MatchKey(names[j])) {
      // A category or an index may be absent from these rows, but a column may not.
      if (schema.source == Source::kLibsvm || names[j].contains('=')) continue;
      throw DataError(fmt::format("the starting model has the feature {}, which the data lacks",
                                  Quoted(names[j])));
    }
    for (size_t p = 0; p < model.plane_count(); ++p) {
      init.weights[plane_of(p) * feature_count + found->second] =
          sign * model.linear()->weights[p * names.size() + j];
    }
    unmatched.erase(found);
  }
  return init;
}

ScorecardOptions ScorecardOptionsFor(const Schema& schema, size_t feature_count,
                                     const std::vector<size_t>& increasing,
                                     const std::vector<size_t>& decreasing) {
  ScorecardOptions card;
  const FeatureMap map(schema, feature_count);
  for (const FeatureBlock& block : map.blocks()) {
    const size_t end = block.first + block.count;
    card.names.resize(end, block.column->name);
    card.categories.resize(end, static_cast<uint32_t>(block.column->categories.size()));
    card.is_term.resize(end, static_cast<uint8_t>(block.encoding == Encoding::kTerms));
  }
  if (increasing.empty() && decreasing.empty()) return card;

  card.directions.resize(feature_count);
  for (const int8_t sign : {int8_t{1}, int8_t{-1}}) {
    for (const size_t position : sign > 0 ? increasing : decreasing) {
      size_t feature = position;
      if (!schema.columns.empty()) {
        if (!GivesFeatures(schema.columns.at(position)))
          throw DataError(fmt::format("the model does not use {}, so it cannot be constrained",
                                      Quoted(schema.columns[position].name)));
        const Column* column = &schema.columns[position];
        if (column->role == Role::kText)
          throw DataError(Quoted(column->name) + " is text, so it cannot be constrained");
        feature = std::ranges::find(map.blocks(), column, &FeatureBlock::column)->first;
      }
      if (std::exchange(card.directions.at(feature), sign) == -sign)
        throw OptionError(Quoted(card.names[feature]) +
                          " cannot be both increasing and decreasing");
    }
  }
  return card;
}

Encoder FitEncoder(const Table& table, const RunOptions& options, RowList rows,
                   const Context& context) {
  if (!IsScorecard(options.train)) return Encoder::Fit(table, rows, context);
  // But for a text's terms, a scorecard's encoder learns nothing from the rows, so a fold can share
  // the table's cells.
  return Encoder::FitCells(table, HasText(table.schema()) ? rows : RowList(), context);
}

TrainOptions SettleOptions(const RunOptions& options, const Encoder& encoder,
                           const std::function<std::vector<double>()>& class_totals) {
  TrainOptions settled = options.train;
  if (!options.init.empty()) settled.init = PlanesOf(options.init, encoder.feature_count());
  if (options.warm_start) settled.init = WarmStart(*options.warm_start, encoder);
  if (!options.class_weights.empty())
    settled.class_weights =
        ValuesByClass(encoder.schema().classes, options.class_weights, Option::kClassWeight);
  if (options.balanced) settled.class_weights = BalanceTotals(class_totals());
  if (!IsScorecard(settled)) return settled;
  const Schema& schema = encoder.schema();
  const auto find = [&](const std::vector<std::string>& names, Option option) {
    Layout layout;
    for (const Column& column : schema.columns) layout.names.push_back(column.name);
    if (layout.names.empty() && !names.empty())
      layout.names = FeatureNames(schema, encoder.feature_count());
    return FindColumns(layout, names, option);
  };
  settled.scorecard = ScorecardOptionsFor(schema, encoder.feature_count(),
                                          find(options.increasing, Option::kIncreasing),
                                          find(options.decreasing, Option::kDecreasing));
  settled.scorecard.bands = options.train.scorecard.bands;
  if (!options.cut_off.empty())
    settled.class_weights = CostsOf(options.cut_off, encoder.schema().classes);
  return settled;
}

TrainOptions SettleOptions(const RunOptions& options, const Encoder& encoder, const Dataset& data) {
  return SettleOptions(options, encoder, [&] {
    std::vector<double> totals;
    AddClassTotals(data, totals);
    return totals;
  });
}

}  // namespace novikoff
