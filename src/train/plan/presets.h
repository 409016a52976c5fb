// The algorithms. Each is a choice of the training loop's parts, with defaults and capabilities,
// and the rest of the library asks this table instead of testing for an algorithm by name.
#pragma once

#include <cstdint>
#include <string_view>

#include "novikoff/train.h"

namespace novikoff {

// With a kernel, the primal form gives way to the dual. A search and a network do not use the loop.
enum class FormKind : uint8_t { kPrimal, kDual, kSearch, kCard, kNetwork };
enum class RuleKind : uint8_t { kPerceptron, kSoft, kLeastSquares, kHinge };
enum class KeeperKind : uint8_t { kLast, kAveraged, kVoted, kPocket };

inline constexpr uint64_t kNoLimit = UINT64_MAX;

struct Budget {
  uint64_t epochs = kNoLimit;
  uint64_t updates = kNoLimit;
};

struct ProblemSize {
  size_t rows;
  // About the multiply-adds of one pass.
  double pass_work;
  bool has_kernel;
};

struct Preset {
  // For reports.
  std::string_view title;

  FormKind form = FormKind::kPrimal;
  RuleKind rule = RuleKind::kPerceptron;
  KeeperKind keeper = KeeperKind::kLast;

  // The defaults.
  Order order = Order::kCyclic;
  Scale scale = Scale::kNone;
  bool has_margin = false;
  Budget (*budget)(const ProblemSize&) = nullptr;

  bool takes_kernel = false;
  bool takes_init = false;
  // scikit-learn's penalties, plateau and one-vs-rest.
  bool takes_penalty = false;
  // Without a kernel, a TrainState holds all that it remembers.
  bool can_resume = false;
  bool needs_two_classes = false;
  // It is meant to run until no row is a mistake, so a spent budget deserves a word.
  bool should_converge = false;
};

const Preset& PresetOf(Algorithm algorithm);

inline bool IsScorecard(const TrainOptions& options) {
  return PresetOf(options.algorithm).form == FormKind::kCard;
}
// Adaline, the SVM and the network, whose steps are not the perceptron's.
inline bool IsDescendant(const TrainOptions& options) {
  return PresetOf(options.algorithm).rule != RuleKind::kPerceptron && !IsScorecard(options);
}
// For an option that only a scorecard has.
[[noreturn]] void ThrowNeedsScorecard();

}  // namespace novikoff
