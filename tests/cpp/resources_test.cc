#include <gtest/gtest.h>

#include <fstream>
#include <numeric>

#include "base/system.h"

namespace novikoff::test {
namespace {

TEST(Resources, PagesKeepTheirBytesWhenTheyGrowOrTheirNeighboursGo) {
  constexpr size_t kSize = size_t{1} << 20U;
  auto* bytes = static_cast<char*>(MapPages(nullptr, 0, 2 * kSize, 0));
  std::fill_n(bytes, 2 * kSize, 1);
  bytes = static_cast<char*>(MapPages(bytes, 2 * kSize, 64 * kSize, 2 * kSize));
  ReleasePages(bytes, kSize);
  EXPECT_EQ(std::accumulate(bytes, bytes + 3 * kSize, size_t{0}), kSize);
  UnmapPages(bytes, 64 * kSize);
}

TEST(Resources, TheLeastQuotaAroundTheProcessCounts) {
  const std::filesystem::path root =
      std::filesystem::path(testing::TempDir()) / ("groups" + std::to_string(getpid()));
  const auto write = [&](const std::string& path, const char* text) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  };
  write("unified", "0::/pod/job\n");
  write("pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(CpuQuota(root / "unified", root), SIZE_MAX);
  write("pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(CpuQuota(root / "unified", root), 3U);

  write("older", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
  write("cpu/cpu.cfs_quota_us", "-1\n");
  write("cpu/job/cpu.cfs_quota_us", "50000\n");
  write("cpu/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(CpuQuota(root / "older", root), 1U);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace novikoff::test
