// Which features each column gives, and how. Names, the encoder, explanations and the scorecard all
// read it here.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "novikoff/message.h"
#include "novikoff/schema.h"

namespace novikoff {

// How a column's cells become features. Its Role says only what the cells are.
enum class Encoding : uint8_t {
  // One feature: the number, or the training mean if it is missing.
  kNumber,
  // A 0/1 feature per category seen in training. Any other category sets each to its share of the
  // training rows, and so scores as the column's average.
  kOneHot,
  // One feature: the cell as it is. See Schema::keeps_cells.
  kCell,
  // A feature per term of a text, with or without Schema::keeps_cells. See text_terms.h.
  kTerms,
};

struct FeatureBlock {
  const Column* column;
  Encoding encoding;
  size_t first;
  size_t count;
};

inline bool GivesFeatures(const Column& column) {
  return column.role == Role::kNumber || column.role == Role::kCategory ||
         column.role == Role::kText;
}

inline bool HasText(const Schema& schema) {
  return std::ranges::contains(schema.columns, Role::kText, &Column::role);
}

class FeatureMap {
 public:
  // The schema must outlive the map. Without columns, each of `feature_count` features is a column
  // of numbers.
  explicit FeatureMap(const Schema& schema, size_t feature_count = 0);
  FeatureMap(const FeatureMap&) = delete;
  FeatureMap& operator=(const FeatureMap&) = delete;

  // One for each column that gives features, in order.
  std::span<const FeatureBlock> blocks() const { return blocks_; }
  size_t feature_count() const {
    return blocks_.empty() ? 0 : blocks_.back().first + blocks_.back().count;
  }

 private:
  std::vector<Column> made_up_;
  std::vector<FeatureBlock> blocks_;
};

inline constexpr std::string_view kMissingLabel = "(missing)";
std::string CategoryLabel(const Column& column, size_t place);

// One value for each class, from those that the option gives by label. The others are 1.
std::vector<double> ValuesByClass(const std::vector<std::string>& classes,
                                  const std::vector<std::pair<std::string, double>>& given,
                                  Option option);
// The label's place, or the count of classes.
size_t FindClass(const std::vector<std::string>& classes, std::string_view label);

// What a block's kth feature stands for: its category or term, or nothing for a number.
std::string FeatureLabel(const FeatureBlock& block, size_t k);
// "age", or "home=rent".
std::string FeatureName(const FeatureBlock& block, size_t k);

}  // namespace novikoff
