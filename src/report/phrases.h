// Sentences that more than one report says.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "novikoff/model.h"
#include "novikoff/pipeline.h"

namespace novikoff {

// "data.csv: 400 rows, 4 features, 2 classes".
std::string DescribeData(const std::string& file, uint64_t rows, const Schema& schema,
                         size_t features, size_t classes);
// Which column is the label, its classes with their rows, and which is positive.
std::string DescribeLabel(const Schema& schema, std::span<const uint64_t> class_rows);
std::string DescribeMethod(const TrainResult& result);
// It was never meant to converge, so it has no reason to give for stopping.
bool MadeItsPasses(const TrainResult& result);
std::string DescribeStop(const TrainResult& result, const Spelling& spell);
// The columns that give no feature, but for the label.
std::vector<std::string> ColumnsLeftOut(const Schema& schema);
std::string DescribeErrors(const Evaluation& evaluation);
// The AUC, the log loss and the rarer class's recall, as far as there are any.
std::string DescribeQuality(const EvalResult& result, const Model& model);
// How to read a scorecard's points.
std::string DescribePoints(const Model& model);
std::string DescribeExpansion(const Model& model, const KernelModel& expansion);
// The model in a sentence, or nothing for one whose weights speak for it.
std::string DescribeModel(const Model& model);

// "score =", "3 x1", "- 2 x2", "+ 1". A long one is cut to its first terms.
std::vector<std::string> Formula(std::string_view name, std::span<const double> weights,
                                 double bias, const Schema& schema, int digits);
// "predict 'yes' if score >= 0, else 'no'".
std::string DescribeDecision(const Model& model);

// The verdict in a sentence, and for a "no" its reason in another.
std::string DescribeVerdict(const Separability& result, const Spelling& spell);
std::string DescribeWitness(const SeparabilityRun& run, const Separability& result);
// Where the two hulls meet.
std::vector<double> MeetingPoint(const SeparabilityRun& run, const Separability& result);

// Whether the cut-offs of several classes differ.
bool HasCosts(const ScorecardModel& card);

// What fewest-errors found, and what it proved.
std::string DescribeBound(double errors, double lower_bound, bool is_optimal, bool is_weighted);
std::string DescribeBound(const TrainingRun& run);

}  // namespace novikoff
