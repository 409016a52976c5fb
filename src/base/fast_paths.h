// A switch and a witness for each fast path, so that a test can show that the path ran and changes
// nothing, and a benchmark can price it. Neither is for users.
//
// NOVIKOFF_FAST_PATHS_OFF lists, with commas between, the paths that start switched off.
#pragma once

#include <cstdint>

namespace novikoff {

enum class FastPath : uint8_t {
  kFusedUpdates,
  kScaledCopy,
  kScaleAhead,
  kLosslessDot,
  kGramScreen,
  kGramScreenUpdates,
  kAngleScreen,
  kNearRows,
  kSharedSweeps,
  kPocketFilter,
  kStoredGram,
  kFloatRbf,
  kWeightTable,
  kKnotVectors,
  kShortDecimals,
  // Asked for by name, so it has a witness and no switch.
  kDevice,
};

bool IsOn(FastPath path);
void Switch(FastPath path, bool on);

// Call once the path has done some of its work.
void NoteRan(FastPath path);
// Whether it has run since this was last asked.
bool HasRun(FastPath path);

// For a path that starts only if it will work: IsOn, and if so NoteRan.
bool Take(FastPath path);

}  // namespace novikoff
