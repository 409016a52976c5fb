// What the library tells its user, in a note or in an error.
//
// A message often advises an option, which each front end spells in its own way. So it holds the
// option's identity, and becomes text only when it is given a Spelling.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace novikoff {

enum class Option {
  // How to read a file.
  kEncoding,
  kSeparator,
  kHeader,
  kDecimal,
  kSheet,
  // What its columns are.
  kLabel,
  kPositive,
  kWeight,
  kIgnore,
  kCategorical,
  kNumeric,
  kText,
  kMissing,
  kKeepCase,
  kStream,
  // For text.
  kSequences,
  kSegments,
  // The method.
  kAlgorithm,
  kKernel,
  kGamma,
  kDegree,
  kCoef0,
  kOrder,
  kZeroScore,
  kEta,
  kMargin,
  kScale,
  kNoBias,
  kInit,
  kClassWeight,
  kSeed,
  kMaxEpochs,
  kMaxUpdates,
  kBudget,
  // For scorecards.
  kIncreasing,
  kDecreasing,
  kBands,
  kThreshold,
  kCost,
  // For the SVM and the network.
  kC,
  kTolerance,
  kHidden,
  kActivation,
  kSolver,
  kBatchSize,
  kL2,
  kEarlyStopping,
  // What else to find out.
  kCv,
  kRepeat,
  kTrace,
  kTraceLimit,
  // Where to run.
  kDevice,
  // These belong to the front end. The value of kCommand is a task, such as "separable".
  kRow,
  kReasons,
  kKeep,
  kReport,
  kJson,
  kCommand,
};

// An option as the user would write it. The value may be empty.
using Spelling = std::function<std::string(Option, std::string_view value)>;

// "the option header = no".
std::string PlainSpelling(Option option, std::string_view value);

enum class Code {
  kOther,
  // Errors.
  kBadFile,
  kBadRow,
  kBadCell,
  kBadLabel,
  kColumnMismatch,
  kOverLimit,
  kNotFinite,
  kMalformedCsr,

  // Notes.
  kLayout,
  kLabel,
  kColumnType,
  kLeftOut,
  kMissingValues,
  kUnseen,
  kAdvice,
  kDrift,
  kLeak,
  kOutlier,
};

// Lines and columns count from 1, and 0 means that none is meant. A frame's lines are its rows.
struct Place {
  std::string source = {};
  uint64_t line = 0;
  size_t column = 0;
};

struct Message {
  Code code = Code::kOther;
  // The whole message, place included, with each option as Mention gives it.
  std::string pattern = {};
  Place place = {};

  std::string Text(const Spelling& spell = PlainSpelling) const;
  // Those that it mentions, in order.
  std::vector<Option> options() const;
};

// Stands for an option in a message's pattern.
std::string Mention(Option option, std::string_view value = {});

}  // namespace novikoff
