#include "miniapp/detail/sweep/tiles.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace miniapp::test {
namespace {

TEST(Tiles, AreAlignedAndCoverEachCellOnce) {
  const Communicator world = Communicator::world();
  std::mt19937 random(11);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution<int>(least, most)(random);
  };
  constexpr int multiple = 4;
  for (int trial = 0; trial < 400; ++trial) {
    const Extent cells{pick(1, trial % 2 == 0 ? 60 : 900), pick(1, 200)};
    const Split split = trial % 3 == 0 ? Split{1, world.size()} : Split{world.size(), 1};
    const Decomposition mesh{world, Partition(cells, split)};
    const int margin = multiple * pick(0, 5);
    const sweep::Cut cut{.columns = 120,
                         .bands = pick(1, 20),
                         .wave = 8 * pick(1, 9),
                         .column_multiple = multiple,
                         .clearance = {5, 5, 9, 8},
                         .halves_boundary = pick(0, 1) == 0,
                         .boundary_columns = 24 * pick(0, 1)};
    const sweep::Tiling tiling = sweep::tile_subdomain(mesh, {margin, multiple}, 4 * pick(0, 1),
                                                       [&](const Box& /*region*/) { return cut; });
    const Box owned = mesh.owned();
    if (owned.empty()) continue;

    const Box held = mesh.local().grown(margin);
    std::vector<int> visits(held.cells());
    const auto visits_of = [&](Index i, Index j) -> int& {
      return visits.at((j - held.y0) * held.width() + i - held.x0);
    };
    for (const sweep::Tile& tile : tiling.tiles) {
      EXPECT_EQ(tile.x0 % multiple, 0) << "trial " << trial;
      // A tile that is too wide for the boundary variant must not need it.
      if (cut.boundary_columns > 0 && tile.x1 - tile.x0 > cut.boundary_columns) {
        EXPECT_TRUE(tile.x1 % multiple == 0 &&
                    is_clear(tile, sweep::boundary_of(mesh), cut.clearance));
      }
      for (int j = tile.y0; j < tile.y1; ++j) {
        for (int i = tile.x0; i < tile.x1; ++i) ++visits_of(i, j);
      }
    }
    EXPECT_EQ(std::ranges::max(visits), 1) << "trial " << trial;
    const Box wanted = held.clipped_to(box_of(cells).relative_to(owned));
    Index missed = 0;
    for (Index j = wanted.y0; j < wanted.y1; ++j) {
      for (Index i = wanted.x0; i < wanted.x1; ++i) missed += visits_of(i, j) == 0 ? 1 : 0;
    }
    EXPECT_EQ(missed, 0) << "trial " << trial;
  }
}

}  // namespace
}  // namespace miniapp::test
