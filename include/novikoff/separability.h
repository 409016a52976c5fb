// Whether a hyperplane separates two classes, with a proof either way (docs/theory.md).
//
// With z_i = y_i (x_i, 1), the margin of a unit vector u = (w, b) is the least u.z_i.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/data.h"
#include "novikoff/error_proof.h"
#include "novikoff/model.h"
#include "novikoff/schema.h"

namespace novikoff {

struct WeightedRow {
  size_t row = 0;
  double weight = 0;
  // In an exact witness, a whole number in proportion to the weight, in decimal.
  std::string exact_weight = {};
};

struct Separability {
  // The class that was told from the rest.
  int32_t positive = 1;
  // Without a bias, z_i is y_i x_i.
  bool has_bias = true;
  // Empty if the budget ran out first.
  std::optional<bool> separable;
  // The verdict was proved in exact arithmetic. A "no" that was not proves only `margin_limit`.
  bool exact = false;
  // R, the largest |z_i|.
  double radius = 0;

  // For a "yes": the separator, of unit length, its margin and (radius / margin)^2.
  std::vector<double> weights;
  double bias = 0;
  double margin = 0;
  double novikoff_bound = 0;

  // Rows with weights that sum to 1: for a "yes" those that support the separator, for a "no" the
  // witness. No hyperplane has a margin above |sum of weight * z|, which is `margin_limit`.
  std::vector<WeightedRow> rows;
  double margin_limit = 0;

  // Whether the margin is the largest, to six digits.
  bool margin_is_maximal() const { return margin > 0 && margin_limit <= margin * (1 + 1e-6); }
};

struct SeparabilityOptions {
  int32_t positive = 1;
  // In multiply-adds. The default takes a minute or two.
  double budget = 3e11;
  // Without it, the hyperplane must pass through the origin.
  bool bias = true;
};

// The data set's weights are not used.
Separability CheckSeparability(const Dataset& data, const SeparabilityOptions& options = {},
                               const Context& context = {});

// One result for two classes. Else one for each, against the rest, found side by side. The options'
// positive class is not used.
std::vector<Separability> CheckEachClass(const Dataset& data, SeparabilityOptions options,
                                         const Context& context = {});

// The separator of a "yes", as a two-class model.
Model SeparatorModel(const Separability& result);

// Checks every claim in rational arithmetic, and throws DataError for the first that is false.
void Verify(const Separability& claim, const Dataset& data, const Context& context = {});

// The certificate file (docs/model-file.md): one result for two classes, else one per class.
struct Certificate {
  size_t rows = 0;
  size_t feature_count = 0;
  size_t class_count = 2;
  Schema schema;
  std::vector<Separability> results;

  // A certificate of the fewest errors has these in place of the results.
  std::optional<ErrorProof> errors = {};
  // Empty, or the column of the rows' weights, and a weight for each class.
  std::string weight_column = {};
  std::vector<double> class_weights = {};
  // Of the rows, their labels and their weights.
  std::string checksum = {};
};

// The separators as one model, if every result has one.
std::optional<Model> SeparatorModel(const Certificate& certificate);

std::string CertificateToJson(const Certificate& certificate);
Certificate CertificateFromJson(std::string_view json);
void SaveCertificate(const Certificate& certificate, const std::filesystem::path& path);
Certificate LoadCertificate(const std::filesystem::path& path);

}  // namespace novikoff
