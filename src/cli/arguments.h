// The command line, parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/program.h"
#include "novikoff/settings.h"

namespace novikoff {

struct Arguments {
  void (*command)(const Arguments&) = nullptr;
  Settings settings;

  std::string data;
  // The model or the certificate to read.
  std::string stored;
  std::string output;
  std::string separator_output;
  std::string certificate;
  std::string test;
  std::string report;
  // It may name a file, which no output must replace.
  std::string init;
  bool json = false;
  int threads = 0;
  std::optional<uint64_t> row;
  size_t reasons = 0;
  std::vector<std::string> keep;
  // Of an export.
  std::string language;
  std::string table;
  std::string prefix;

  OtherFiles other_files;

  TableSource Open(const std::string& path) const {
    const auto other = other_files ? other_files(path, settings.file) : std::nullopt;
    return other ? *other : FileSource(path, settings.file);
  }
  TableSource Data() const { return Open(data); }
};

// Returns nothing after --help or --version. Throws OptionError for bad usage.
std::optional<Arguments> ParseArguments(int count, const char* const* words);

// The command line's Spelling: "--max-epochs 5".
std::string AsFlag(Option option, std::string_view value = {});

}  // namespace novikoff
