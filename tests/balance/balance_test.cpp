#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include <miniapp/balance.hpp>
#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::balance {
namespace {

using enum Workload::State;

TEST(Workload, KeepsTheCostOfTilesThatTheEdgeCuts) {
  Workload workload({101, 37});
  workload.add({0, 101, 0, 37}, 2, active);
  EXPECT_NEAR(workload.forecast(0).of({3, 101, 30, 50}), 2 * 98 * 7, 1e-9);
}

TEST(Workload, WakesTheNearestCellsFirstAndNoneBehindAGap) {
  Workload workload({160, 8});
  workload.add({0, 32, 0, 8}, 1, dormant);
  workload.add({40, 48, 0, 8}, 1, active);
  workload.add({48, 160, 0, 8}, 1, dormant);
  const CostMap costs = workload.forecast(4 * 64);
  EXPECT_NEAR(costs.of({0, 40, 0, 8}), 0, 1e-9);
  EXPECT_NEAR(costs.of({48, 56, 0, 8}), 64 * 7 / 8.0, 1e-9);
  EXPECT_NEAR(costs.of({48, 80, 0, 8}), 2 * 64, 1e-9);
  EXPECT_NEAR(costs.of({80, 160, 0, 8}), 0, 1e-9);
}

TEST(Workload, SpreadsWhereTheFrontHasMoved) {
  const auto active_up_to = [](Index end) {
    Workload workload({320, 8});
    workload.add({0, 96, 0, 8}, 1, dormant);
    workload.add({96, end, 0, 8}, 1, active);
    workload.add({end, 320, 0, 8}, 1, dormant);
    return workload;
  };
  const Workload earlier = active_up_to(104);
  const CostMap costs = active_up_to(168).forecast(4 * 64, &earlier);
  EXPECT_NEAR(costs.of({0, 96, 0, 8}), 0, 1e-9);
  EXPECT_NEAR(costs.of({168, 320, 0, 8}), 2 * 64, 1e-9);
}

TEST(Cuts, BalanceScatteredWork) {
  std::mt19937 random(7);
  for (int ranks = 2; ranks <= 12; ++ranks) {
    Workload workload({900, 700});
    for (int k = 0; k < 4; ++k) {
      workload.add(Box{0, 200, 0, 150}.shifted(random() % 700, random() % 550), 1, active);
    }
    std::vector<double> loads(ranks);
    const Partition cut = balanced_partition(workload.forecast(0), {.least_side = 8}, loads);
    EXPECT_EQ(cut.cells(), (Extent{900, 700}));
    EXPECT_NEAR(std::reduce(loads.begin(), loads.end()), workload.active(), 1e-6);
    EXPECT_LT(std::ranges::max(loads), 1.05 * workload.active() / ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      EXPECT_GE(std::min(cut.box(rank).width(), cut.box(rank).height()), 8);
    }
  }
}

TEST(Cuts, GiveSmallMeshesToIdleRanks) {
  std::vector<double> loads{500, 0, 0, 0, 0};
  const CostMap costs({20, 20}, 1);
  const Partition first = balanced_partition(costs, {.least_cells = 200}, loads);
  const Partition second = balanced_partition(costs, {.least_cells = 200}, loads);
  EXPECT_EQ(first.owners(box_of({20, 20})), (std::vector{1, 2}));
  EXPECT_EQ(second.owners(box_of({20, 20})), (std::vector{3, 4}));
}

TEST(Cuts, FallOnMultiples) {
  std::vector<double> loads(6);
  const Partition cut =
      balanced_partition(CostMap({7 * 23, 7 * 17}, 1), {.least_side = 14, .multiple = 7}, loads);
  for (int rank = 0; rank < 6; ++rank) {
    EXPECT_EQ(cut.box(rank).x1 % 7 + cut.box(rank).y1 % 7, 0);
    EXPECT_LT(loads[rank], 1.15 * 7 * 23 * 7 * 17 / 6);
  }
}

TEST(SavedInMemory, IsReadOnOtherCuts) {
  const Communicator comm = Communicator::world();
  const Extent cells{13, 7};
  auto held = HostArray<double>::zeros(Partition(cells, {comm.size(), 1}).box(comm.rank()));
  for (Index y = held.box.y0; y < held.box.y1; ++y) {
    for (Index x = held.box.x0; x < held.box.x1; ++x) held(x, y) = 100.0 * y + x;
  }
  const std::vector axes{Axis::counting("y", cells.y), Axis::counting("x", cells.x)};
  const SavedInMemory saved(comm,
                            {{"kept", "1", "", axes, held.slab(), Variable::checkpoint},
                             {"shown", "1", "", axes, held.slab(), Variable::output}},
                            5);
  EXPECT_EQ(saved.shape("kept"), cells);
  EXPECT_THROW(static_cast<void>(saved.shape("shown")), InputError);
  auto read =
      HostArray<double>::zeros(Partition(cells, {1, comm.size()}).box(comm.rank()).grown(1));
  saved.read("kept", read.slab());
  for (Index y = read.box.y0; y < read.box.y1; ++y) {
    for (Index x = read.box.x0; x < read.box.x1; ++x) {
      EXPECT_EQ(read(x, y), box_of(cells).contains(x, y) ? 100.0 * y + x : 0);
    }
  }
}

}  // namespace
}  // namespace miniapp::balance
