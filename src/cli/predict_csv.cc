#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "cli/console.h"
#include "cli/predict.h"
#include "report/text/csv.h"

namespace novikoff {
namespace {

// Each cell ends in a comma, and the line's last comma then becomes its end.
class CsvLines {
 public:
  CsvLines(const Model& model, const Decider& decider)
      : model_(model),
        decider_(decider),
        labels_(ClassNames(model.schema, model.class_count)),
        length_(NormalLength(model)),
        has_bands_(model.scorecard() != nullptr && model.scorecard()->has_bands) {
    for (std::string& label : labels_) label = CsvCell(label);
    for (size_t j = 0; decider.terms() != nullptr && j < decider.terms()->columns(); ++j)
      columns_.push_back(CsvCell(decider.terms()->Name(j)));
  }

  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    if (const auto& id = decider_.reader().id_name()) names.push_back(id->empty() ? "id" : *id);
    names.insert(names.end(), {"label", "score"});
    if (length_ > 0) names.emplace_back("distance");
    if (model_.has_probabilities()) names.emplace_back("probability");
    if (has_bands_) names.emplace_back("points");
    for (size_t k = 1; k <= decider_.reason_count(); ++k) {
      for (const char* part : {"reason", "value", "contribution"})
        names.push_back(fmt::format("{}_{}", part, k));
    }
    // A program that reads by name must not take a kept column for one of ours.
    for (std::string name : decider_.reader().kept_names()) {
      while (std::ranges::contains(names, name)) name += "_kept";
      names.push_back(name);
    }
    return names;
  }

  void Append(const Decisions& decisions, size_t row, std::string& text) const {
    const Predictions& predictions = decisions.predictions;
    const size_t own = OwnScore(model_, predictions, row);
    if (!decisions.chunk.ids.empty()) Text(CsvCell(decisions.chunk.ids[row]), text);
    Text(labels_[static_cast<size_t>(predictions.classes[row])], text);
    Number(predictions.scores[own], text);
    if (length_ > 0) Number(predictions.scores[own] / length_, text);
    if (!predictions.probabilities.empty()) Number(predictions.probabilities[own], text);
    if (has_bands_) Number(TotalPoints(model_, predictions, row), text);
    for (const ColumnTerm& reason : decisions.ReasonsOf(row)) {
      Text(columns_[reason.column], text);
      if (const std::string category = decider_.terms()->Category(reason); !category.empty()) {
        Text(CsvCell(category), text);
      } else {
        std::isnan(reason.cell) ? Text(kMissingLabel, text) : Number(reason.cell, text);
      }
      Number(reason.contribution, text);
    }
    text.append(3 * (decider_.reason_count() - decisions.ReasonsOf(row).size()), ',');
    for (const auto& texts : decisions.chunk.kept) Text(CsvCell(texts[row]), text);
    text.back() = '\n';
  }

 private:
  static void Text(std::string_view cell, std::string& text) { text.append(cell).append(1, ','); }
  static void Number(double value, std::string& text) {
    std::array<char, 32> digits{};
    Text({digits.data(), std::to_chars(digits.begin(), digits.end(), value + 0.0).ptr}, text);
  }

  const Model& model_;
  const Decider& decider_;
  std::vector<std::string> labels_;
  std::vector<std::string> columns_;
  double length_;
  bool has_bands_;
};

}  // namespace

void PredictAsCsv(const Model& model, Decider& decider) {
  const CsvLines lines(model, decider);
  std::vector<std::string> names = lines.Names();
  for (std::string& name : names) name = CsvCell(name);
  // It waits for the first rows, so that a file which fails at once prints nothing.
  std::string heading = fmt::format("{}\n", fmt::join(names, ","));
  const std::string no_decision = std::string(names.size() - 1, ',') + '\n';
  decider.Read(
      [&](const Decisions& decisions) {
        std::string text;
        for (size_t row = 0; row < decisions.chunk.features.rows; ++row)
          lines.Append(decisions, row, text);
        return [&heading, text = std::move(text)] {
          Print(std::exchange(heading, {}));
          Print(text);
        };
      },
      [&](size_t empty_rows) {
        while (empty_rows-- > 0) Print(no_decision);
      });
}

}  // namespace novikoff
