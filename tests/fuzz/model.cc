#include "harness.h"
#include "novikoff/novikoff.h"

namespace {

// A model may be wider than any file here.
constexpr size_t kMostFeatures = 1000;

void UseModel(std::string_view json) {
  const novikoff::ModelOrTagger stored = novikoff::ModelOrTaggerFromJson(json);
  if (const auto* tagger = std::get_if<novikoff::Tagger>(&stored)) {
    return novikoff::TagFile(*tagger, {novikoff::fuzz::AsFile("to Oslo\n")},
                             [](std::string_view) {}, {.threads = 1});
  }
  const auto& model = std::get<novikoff::Model>(stored);
  if (model.feature_count > kMostFeatures) return;
  const std::vector<double> row(model.feature_count, 1);
  if (model.network() == nullptr)
    novikoff::Explain(model, novikoff::Matrix::Dense(row.data(), 1, row.size()), 0);
  const bool is_libsvm = model.schema.source == novikoff::Source::kLibsvm;
  novikoff::fuzz::ScoreFile(model, novikoff::fuzz::AsFile(is_libsvm ? "1 1:2 3:4\n" : "1,2\n3,?\n"),
                            false);
}

void UseCertificate(std::string_view json) {
  const std::vector<double> values = {0, 0, 0, 1, 1, 0, 1, 1};
  const std::vector<int32_t> labels = {0, 1, 1, 0};
  const novikoff::Dataset data = {novikoff::Matrix::Dense(values.data(), 4, 2), labels};
  const novikoff::Certificate certificate = novikoff::CertificateFromJson(json);
  for (const novikoff::Separability& claim : certificate.results) novikoff::Verify(claim, data);
  if (certificate.errors) novikoff::Verify(*certificate.errors, data);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  for (const auto use : {UseModel, UseCertificate}) {
    try {
      use({bytes, size});
    } catch (const novikoff::Error&) {
      // Refusing is a right answer.
    }
  }
  return 0;
}
