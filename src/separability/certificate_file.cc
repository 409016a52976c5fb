// The certificate file. docs/model-file.md describes it.
#include "separability/certificate_file.h"

#include <algorithm>

#include "model/model_check.h"
#include "model/stored_file.h"

namespace novikoff {
namespace {

const char* RowsKey(const Separability& result) {
  return result.separable == false ? "witness" : "support";
}

Separability ReadSeparability(const JsonValue& json) {
  Separability result;
  result.positive = static_cast<int32_t>(json["class"].Count(kMaxClasses));
  if (!json["separable"].is_null()) result.separable = json["separable"].Flag();
  result.exact = json["exact"].Flag();
  result.has_bias = !json.Has("has_bias") || json["has_bias"].Flag();
  result.radius = json["radius"].Number();
  result.margin_limit = json["margin_limit"].Number();
  if (result.separable == true) {
    result.weights = json["weights"].Numbers();
    result.bias = json["bias"].Number();
    result.margin = json["margin"].Number();
    result.novikoff_bound = json["novikoff_bound"].Number();
  }
  for (const JsonValue& item : json[RowsKey(result)].Items()) {
    const uint64_t row = item["row"].Count(kMaxRows);
    if (row == 0) item["row"].Fail("1 or more");
    result.rows.push_back({row - 1, item["weight"].Number(),
                           item.Has("exact_weight") ? item["exact_weight"].Text() : ""});
  }
  return result;
}

// The file counts rows from 1.
void WriteRows(JsonWriter& json, const std::vector<uint32_t>& rows) {
  json.Key("rows").Array([&] {
    for (const uint32_t row : rows) json.Value(row + 1);
  });
}

std::vector<uint32_t> ReadRows(const JsonValue& json) {
  std::vector<uint32_t> rows = json["rows"].Counts<uint32_t>();
  for (uint32_t& row : rows) --row;
  return rows;
}

void WriteErrorProof(JsonWriter& json, const ErrorProof& proof) {
  json.Field("errors", proof.errors);
  json.Field("lower_bound", proof.lower_bound);
  json.Field("weights", proof.weights);
  json.Field("bias", proof.bias);
  json.Field("has_bias", proof.has_bias);
  json.Field("zero_is_positive", proof.zero_is_positive);
  json.Field("unit", proof.unit);
  json.Key("boxes").Objects(proof.boxes, [&](const BoxProof& boxes) {
    WriteRows(json, boxes.rows);
    json.Field("axes", boxes.axes);
    json.Field("faces", boxes.faces);
  });
  json.Field("witness_steps", proof.witness_steps);
  json.Key("witnesses").Objects(proof.witnesses, [&](const ExactWitness& witness) {
    WriteRows(json, witness.rows);
    json.Field("exact_weights", witness.weights);
  });
}

ErrorProof ReadErrorProof(const JsonValue& json) {
  ErrorProof proof = {json["weights"].Numbers(), json["bias"].Number(),
                      json["has_bias"].Flag(),   json["zero_is_positive"].Flag(),
                      json["errors"].Number(),   json["lower_bound"].Number(),
                      json["unit"].Number()};
  for (const JsonValue& item : json["boxes"].Items()) {
    proof.boxes.push_back({ReadRows(item), {}, item["faces"].Texts()});
    for (const JsonValue& axis : item["axes"].Items())
      proof.boxes.back().axes.push_back(axis.Numbers());
  }
  proof.witness_steps = json["witness_steps"].Text();
  for (const JsonValue& item : json["witnesses"].Items())
    proof.witnesses.push_back({ReadRows(item), item["exact_weights"].Texts()});
  return proof;
}

}  // namespace

void WriteSeparability(JsonWriter& json, const Separability& result, bool with_exact_weights) {
  json.Field("separable", result.separable);
  json.Field("exact", result.exact);
  if (!result.has_bias) json.Field("has_bias", false);
  json.Field("radius", result.radius);
  if (result.separable == true) {
    json.Field("weights", result.weights);
    json.Field("bias", result.bias);
    json.Field("margin", result.margin);
    json.Field("novikoff_bound", result.novikoff_bound);
  }
  json.Field("margin_limit", result.margin_limit);
  json.Key(RowsKey(result)).Objects(result.rows, [&](const WeightedRow& row) {
    json.Field("row", row.row + 1);
    json.Field("weight", row.weight);
    if (with_exact_weights && !row.exact_weight.empty())
      json.Field("exact_weight", row.exact_weight);
  });
}

std::string CertificateToJson(const Certificate& certificate) {
  JsonWriter json(4);
  json.Object([&] {
    WriteHeading(
        json, "certificate", certificate.schema,
        certificate.errors || !std::ranges::all_of(certificate.results, &Separability::has_bias));
    json.Field("rows", certificate.rows);
    json.Field("feature_count", certificate.feature_count);
    json.Field("class_count", certificate.class_count);
    WriteSchema(json, certificate.schema);
    if (certificate.errors) {
      json.Field("weight_column", certificate.weight_column);
      json.Field("class_weights", certificate.class_weights);
      json.Field("checksum", certificate.checksum);
      return WriteErrorProof(json, *certificate.errors);
    }
    json.Key("results").Objects(certificate.results, [&](const Separability& result) {
      json.Field("class", result.positive);
      WriteSeparability(json, result, true);
    });
  });
  return json.Take();
}

Certificate CertificateFromJson(std::string_view json) {
  const JsonValue root = ParseStored(json, "certificate");
  Certificate certificate = {root["rows"].Count(kMaxRows),
                             root["feature_count"].Count(kMaxFeatures),
                             root["class_count"].Count(kMaxClasses),
                             ReadSchema(root),
                             {}};
  CheckSchema(certificate.schema, certificate.feature_count, certificate.class_count);
  const bool two_classes = certificate.class_count == 2;
  if (root.Has("lower_bound")) {
    certificate.errors = ReadErrorProof(root);
    certificate.weight_column = root["weight_column"].Text();
    certificate.class_weights = root["class_weights"].Numbers();
    certificate.checksum = root["checksum"].Text();
    if (!two_classes) root["class_count"].Fail("2");
    if (certificate.class_weights.size() != 2) root["class_weights"].Fail("one per class");
    return certificate;
  }
  for (const JsonValue& item : root["results"].Items()) {
    const auto expected = static_cast<int32_t>(two_classes ? 1 : certificate.results.size());
    if (certificate.results.emplace_back(ReadSeparability(item)).positive != expected)
      item["class"].Fail(std::to_string(expected));
  }
  if (certificate.class_count < 2 ||
      certificate.results.size() != (two_classes ? 1 : certificate.class_count)) {
    root["results"].Fail("one for two classes, or one per class");
  }
  return certificate;
}

void SaveCertificate(const Certificate& certificate, const std::filesystem::path& path) {
  WriteFileAtomically(path, CertificateToJson(certificate));
}

Certificate LoadCertificate(const std::filesystem::path& path) {
  return LoadStored(path, "certificate", CertificateFromJson);
}

}  // namespace novikoff
