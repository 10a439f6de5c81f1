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

}  // namespace
}  // namespace miniapp
