// The names of the enumerations, as options, JSON and stored files spell them.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "novikoff/message.h"
#include "novikoff/schema.h"
#include "novikoff/train.h"

namespace novikoff {

// In the order of the enumerators.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kNames = {};
template <>
inline constexpr auto kNames<Algorithm> =
    std::to_array<std::string_view>({"averaged", "pla", "pocket", "dual", "voted", "fewest-errors",
                                     "scorecard", "adaline", "svm", "network"});
template <>
inline constexpr auto kNames<Activation> =
    std::to_array<std::string_view>({"relu", "tanh", "logistic"});
template <>
inline constexpr auto kNames<Solver> = std::to_array<std::string_view>({"adam", "sgd"});
template <>
inline constexpr auto kNames<Order> =
    std::to_array<std::string_view>({"cyclic", "restart", "random-cycle", "shuffle", "random"});
template <>
inline constexpr auto kNames<ZeroScore> = std::to_array<std::string_view>({"mistake", "negative"});
template <>
inline constexpr auto kNames<Scale> = std::to_array<std::string_view>({"none", "standard"});
template <>
inline constexpr auto kNames<KernelType> =
    std::to_array<std::string_view>({"linear", "poly", "rbf", "precomputed"});
template <>
inline constexpr auto kNames<Device> = std::to_array<std::string_view>({"cpu", "cuda"});
template <>
inline constexpr auto kNames<StopReason> =
    std::to_array<std::string_view>({"converged", "max_epochs", "max_updates", "no_progress"});
template <>
inline constexpr auto kNames<Source> =
    std::to_array<std::string_view>({"array", "table", "libsvm"});
template <>
inline constexpr auto kNames<Role> =
    std::to_array<std::string_view>({"number", "category", "id", "ignored", "label", "text"});

template <>
inline constexpr auto kNames<Option> = std::to_array<std::string_view>(
    {"encoding",    "separator",      "header",      "decimal",    "sheet",
     "label",       "positive",       "weight",      "ignore",     "categorical",
     "numeric",     "text",           "missing",     "keep_case",  "stream",
     "sequences",   "segments",       "algorithm",   "kernel",     "gamma",
     "degree",      "coef0",          "order",       "zero_score", "eta",
     "margin",      "scale",          "no_bias",     "init",       "class_weight",
     "seed",        "max_epochs",     "max_updates", "budget",     "increasing",
     "decreasing",  "bands",          "threshold",   "cost",       "c",
     "tolerance",   "hidden",         "activation",  "solver",     "batch_size",
     "l2",          "early_stopping", "cv",          "repeat",     "trace",
     "trace_limit", "device",         "row",         "reasons",    "keep",
     "report",      "json",           "command"});
static_assert(kNames<Option>.size() == static_cast<size_t>(Option::kCommand) + 1);
template <>
inline constexpr auto kNames<Code> = std::to_array<std::string_view>(
    {"other", "bad_file", "bad_row", "bad_cell", "bad_label", "column_mismatch", "over_limit",
     "not_finite", "malformed_csr", "layout", "label", "column_type", "left_out", "missing_values",
     "unseen", "advice", "drift", "leak", "outlier"});
static_assert(kNames<Code>.size() == static_cast<size_t>(Code::kOutlier) + 1);

template <class Enum>
std::string_view NameOf(Enum value) {
  return kNames<Enum>[static_cast<size_t>(value)];
}

template <class Enum>
std::optional<Enum> FromName(std::string_view name) {
  for (size_t i = 0; i < kNames<Enum>.size(); ++i) {
    if (kNames<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace novikoff
