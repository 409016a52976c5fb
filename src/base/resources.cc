#include "base/resources.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/system.h"

namespace novikoff {

size_t UsableCores() {
  const size_t cores = AllowedCores();
  const char* limit = std::getenv("OMP_NUM_THREADS");
  const size_t most = limit == nullptr ? 0 : std::strtoul(limit, nullptr, 10);
  return most > 0 ? std::min(cores, most) : cores;
}

void MemoryWatch::Check(size_t bytes) {
  // Small files should not pay for the look-up.
  if (bytes < (size_t{16} << 20U)) return;
  if (limit_ == 0) limit_ = AllowedBytes();
  if (bytes > limit_ / 4 * 3) throw std::bad_alloc();
}

}  // namespace novikoff
