// Why a model decided as it did.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "novikoff/data.h"
#include "novikoff/model.h"

namespace novikoff {

// One column of a linear model or a scorecard, one term of a text, or one support row.
struct Contribution {
  std::string feature;
  // The row's number, category or term; for a support row, its kernel value with the row. A table's
  // missing number is NaN.
  double number = 0;
  std::string category;
  // The typical row's number.
  double typical = 0;
  double contribution = 0;
  // For a scorecard, the typical row's category.
  std::string typical_category = {};
};

struct Explanation {
  int32_t predicted = 0;
  // With several classes, scores are the predicted class's lead over this one.
  int32_t runner_up = 0;
  // The score of the typical training row, which has every feature at its mean; for a scorecard, at
  // its median or its commonest category. For a model of support rows, the bias.
  double baseline = 0;
  double score = 0;
  // Largest first. They add up to score - baseline.
  std::vector<Contribution> contributions;
};

// A voted model is explained by the mean of its weight vectors, which its vote follows closely.
Explanation Explain(const Model& model, const Matrix& rows, size_t row);

// The contributions of many rows, side by side.
struct ContributionTable {
  // The columns, or the support rows, in the model's order.
  std::vector<std::string> names;
  // A line of names.size() per row.
  std::vector<double> contributions;
  std::vector<double> baselines;
};

ContributionTable ExplainAll(const Model& model, const Matrix& rows, const Context& context = {});

struct Reason {
  // The column's place in Reasons::names, or -1 if the row has no more reasons.
  int32_t name = -1;
  // The row's category or term in Reasons::words, or -1 if it has a number, which may be missing.
  int32_t word = -1;
  double number = NAN;
  double contribution = NAN;
};

struct Reasons {
  std::vector<std::string> names = {};
  std::vector<std::string> words = {};
  // How many each row has. It is less than was asked for if the model cannot give that many.
  size_t count = 0;
  // One row after another.
  std::vector<Reason> reasons = {};

  std::span<const Reason> OfRow(size_t row) const {
    return std::span(reasons).subspan(row * count, count);
  }
};

// For each row, the `count` columns, or terms of a text, that push hardest towards its class, the
// hardest first. All columns together add up to the score less the typical row's. A kernel model
// throws OptionError.
Reasons FindReasons(const Model& model, const Matrix& rows, size_t count,
                    const Context& context = {});

// The same model with each weight vector counted by its votes, instead of voting.
Model MeanOfVotes(const Model& voted);

}  // namespace novikoff
