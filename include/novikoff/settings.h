// Options by name and as text, for front ends. Their choices and ranges are checked here, once.
#pragma once

#include <string_view>
#include <vector>

#include "novikoff/message.h"
#include "novikoff/pipeline.h"
#include "novikoff/sequence.h"

namespace novikoff {

struct Settings {
  FileOptions file;
  TableOptions table;
  RunOptions run;
  Device device = Device::kCpu;
  // Until one is named, an option of the plain hyperplane or of kernels means `averaged`.
  bool names_algorithm = false;
  // Set if the file has sequences, and is no table.
  std::optional<TokenKind> tokens;
  std::vector<Option> given;

  TaggerOptions tagger() const {
    return {run.train.max_epochs, run.train.margin.value_or(TaggerOptions().margin),
            run.train.seed};
  }
  SeparabilityOptions separability() const {
    return {.budget = run.train.budget.value_or(SeparabilityOptions().budget),
            .bias = run.train.bias};
  }
};

// Throws OptionError if an option was given that only tables take.
void CheckFitsTagger(const Settings& settings);

// A switch takes "yes" or "no". A list of columns grows with each call. Throws OptionError for text
// that the option does not take, and for an option that belongs to the front end.
void SetOption(Settings& settings, Option option, std::string_view text);

// The words that an option takes, or none if it takes other text.
std::vector<std::string_view> ChoicesOf(Option option);

}  // namespace novikoff
