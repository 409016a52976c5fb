#include "base/fast_paths.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>

#include "base/text.h"
#include "novikoff/error.h"
#include "novikoff/names.h"

namespace novikoff {

template <>
constexpr auto kNames<FastPath> = std::to_array<std::string_view>(
    {"fused-updates", "scaled-copy", "scale-ahead", "lossless-dot", "gram-screen",
     "gram-screen-updates", "angle-screen", "near-rows", "shared-sweeps", "pocket-filter",
     "stored-gram", "float-rbf", "weight-table", "knot-vectors", "short-decimals", "device"});

namespace {

uint32_t Bit(FastPath path) { return uint32_t{1} << static_cast<uint32_t>(path); }

uint32_t OffAtStart() {
  const char* names = std::getenv("NOVIKOFF_FAST_PATHS_OFF");
  if (names == nullptr || *names == '\0') return 0;
  uint32_t bits = 0;
  for (const std::string_view name : SplitAtCommas(names)) {
    const std::optional<FastPath> path = FromName<FastPath>(name);
    if (!path) throw OptionError(fmt::format("there is no fast path {}", Quoted(name)));
    bits |= Bit(*path);
  }
  return bits;
}

std::atomic<uint32_t>& PathsOff() {
  static std::atomic<uint32_t> bits = OffAtStart();
  return bits;
}

std::atomic<uint32_t> paths_run = 0;

}  // namespace

bool IsOn(FastPath path) { return (PathsOff().load(std::memory_order_relaxed) & Bit(path)) == 0; }

void Switch(FastPath path, bool on) { on ? PathsOff() &= ~Bit(path) : PathsOff() |= Bit(path); }

void NoteRan(FastPath path) {
  // Threads that only read do not fight over the cache line.
  if ((paths_run.load(std::memory_order_relaxed) & Bit(path)) == 0) paths_run |= Bit(path);
}

bool HasRun(FastPath path) { return (paths_run.fetch_and(~Bit(path)) & Bit(path)) != 0; }

bool Take(FastPath path) {
  if (!IsOn(path)) return false;
  NoteRan(path);
  return true;
}

}  // namespace novikoff
