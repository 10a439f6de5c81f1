#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "miniapp/detail/io/measures/cores.hpp"
#include "miniapp/detail/io/measures/energy.hpp"
#include "miniapp/detail/io/measures/rank_times.hpp"
#include "support/scratch.hpp"

namespace miniapp::test {
namespace {

TEST(RankTimes, StaySmallAndKeepTheSlowOneOfAHundredThousand) {
  std::vector<io::RankWork> ranks(100'000, {.seconds = 1, .modelled_bytes = 8});
  EXPECT_FALSE(io::RankTimes::of(ranks).straggler());
  ranks[77'777].seconds = 3;
  const auto times = io::RankTimes::of(ranks);
  EXPECT_EQ(times.straggler().value_or(io::RankTimes::Rank{}).rank, 77'777);
  EXPECT_EQ(times.slowest.size(), 8);
  EXPECT_EQ(times.groups.size(), 64);
  EXPECT_EQ(times.groups.back().last, 99'999);
  for (const auto& group : times.groups) {
    EXPECT_EQ(group.max, group.first <= 77'777 && 77'777 <= group.last ? 3 : 1);
  }
}

TEST(RankTimes, DoNotBlameARankBecauseOthersHaveNoCells) {
  const std::vector<io::RankWork> ranks{{1, 8}, {1.1, 8}, {0.001, 0}, {0.001, 0}, {0.001, 0}};
  EXPECT_FALSE(io::RankTimes::of(ranks).straggler());
}

TEST(NodeBinding, FindsThreadsThatShareCores) {
  // CPUs 0 and 2 are the hardware threads of one core, and 1 and 3 those of another.
  const auto crowding = [](const std::vector<io::Cpus>& of_ranks, int threads) {
    return io::NodeBinding{of_ranks, {0, 1, 0, 1}}.crowding(threads).value_or("");
  };
  EXPECT_EQ(crowding({{0}, {1}}, 1), "");
  EXPECT_EQ(crowding({{0}, {1}, {2}, {3}}, 1), "");
  EXPECT_EQ(crowding({{0, 1, 2, 3}, {0, 1, 2, 3}}, 2), "");
  EXPECT_EQ(crowding({{0}, {1}}, 2), "1 rank(s) of 2 thread(s) share 1 CPU(s) (0)");
  EXPECT_EQ(crowding({{0, 1}, {0}, {1}}, 1), "3 rank(s) of 1 thread(s) share 2 CPU(s) (0-1)");
  EXPECT_EQ(crowding({{0}, {2}}, 1), "2 rank(s) of 1 thread(s) share 1 core(s) (0)");
}

TEST(EnergyMeter, AddsPackagesAndMemoryAcrossAnOverflow) {
  const Scratch scratch;
  const auto powercap = scratch / std::to_string(Communicator::world().rank());
  const auto set = [&](const char* zone, const char* name, int microjoules) {
    std::filesystem::create_directories(powercap / zone);
    std::ofstream(powercap / zone / "name") << name;
    std::ofstream(powercap / zone / "energy_uj") << microjoules;
    std::ofstream(powercap / zone / "max_energy_range_uj") << 10'000'000;
  };
  const auto set_all = [&](int package, int others) {
    set("intel-rapl:0", "package-0", package);
    set("intel-rapl:0:0", "core", others);
    set("intel-rapl:0:1", "dram", others);
    set("intel-rapl-mmio:0", "package-0", others);
  };
  set_all(9'000'000, 0);
  io::EnergyMeter meter(io::rapl_counters(powercap));
  set_all(2'000'000, 500'000);
  EXPECT_NEAR(meter.stop().value_or(0), 3.5, 1e-9);

  io::EnergyMeter unreadable(io::rapl_counters(powercap));
  std::filesystem::remove(powercap / "intel-rapl:0:1/energy_uj");
  EXPECT_FALSE(unreadable.stop());
  EXPECT_FALSE(io::EnergyMeter(io::rapl_counters(powercap / "none")).stop());
}

}  // namespace
}  // namespace miniapp::test
