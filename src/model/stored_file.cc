#include "model/stored_file.h"

#include <fmt/format.h>

#include "base/text.h"
#include "novikoff/context.h"
#include "table/feature_map.h"

namespace novikoff {

constexpr uint64_t kNewestVersion = 2;

void WriteHeading(JsonWriter& json, std::string_view kind, const Schema& schema,
                  bool needs_version_2) {
  needs_version_2 = needs_version_2 || HasText(schema);
  json.Field("format", fmt::format("novikoff-{}", kind));
  json.Field(
      "version",
      needs_version_2 || schema.missing || !schema.positives.empty() || schema.keeps_cells ? 2 : 1);
}

JsonValue ParseStored(std::string_view text, std::string_view kind) {
  JsonValue root = JsonValue::Parse(text);
  const std::string format = root["format"].Text();
  if (format != fmt::format("novikoff-{}", kind))
    throw DataError(fmt::format("its format is {}", Quoted(format)));
  const uint64_t found = root["version"].Count(INT32_MAX);
  if (found == 0) root["version"].Fail("1 or more");
  if (found > kNewestVersion) {
    throw DataError(fmt::format(
        "it has format version {}, which is newer than novikoff {} can read; upgrade novikoff",
        found, Version()));
  }
  return root;
}

void WriteSchema(JsonWriter& json, const Schema& schema) {
  json.Field("classes", schema.classes);
  if (!schema.rest.empty()) json.Field("rest", schema.rest);
  if (!schema.positives.empty()) json.Field("positives", schema.positives);
  if (schema.missing) json.Field("missing", *schema.missing);
  if (!schema.label_type.empty()) json.Field("label_type", schema.label_type);
  json.Field("source", schema.source);
  json.Field("has_header", schema.has_header);
  if (schema.decimal_comma) json.Field("decimal_comma", true);
  json.Key("columns").Objects(schema.columns, [&](const Column& column) {
    json.Field("name", column.name);
    json.Field("role", column.role);
    if (!column.unit.empty()) json.Field("unit", column.unit);
    if (column.role == Role::kCategory) json.Field("categories", column.categories);
    if (column.role != Role::kText) return;
    json.Field("terms", column.terms);
    json.Field("term_rows", column.term_rows);
    json.Field("text_rows", column.text_rows);
  });
  json.Field("indices", schema.indices);
  json.Field("means", schema.means);
}

Schema ReadSchema(const JsonValue& root) {
  Schema schema;
  schema.classes = root["classes"].Texts();
  if (root.Has("rest")) schema.rest = root["rest"].Texts();
  if (root.Has("positives")) schema.positives = root["positives"].Texts();
  if (root.Has("missing")) schema.missing = root["missing"].Texts();
  if (root.Has("label_type")) schema.label_type = root["label_type"].Text();
  schema.source = root["source"].Name<Source>();
  schema.has_header = root["has_header"].Flag();
  schema.decimal_comma = root.Has("decimal_comma") && root["decimal_comma"].Flag();
  for (const JsonValue& item : root["columns"].Items()) {
    Column& column = schema.columns.emplace_back();
    column.name = item["name"].Text();
    column.role = item["role"].Name<Role>();
    if (item.Has("unit")) column.unit = item["unit"].Text();
    if (column.role == Role::kCategory) column.categories = item["categories"].Texts();
    if (column.role != Role::kText) continue;
    column.terms = item["terms"].Texts();
    column.term_rows = item["term_rows"].Counts<uint64_t>();
    column.text_rows = item["text_rows"].Count(uint64_t{1} << 53U);
  }
  schema.indices = root["indices"].Counts<int64_t>();
  schema.means = root["means"].Numbers();
  return schema;
}

}  // namespace novikoff
