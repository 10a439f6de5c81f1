#include "miniapp/detail/core/runtime/host_memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace miniapp {
namespace {

/// A node with 1000 KiB available, whose /proc and /sys the test writes.
class HostMemory : public testing::Test {
protected:
  void SetUp() override { write("proc/meminfo", "MemFree: 5 kB\nMemAvailable: 1000 kB\n"); }
  void TearDown() override { remove_all(root_); }

  void write(const std::string& name, const std::string& text) const {
    create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }
  [[nodiscard]] double available() const { return available_host_memory(root_); }

private:
  std::filesystem::path root_ = testing::TempDir() + "node" + std::to_string(getpid());
};

TEST_F(HostMemory, WithoutALimitItIsTheNodes) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(available(), 1024'000);
}

TEST_F(HostMemory, AGroupOfVersion1LimitsThoseBelowIt) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job/step\n0::/\n");
  write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  write("sys/fs/cgroup/memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n");
  write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/slurm/job/memory.stat", "rss 1\ntotal_cache 900\ntotal_rss 200\n");
  EXPECT_EQ(available(), 4800);
}

TEST_F(HostMemory, AContainerSeesItsGroupAtTheTop) {
  write("proc/self/cgroup", "4:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  EXPECT_EQ(available(), 7000);
}

TEST_F(HostMemory, AGroupOfVersion2CountsWhatIsInUseButNoCachedFiles) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/memory.max", "6000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 4000\n");
  EXPECT_EQ(available(), 5000);
}

}  // namespace
}  // namespace miniapp
