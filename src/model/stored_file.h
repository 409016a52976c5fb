// What the model file and the certificate file have in common.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/files.h"
#include "base/json.h"
#include "novikoff/error.h"
#include "novikoff/model.h"

namespace novikoff {

inline constexpr size_t kMostStoredBytes = size_t{4} << 30U;

// `kind` is "model" or "certificate".
// A file has the oldest version that can hold it, so that older releases open what they can.
void WriteHeading(JsonWriter& json, std::string_view kind, const Schema& schema,
                  bool needs_version_2 = false);
// Parses a file, and refuses another kind or a newer version.
JsonValue ParseStored(std::string_view text, std::string_view kind);

void WriteSchema(JsonWriter& json, const Schema& schema);
Schema ReadSchema(const JsonValue& root);
Model ReadModel(const JsonValue& root);

// Puts the file's name into the message of any fault in it.
template <class Parse>
auto LoadStored(const std::filesystem::path& path, std::string_view kind, const Parse& parse) {
  const std::string text = ReadFile(path, kMostStoredBytes);
  try {
    return parse(text);
  } catch (const DataError& error) {
    throw DataError(Code::kBadFile,
                    path.string() + " is not a usable " + std::string(kind) +
                        " file: " + error.message().pattern,
                    {path.string()});
  }
}

}  // namespace novikoff
