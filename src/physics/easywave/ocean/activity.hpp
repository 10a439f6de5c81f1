#pragma once

// Which blocks of nodes need computing. A block is stirred once it holds any motion, and wakes
// when it or a neighbour is stirred. No motion can cross a block between two looks, so all that
// sleeps is exactly still. The map stays on the device, and the host never waits for it.

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// A subdomain's side, cut into blocks. The last takes the remainder, so that none is short.
struct Blocks {
  static constexpr int side = on_gpu ? 32 : 16;
  static_assert(side % sweep::tile_alignment == 0);

  [[nodiscard]] constexpr int count() const { return nodes > 0 && nodes < side ? 1 : nodes / side; }
  [[nodiscard]] constexpr int holding(int node) const { return std::min(node / side, count() - 1); }
  [[nodiscard]] constexpr int start(int block) const { return block * side; }
  [[nodiscard]] constexpr int end(int block) const {
    return block + 1 < count() ? start(block + 1) : nodes;
  }

  int nodes;
};

/// The part of the map that a kernel carries.
struct AwakeBlocks {
  /// The least box that holds all that is awake in a tile.
  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    sweep::Tile box{tile.x1, tile.x0, tile.y1, tile.y0};
    for (int j = y.holding(tile.y0); j <= y.holding(tile.y1 - 1); ++j) {
      for (int i = x.holding(tile.x0); i <= x.holding(tile.x1 - 1); ++i) {
        if (woken[j * pitch + i] <= 0) continue;
        box = {std::min(box.x0, x.start(i)), std::max(box.x1, x.end(i)),
               std::min(box.y0, y.start(j)), std::max(box.y1, y.end(j))};
      }
    }
    return {std::max(box.x0, tile.x0), std::min(box.x1, tile.x1), std::max(box.y0, tile.y0),
            std::min(box.y1, tile.y1)};
  }

  const float* woken;
  Index pitch;
  Blocks x;
  Blocks y;
};

class Activity {
public:
  /// The height and the two fluxes.
  struct Motion {
    Field<float> h;
    Field<float> m;
    Field<float> n;
  };

  /// Unless it `skips`, all is awake from the start.
  Activity(const Decomposition& mesh, const Field<float>& depth, bool skips);

  [[nodiscard]] AwakeBlocks awake() const { return {woken_.origin(), woken_.pitch(), x_, y_}; }

  /// Before a step. Motion that was put in from outside lies in the local nodes `lifted`; any other
  /// can only be in blocks that are awake. Collective.
  void look(const Motion& motion, Index step, const Box& lifted);

  /// The nodes of the blocks that were awake, summed over the steps before `end`.
  [[nodiscard]] double updates(Index end) const;

private:
  Blocks x_;
  Blocks y_;
  Decomposition blocks_;
  /// 1 or 0.
  Field<float> stirred_;
  Field<float> stirred_before_;
  /// 1 + the step at which a block woke; 0 while it sleeps; −1 if it is all land.
  Field<float> woken_;
  halo::Exchange<float> exchange_;
  /// The first look wakes every block, and later ones have nothing to find.
  bool wakes_all_;
  bool has_looked_ = false;
};

}  // namespace miniapp::easywave
