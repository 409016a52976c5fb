#include "base/system.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>

#include "base/buffer.h"
#include "base/text.h"

#if defined(__linux__) && defined(__GLIBC__) && !defined(NOVIKOFF_POSIX)
#define NOVIKOFF_LINUX
#include <malloc.h>
#include <sched.h>
#endif

namespace novikoff {
namespace {

// The least that read(folder, is_unified) gives for the control groups around a process.
template <class Read>
size_t LeastInGroups(const std::filesystem::path& groups, const std::filesystem::path& root,
                     std::string_view controller, const Read& read) {
  size_t least = SIZE_MAX;
  std::ifstream lines(groups);
  // Each line is number:controllers:path.
  for (std::string line; std::getline(lines, line);) {
    const size_t first = line.find(':') + 1;
    const size_t second = line.find(':', first);
    const std::string controllers = line.substr(first, second - first);
    if (!controllers.empty() && !std::ranges::contains(SplitAtCommas(controllers), controller))
      continue;
    for (std::filesystem::path group = line.substr(second + 1);; group = group.parent_path()) {
      least = std::min(least,
                       read(root / (controllers.empty() ? "" : controller) / group.relative_path(),
                            controllers.empty()));
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

size_t PhysicalBytes() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

void* NewPages(size_t size, void* place = nullptr) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (place == nullptr ? 0 : MAP_FIXED);
  return mmap(place, size, PROT_READ | PROT_WRITE, flags, -1, 0);
}

bool HasFailed(const void* pages) {
  return pages == MAP_FAILED;  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

size_t CpuQuota(const std::filesystem::path& groups, const std::filesystem::path& root) {
  return LeastInGroups(
      groups, root, "cpu", [](const std::filesystem::path& folder, bool is_unified) {
        // No quota is "max", or -1.
        int64_t quota = 0;
        size_t period = 0;
        if (is_unified) {
          std::ifstream(folder / "cpu.max") >> quota >> period;
        } else {
          std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
          std::ifstream(folder / "cpu.cfs_period_us") >> period;
        }
        return quota > 0 && period > 0 ? DivideUp(static_cast<size_t>(quota), period) : SIZE_MAX;
      });
}

void UnmapPages(void* data, size_t size) { munmap(data, size); }

#ifdef NOVIKOFF_LINUX

constexpr const char* kOwnGroups = "/proc/self/cgroup";
constexpr const char* kGroupRoot = "/sys/fs/cgroup";

// Linux moves a mapping without copying it, and can put it on huge pages.
void* MapPages(void* old_data, size_t old_size, size_t size, size_t /*used*/) {
  void* data =
      old_data == nullptr ? NewPages(size) : mremap(old_data, old_size, size, MREMAP_MAYMOVE);
  if (HasFailed(data)) return nullptr;
  madvise(data, size, MADV_HUGEPAGE);
  return data;
}

void ReleasePages(void* data, size_t size) { madvise(data, size, MADV_DONTNEED); }

// Left to itself, glibc raises this size up to 32 MB, and then keeps what is freed.
void ReturnLargeBlocks() {
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

size_t AllowedCores() {
  static const size_t quota = CpuQuota(kOwnGroups, kGroupRoot);
  cpu_set_t allowed;
  return std::min(quota, sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                             ? static_cast<size_t>(CPU_COUNT(&allowed))
                             : std::max(1U, std::thread::hardware_concurrency()));
}

size_t AllowedBytes() {
  const auto read = [](const std::filesystem::path& folder, bool is_unified) {
    size_t bytes = 0;
    return std::ifstream(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes
               ? bytes
               : SIZE_MAX;
  };
  return std::min(PhysicalBytes(), LeastInGroups(kOwnGroups, kGroupRoot, "memory", read));
}

#else

void* MapPages(void* old_data, size_t old_size, size_t size, size_t used) {
  void* data = NewPages(size);
  if (HasFailed(data)) return nullptr;
  if (old_data == nullptr) return data;
  std::memcpy(data, old_data, used);
  UnmapPages(old_data, old_size);
  return data;
}

// New pages in their place take no memory until they are written.
void ReleasePages(void* data, size_t size) { NewPages(size, data); }

void ReturnLargeBlocks() {}
size_t AllowedCores() { return std::max(1U, std::thread::hardware_concurrency()); }
size_t AllowedBytes() { return PhysicalBytes(); }

#endif

}  // namespace novikoff
