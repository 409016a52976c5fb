// What only a scorecard has: probabilities, a cut-off, and a card that can be read.
// docs/scorecards.md is the guide.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "novikoff/model.h"

namespace novikoff {

// On a card of bands, so many points are even odds, and so many more double the odds.
inline constexpr double kPointsAtEvenOdds = 600;
inline constexpr double kPointsToDoubleOdds = 20;

// From the scores of Predict, in their layout. With two classes, those of the positive one. This
// and ThresholdOf take a network too. Any other model that is not a scorecard throws OptionError.
std::vector<double> Probabilities(const Model& model, std::vector<double> scores);

// Where the classes part. At most one of the two may be set.
struct CutOff {
  // The probability from which the positive class is predicted.
  std::optional<double> threshold = {};
  // What it costs to get a row of the class wrong. A class that is not named costs 1.
  std::vector<std::pair<std::string, double>> costs = {};

  bool empty() const { return !threshold && costs.empty(); }
};

// Throws OptionError if it cannot be used, whatever the model.
void CheckCutOff(const CutOff& cut_off);
// Moves the decisions, and leaves the probabilities. An empty cut-off changes nothing.
void SetCutOff(Model& model, const CutOff& cut_off);
// The same, by one cost for each class, as TrainOptions::class_weights has them.
std::vector<double> CostsOf(const CutOff& cut_off, const std::vector<std::string>& classes);
void SetCosts(Model& model, std::span<const double> costs);
// The probability at the cut-off of a two-class model.
double ThresholdOf(const Model& model);

struct CardLine {
  // A knot such as "25", a band such as "25 to under 40", a category, a term, or "(missing)".
  std::string value;
  // The knot, or where the band starts. NaN for the other lines.
  double knot = 0;
  // One per plane.
  std::span<const double> points;
  // The training rows of the category, the term or the band, or from this knot up to the next.
  double rows = 0;
};

struct CardColumn {
  std::string name;
  bool is_category = false;
  // 1 if its curve was made to rise, -1 if to fall.
  double direction = 0;
  // How far its points lie from their mean, on average over the training rows.
  double importance = 0;
  std::vector<CardLine> lines;
  // A text's lines are its terms, the most telling first, with the points of a text that has no
  // other. Its importance is the sum of theirs.
  bool is_text = false;
};

// The `most` columns of greatest importance, in that order. They refer to the model.
std::vector<CardColumn> CardOf(const Model& model, size_t most = SIZE_MAX,
                               size_t most_terms = SIZE_MAX);

// The hyperplane over the encoded features, which are the card's lines. A row has a 1 for its
// category or band, and for a curve shares a 1 between the two knots around its number.
LinearModel HyperplaneOf(const Model& model);
// The names of the weights of that, or of a linear model: "age@25", "home=rent" and so on.
std::vector<std::string> WeightNames(const Model& model);

}  // namespace novikoff
