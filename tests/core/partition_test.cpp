#include "miniapp/detail/core/mesh/partition.hpp"

#include <gmock/gmock.h>

#include <random>

namespace miniapp {
namespace {

using testing::ElementsAre;

TEST(Partition, GivesEveryCellOneOwner) {
  std::mt19937 random(2);
  std::uniform_int_distribution<int> pick(1, 24);
  for (int trial = 0; trial < 300; ++trial) {
    const Extent cells{pick(random), pick(random)};
    const int ranks = pick(random);
    const Partition partition(cells, best_split(cells, ranks));
    Index total = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Box box = partition.box(rank);
      total += box.cells();
      if (box.empty()) continue;
      EXPECT_THAT(partition.owners(box), ElementsAre(rank));
    }
    EXPECT_EQ(total, cells.x * cells.y);
  }
}

TEST(Partition, SpreadsRemainders) { EXPECT_THAT(even_cuts(11, 4), ElementsAre(0, 3, 6, 9, 11)); }

TEST(Partition, ChoosesTheLeastHalo) {
  EXPECT_EQ(best_split({100, 100}, 16), (Split{4, 4}));
  EXPECT_EQ(best_split({1000, 10}, 6), (Split{6, 1}));
  EXPECT_EQ(best_split({100, 100}, 2, {.y = true}), (Split{2, 1}));
}

TEST(Partition, CountsPastThirtyTwoBits) {
  const Partition partition(Extent{400'000, 100'000}, {2, 1});
  EXPECT_EQ(partition.box(1).cells(), 20'000'000'000);
}

TEST(Partition, BalancesCosts) {
  const std::vector<double> costs{0, 0, 0, 4, 1, 1, 1, 1, 4};
  EXPECT_THAT(weighted_cuts(costs, 3), ElementsAre(0, 4, 8, 9));
}

TEST(Partition, EnlargesEvenly) {
  EXPECT_EQ(enlarged({10, 20}, 6), (Extent{20, 60}));
  EXPECT_EQ(enlarged({10, 20}, 7), (Extent{10, 140}));
}

TEST(Partition3, GivesEveryCellOneOwner) {
  std::mt19937 random(3);
  std::uniform_int_distribution<int> pick(1, 12);
  for (int trial = 0; trial < 200; ++trial) {
    const Extent3 cells{pick(random), pick(random), pick(random)};
    const int ranks = pick(random) * pick(random);
    const Partition3 partition(cells, best_split(cells, ranks));
    Index total = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Box3 box = partition.box(rank);
      total += box.cells();
      if (box.empty()) continue;
      EXPECT_THAT(partition.owners(box), ElementsAre(rank));
    }
    EXPECT_EQ(total, cells.count());
  }
}

TEST(Partition3, ChoosesTheLeastHaloAndThenTheLongestRows) {
  EXPECT_EQ(best_split(Extent3{4000, 4000, 4000}, 4096), (Split3{16, 16, 16}));
  EXPECT_EQ(best_split(Extent3{100, 100, 100}, 4), (Split3{1, 2, 2}));
  EXPECT_EQ(best_split(Extent3{100, 100, 100}, 7), (Split3{1, 1, 7}));
  EXPECT_EQ(best_split(Extent3{100, 100, 100}, 2, {.z = true}), (Split3{1, 2, 1}));
  EXPECT_EQ(best_split(Extent3{1000, 10, 10}, 6), (Split3{6, 1, 1}));
}

TEST(Partition3, CutsXLastWhenThatCostsMore) {
  EXPECT_EQ(best_split(Extent3{125, 125, 125}, 16), (Split3{2, 2, 4}));
  EXPECT_EQ(best_split(Extent3{125, 125, 125}, 16, {}, 3), (Split3{1, 4, 4}));
  EXPECT_EQ(best_split(Extent3{125, 125, 125}, 64, {}, 3), (Split3{2, 4, 8}));
  EXPECT_EQ(best_split(Extent3{1000, 10, 10}, 6, {}, 3), (Split3{6, 1, 1}));
  // No weight leaves a rank idle.
  EXPECT_EQ(best_split(Extent3{2, 2, 2}, 8, {}, 3), (Split3{2, 2, 2}));
}

TEST(Partition3, EnlargesEvenly) {
  EXPECT_EQ(enlarged(Extent3{10, 20, 30}, 8), (Extent3{20, 40, 60}));
  EXPECT_EQ(enlarged(Extent3{10, 20, 30}, 12), (Extent3{20, 40, 90}));
  EXPECT_EQ(enlarged(Extent3{10, 20, 30}, 2), (Extent3{10, 20, 60}));
}

}  // namespace
}  // namespace miniapp
