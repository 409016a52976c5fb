#include "table/feature_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "novikoff/error.h"

namespace novikoff {

FeatureMap::FeatureMap(const Schema& schema, size_t feature_count) {
  if (schema.columns.empty()) made_up_.reserve(feature_count);
  for (const int64_t index :
       std::span(schema.indices).first(std::min(feature_count, schema.indices.size())))
    made_up_.push_back({std::to_string(index)});
  while (schema.columns.empty() && made_up_.size() < feature_count)
    made_up_.push_back({fmt::format("x{}", made_up_.size() + 1)});
  for (const Column& column : schema.columns.empty() ? made_up_ : schema.columns) {
    const size_t first = this->feature_count();
    if (!GivesFeatures(column)) continue;
    if (column.role == Role::kText) {
      blocks_.push_back({&column, Encoding::kTerms, first, column.terms.size()});
    } else if (schema.keeps_cells) {
      blocks_.push_back({&column, Encoding::kCell, first, 1});
    } else if (column.role == Role::kNumber) {
      blocks_.push_back({&column, Encoding::kNumber, first, 1});
    } else {
      blocks_.push_back({&column, Encoding::kOneHot, first, column.categories.size()});
    }
  }
}

std::string CategoryLabel(const Column& column, size_t place) {
  return column.categories[place].empty() ? std::string(kMissingLabel) : column.categories[place];
}

std::string FeatureLabel(const FeatureBlock& block, size_t k) {
  if (block.encoding == Encoding::kTerms) return block.column->terms[k];
  return block.encoding == Encoding::kOneHot ? CategoryLabel(*block.column, k) : "";
}

std::string FeatureName(const FeatureBlock& block, size_t k) {
  const std::string label = FeatureLabel(block, k);
  return label.empty() ? block.column->name : block.column->name + "=" + label;
}

size_t FindClass(const std::vector<std::string>& classes, std::string_view label) {
  return static_cast<size_t>(std::ranges::find(classes, LabelKey(label), LabelKey) -
                             classes.begin());
}

std::vector<double> ValuesByClass(const std::vector<std::string>& classes,
                                  const std::vector<std::pair<std::string, double>>& given,
                                  Option option) {
  std::vector<double> values(classes.size(), 1);
  for (const auto& [name, value] : given) {
    const size_t label = FindClass(classes, name);
    if (label == values.size()) {
      throw OptionError(fmt::format("{} needs a label from {}, not {}", Mention(option),
                                    ListOf(classes), Quoted(name)));
    }
    values[label] = value;
  }
  return values;
}

std::vector<std::string> ClassNames(const Schema& schema, size_t count) {
  std::vector<std::string> names = schema.classes;
  while (names.size() < count) names.push_back(std::to_string(names.size()));
  return names;
}

std::vector<std::string> FeatureNames(const Schema& schema, size_t count) {
  const FeatureMap map(schema, count);
  std::vector<std::string> names;
  names.reserve(count);
  for (const FeatureBlock& block : map.blocks()) {
    for (size_t k = 0; k < block.count; ++k) {
      if (names.size() < count) names.push_back(FeatureName(block, k));
    }
  }
  while (names.size() < count) names.push_back(fmt::format("x{}", names.size() + 1));
  return names;
}

}  // namespace novikoff
