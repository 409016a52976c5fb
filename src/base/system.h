// The calls that only Linux has, each beside the plain POSIX way, which NOVIKOFF_POSIX chooses.
#pragma once

#include <cstddef>
#include <filesystem>

namespace novikoff {

// Maps zeroed pages, or enlarges a mapping of which `used` bytes matter. Null if memory is short.
void* MapPages(void* old_data, size_t old_size, size_t size, size_t used);
void UnmapPages(void* data, size_t size);
// Hands back whole pages of a mapping that will not be read again.
void ReleasePages(void* data, size_t size);

// Has malloc give large blocks back when they are freed. It is for a program, not for a library.
void ReturnLargeBlocks();

// What the process may use, within a container's limits.
size_t AllowedCores();
size_t AllowedBytes();
// In whole cores, rounded up. `groups` lists the process's control groups, as /proc/self/cgroup
// does.
size_t CpuQuota(const std::filesystem::path& groups, const std::filesystem::path& root);

}  // namespace novikoff
