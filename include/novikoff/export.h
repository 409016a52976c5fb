// A linear model or a scorecard as source code that needs no novikoff. docs/export.md is the guide.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "novikoff/model.h"

namespace novikoff {

struct SqlOptions {
  // A dot parts a schema's name from the table's.
  std::string table = "data";
  // Columns of the table to copy to the result.
  std::vector<std::string> keep = {};
};

// Each of these throws DataError for a model of another kind, and for one that reads text.

// One SELECT, which gives `label`, `score` and, for a scorecard, `probability`.
std::string ExportSql(const Model& source, const SqlOptions& options = {});
// One C99 header. All its names begin with the prefix.
std::string ExportC(const Model& source, const std::string& prefix = "novikoff");

enum class ColumnKind {
  // The number times the points of line 0.
  kLine,
  // As in ScorecardModel, without and with bands. There is a line for each knot.
  kCurve,
  kSteps,
  // A line for each category, and then one for any other.
  kCategories,
};

// What an exporter needs of a model: how each raw cell becomes points.
struct ExportedColumn {
  std::string name;
  ColumnKind kind = ColumnKind::kLine;
  std::vector<double> knots = {};
  // The ways to write the categories, each with its line.
  std::vector<std::pair<std::string, size_t>> spellings = {};
  // Whether some of those differ by letter case alone.
  bool keeps_case = false;
  // Per line, the points of each plane. The last line is that of a missing cell, and is NaN if the
  // model cannot do without the cell.
  std::vector<double> points = {};
};

struct ExportedModel {
  std::vector<ExportedColumn> columns;
  std::vector<std::string> classes;
  // One per plane. A score is its bias plus the columns' points.
  std::vector<double> biases;
  bool zero_is_positive = true;
  // What stands for a missing cell, such as "na" and -9999.
  std::vector<std::string> missing_words = {};
  std::vector<double> missing_numbers = {};
  // For a scorecard, a plane's log-odds are (its score + its offset) * log_odds_per_point. Another
  // model has no offsets, and no probabilities.
  std::vector<double> offsets = {};
  double log_odds_per_point = 1;
};

ExportedModel Exported(const Model& model);

}  // namespace novikoff
