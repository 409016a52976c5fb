// Proofs about raw tables, and the check of their certificates.
#include "pipeline/proofs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "matrix/checks.h"
#include "matrix/moments.h"
#include "separability/signed_rows.h"
#include "table/scoring.h"
#include "table/table_data.h"

namespace novikoff {
namespace {

std::string ChecksumOf(const Dataset& data) {
  uint64_t sum = 0;
  for (size_t row = 0; row < data.features.rows; ++row) {
    sum =
        Random::Mix(sum + HashOfRow(data.features, row)) + static_cast<uint64_t>(data.labels[row]);
    if (!data.weights.empty()) sum = Random::Mix(sum) + std::bit_cast<uint64_t>(data.weights[row]);
  }
  return fmt::format("{:016x}", sum);
}

void VerifyErrors(const Certificate& certificate, const ErrorProof& proof, Dataset data, Job& job) {
  if (ChecksumOf(data) != certificate.checksum) throw DataError("the rows are not the same");
  std::vector<double> weights;
  weights.reserve(data.features.rows);
  for (size_t row = 0; row < data.features.rows; ++row) {
    weights.push_back(certificate.class_weights[static_cast<size_t>(data.labels[row])] *
                      (data.weights.empty() ? 1 : data.weights[row]));
  }
  data.weights = weights;
  Verify(proof, data, job.Nested());
}

}  // namespace

Certificate CertificateOf(TrainResult& result, const Dataset& data, std::string weight_column,
                          Job& job) {
  const std::vector<double>& class_weights = result.options.class_weights;
  Certificate certificate = {data.features.rows,
                             data.features.columns,
                             data.class_count,
                             result.model.schema,
                             {},
                             std::exchange(result.proof, {}),
                             std::move(weight_column),
                             class_weights.empty() ? std::vector{1.0, 1.0} : class_weights,
                             ChecksumOf(data)};
  if (certificate.errors && certificate.errors->lower_bound < result.lower_bound) {
    job.Note(Code::kOverLimit,
             fmt::format("the whole proof is over the limit of {} MB, so the certificate has that "
                         "of the lower bound {:.9g}",
                         kMostProofBytes >> 20U, certificate.errors->lower_bound));
  }
  return certificate;
}

SeparabilityRun CheckSeparability(Table table, const SeparabilityOptions& options,
                                  const Context& context) {
  const Encoder encoder = Encoder::Fit(table, {}, context);
  SeparabilityRun run = {.name = table.name()};
  const std::string rounded = table.data()->rounded;
  run.rows = encoder.Encode(std::move(table), context);
  const Dataset& data = run.rows.data;
  Job job(context);
  job.Begin("Solving");
  run.certificate = {data.features.rows, data.features.columns, data.class_count, encoder.schema(),
                     CheckEachClass(data, options, context)};
  const auto is_no = [](const Separability& result) { return result.separable == false; };
  if (!rounded.empty() && std::ranges::any_of(run.certificate.results, is_no)) {
    throw DataError(Code::kBadCell,
                    fmt::format("{} has whole numbers, such as {}, with more digits than a double "
                                "holds, so rounding may be what makes its classes meet; subtract a "
                                "constant from them",
                                run.name, Quoted(rounded)),
                    {run.name});
  }
  if (encoder.schema().means.empty()) {
    MeanRow mean;
    mean.Add(data.features, ListRows(data), job);
    run.certificate.schema.means = mean.Values();
  }
  return run;
}

Verification Verify(const Certificate& certificate, const TableSource& source,
                    const Context& context) {
  Job job(context);
  job.Begin("Verifying");
  Schema schema = certificate.schema;
  schema.classes = ClassNames(schema, certificate.class_count);
  ScoringReader reader(source, schema, certificate.feature_count,
                       {.with_labels = true, .weight = certificate.weight_column}, job);
  const EncodedRows rows = reader.ReadAll();
  const size_t count = rows.data.features.rows;
  if (count != certificate.rows)
    return {reader.name(), fmt::format("it is for {} rows, not {}", certificate.rows, count)};
  if (reader.unseen() > 0) return {reader.name(), "the data has features that it leaves out"};
  try {
    if (certificate.errors) VerifyErrors(certificate, *certificate.errors, rows.data, job);
    job.ForEach(certificate.results.size(), job.ThreadsFor(1e9),
                [&](size_t k, size_t) { Verify(certificate.results[k], rows.data, job.Nested()); });
  } catch (const DataError& error) {
    return {reader.name(), error.what()};
  }
  return {reader.name(), ""};
}

}  // namespace novikoff
