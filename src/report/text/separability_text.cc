#include <fmt/format.h>

#include "base/rows.h"
#include "base/text.h"
#include "model/linear/printed_digits.h"
#include "novikoff/report.h"
#include "report/phrases.h"
#include "report/text/text_layout.h"

namespace novikoff {
namespace {

constexpr size_t kMostListedRows = 64;

void AddLeftOut(const Schema& schema, Summary& summary) {
  const std::vector<std::string> names = ColumnsLeftOut(schema);
  if (!names.empty())
    summary.Add("Left out",
                ListOf(names, 30) + ", so the verdict is about the other columns alone");
}

void AddSeparator(const SeparabilityRun& run, const Separability& result, Summary& summary) {
  const int digits =
      DigitsToPrint({result.weights, {result.bias}}, true, run.rows.data.features, 8);
  summary.AddPieces("Separator",
                    Formula("score", result.weights, result.bias, run.certificate.schema, digits));
  summary.Add("Radius", fmt::format("R = {}, the length of the longest {}",
                                    Number(result.radius, 8), result.has_bias ? "(x, 1)" : "x"));
  summary.Add("Margin",
              fmt::format("gamma = {}, {}", Number(result.margin, 8),
                          result.margin_is_maximal() ? "the largest that any hyperplane has"
                                                     : "and no hyperplane has more than " +
                                                           Number(result.margin_limit, 8)));
  summary.Add(
      "Bound",
      fmt::format("(R/gamma)^2 = {}: PLA from zero makes at most this many updates, in any order",
                  Number(result.novikoff_bound)));
  std::string rows;
  for (size_t i = 0; i < std::min(result.rows.size(), kMostListedRows); ++i)
    rows += fmt::format("{}{}", i > 0 ? ", " : "", result.rows[i].row + 1);
  summary.Add("Support", fmt::format("{} on the margin: {}{}", Count(result.rows.size(), "row"),
                                     rows, result.rows.size() > kMostListedRows ? ", ..." : ""));
}

std::string WitnessTable(const SeparabilityRun& run, const Separability& result,
                         const Spelling& spell) {
  const bool shows_features = run.rows.data.features.columns <= 6;
  TextTable table("rlrl");
  table.AddRow({"Row", "Label", "Weight", shows_features ? "Features" : ""});
  std::vector<double> x(run.rows.data.features.columns);
  for (const WeightedRow& row :
       std::span(result.rows).first(std::min(result.rows.size(), kMostListedRows))) {
    CopyRow(run.rows.data.features, row.row, x.data());
    table.AddRow(
        {std::to_string(row.row + 1),
         run.certificate.schema.classes[static_cast<size_t>(run.rows.data.labels[row.row])],
         Number(row.weight), shows_features ? Tuple(x) : ""});
  }
  const std::string more =
      result.rows.size() > kMostListedRows
          ? fmt::format("  ... and {} more ({})\n", result.rows.size() - kMostListedRows,
                        spell(Option::kJson, ""))
          : "";
  return "\n" + table.Text() + more +
         (result.has_bias
              ? "  Each side's weights add up to 1/2, and both sides have the same weighted mean.\n"
              : "");
}

}  // namespace

std::string SeparabilityText(const SeparabilityRun& run, const Spelling& spell) {
  const Certificate& certificate = run.certificate;
  Summary heading;
  heading.Add("Data", DescribeData(run.name, certificate.rows, certificate.schema,
                                   certificate.feature_count, certificate.class_count));
  heading.Add("Label", DescribeLabel(certificate.schema, ClassRows(run.rows.data)));
  AddLeftOut(certificate.schema, heading);
  std::string text = heading.Text();
  for (const Separability& result : certificate.results) {
    Summary summary;
    if (certificate.class_count > 2) {
      text += "\n";
      summary.Add("Class",
                  Quoted(certificate.schema.classes[static_cast<size_t>(result.positive)]) +
                      " against the rest");
    }
    summary.Add("Separable", DescribeVerdict(result, spell));
    if (result.separable == true) AddSeparator(run, result, summary);
    if (result.separable == false) summary.Add("Witness", DescribeWitness(run, result));
    text += summary.Text();
    if (result.separable == false && certificate.class_count <= 5)
      text += WitnessTable(run, result, spell);
  }
  return text;
}

std::string VerificationText(const Verification& verification, const Certificate& certificate,
                             const std::string& certificate_name, const Spelling& spell) {
  Summary summary;
  summary.Add("Data", DescribeData(verification.name, certificate.rows, certificate.schema,
                                   certificate.feature_count, certificate.class_count));
  if (!verification.fault.empty()) {
    summary.Add("Rejected", verification.fault);
    return summary.Text();
  }
  AddLeftOut(certificate.schema, summary);
  summary.Add("Verified", fmt::format("every claim in {} holds", certificate_name));
  if (const auto& proof = certificate.errors) {
    const bool is_weighted =
        !certificate.weight_column.empty() || certificate.class_weights != std::vector{1.0, 1.0};
    summary.Add("Bound", DescribeBound(proof->errors, proof->lower_bound,
                                       proof->lower_bound >= proof->errors, is_weighted));
    if (!proof->has_bias)
      summary.Add("Bias", "none: the bound is on hyperplanes through the origin");
    if (!certificate.weight_column.empty())
      summary.Add("Weights", "from " + Quoted(certificate.weight_column));
    if (certificate.class_weights != std::vector{1.0, 1.0})
      summary.Add("Weights", Tuple(certificate.class_weights) + " by class");
  }
  const std::vector<std::string> classes = ClassNames(certificate.schema, certificate.class_count);
  for (const Separability& result : certificate.results) {
    const std::string subject =
        Quoted(classes[static_cast<size_t>(result.positive)]) + " against the rest: ";
    summary.Add("Separable",
                (certificate.class_count > 2 ? subject : "") + DescribeVerdict(result, spell));
  }
  return summary.Text();
}

}  // namespace novikoff
