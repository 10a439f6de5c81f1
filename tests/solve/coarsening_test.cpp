#include "miniapp/detail/solve/multigrid/coarsening.hpp"

#include <gtest/gtest.h>

#include <random>

#include "miniapp/detail/solve/multigrid/dense_inverse.hpp"

namespace miniapp::solve {
namespace {

TEST(Coarsening, SquaresStretchedCellsFirst) {
  LevelShape<2> shape({100, 1000});
  std::vector<Extent> levels(4);
  for (Extent& cells : levels) cells = (shape = coarsened(shape, std::array{10.0, 1.0})).cells();
  EXPECT_EQ(levels, (std::vector<Extent>{{100, 500}, {100, 250}, {100, 125}, {50, 63}}));
}

TEST(Coarsening, NeverTakesAllCellsFromAWorkingRank) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 100; ++trial) {
    const Split3 split{up_to(9), up_to(9), up_to(5)};
    const std::array spacing{1.0 * up_to(40), 1.0 * up_to(40), 1.0 * up_to(40)};
    LevelShape<3> shape({up_to(300), up_to(300), up_to(30)});
    Partition3 partition(shape.cells(), split);
    while (shape.cells().count() > 1) {
      const Partition3 fine = agglomerated(partition, up_to(64));
      const LevelShape<3> next = coarsened(shape, spacing);
      ASSERT_NE(next.cells(), shape.cells());
      partition = coarsened(fine, factor_between(shape, next));
      ASSERT_EQ(partition.cells(), next.cells());
      for (int rank = 0; rank < split.count(); ++rank) {
        ASSERT_EQ(partition.box(rank).empty(), fine.box(rank).empty());
      }
      shape = next;
    }
  }
}

TEST(Coarsening, AgglomeratesSmallLevelsOnFewerRanks) {
  const Partition partition = agglomerated(Partition({512, 512}, Split{64, 64}), 1024);
  EXPECT_EQ(partition.largest_box(), (Extent{32, 32}));
  EXPECT_EQ(partition.owners(box_of({512, 512})).size(), 256U);
}

TEST(DenseInverse, KeepsATinyMassBesideLargeWeights) {
  // The chain 0 – 1 – 2 is earthed at 0, so entry (i, j) is the resistance from min(i, j) to earth.
  const auto inverse =
      dense_inverse({{1e-20, 0, 0}, {{0, 1e20, 0}, {1e20, 0, 1e-20}, {0, 1e-20, 0}}});
  EXPECT_DOUBLE_EQ(inverse[0][2], 1e20);
  EXPECT_DOUBLE_EQ(inverse[1][1], 1e20);
  EXPECT_DOUBLE_EQ(inverse[2][2], 2e20);
}

TEST(DenseInverse, HoldsTheLastNodeOfASingularPart) {
  const auto inverse = dense_inverse({{0, 0, 4}, {{0, 2, 0}, {2, 0, 0}, {0, 0, 0}}});
  EXPECT_EQ(inverse, (std::vector<std::vector<double>>{{0.5, 0, 0}, {0, 0, 0}, {0, 0, 0.25}}));
}

}  // namespace
}  // namespace miniapp::solve
