#pragma once

// Tracks the active blocks, which are the only ones that the kernel computes. A block is moving
// once any height or flux in it is not zero, and becomes active when it or one of its eight
// neighbours is moving. The stencil cannot cross a block between two updates of the map, so an
// inactive block is exactly at rest and skipping it changes no bit. The map stays on the device,
// and the host never waits for it.

#include <miniapp/balance.hpp>
#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Cuts one axis of a subdomain into blocks. The last takes the remainder, so that none is short.
struct Blocks {
  /// A block's row is one warp on a GPU, and one 64-byte cache line on a CPU.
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

/// The read-only view of the map that a kernel carries.
struct ActiveBlockView {
  /// Returns the bounding box of a tile's active blocks, clipped to the tile.
  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    sweep::Tile box{tile.x1, tile.x0, tile.y1, tile.y0};
    for (int j = y.holding(tile.y0); j <= y.holding(tile.y1 - 1); ++j) {
      for (int i = x.holding(tile.x0); i <= x.holding(tile.x1 - 1); ++i) {
        if (activated[j * pitch + i] <= 0) continue;
        box = {std::min(box.x0, x.start(i)), std::max(box.x1, x.end(i)),
               std::min(box.y0, y.start(j)), std::max(box.y1, y.end(j))};
      }
    }
    return {std::max(box.x0, tile.x0), std::min(box.x1, tile.x1), std::max(box.y0, tile.y0),
            std::min(box.y1, tile.y1)};
  }

  const float* activated;
  Index pitch;
  Blocks x;
  Blocks y;
};

class ActiveBlocks {
public:
  /// The height and the two fluxes or velocities.
  struct Motion {
    Field<float> h;
    Field<float> m;
    Field<float> n;
    /// If it is given, land that rises above the sea is at rest while its height equals its bed.
    Field<float> bed{};
  };

  /// If `skips` is false, every block is active from the start.
  ActiveBlocks(const Decomposition& mesh, bool skips);
  /// Blocks of nothing but land never become active.
  ActiveBlocks(const Decomposition& mesh, const Field<float>& depth, bool skips);

  /// Counts these local nodes as moving from the start, as suits a driven boundary.
  void keep_moving(const Box& nodes);

  [[nodiscard]] ActiveBlockView active() const {
    return {activated_.origin(), activated_.pitch(), x_, y_};
  }

  /// Updates the map before `step`. Motion can have appeared only in active blocks and in the local
  /// nodes `lifted`, which the source or a restart has changed. Collective.
  void update(const Motion& motion, Index step, const Box& lifted);
  /// Later updates add this number in device memory to their step. Null ends that.
  void count_from(const Index* steps_before) { steps_before_ = steps_before; }

  /// Returns the number of node updates in active blocks, over the steps before `end`.
  [[nodiscard]] double updates(Index end) const;
  /// Returns this rank's active blocks, and those that can become so, at this cost for each node.
  [[nodiscard]] balance::Workload workload(const Decomposition& mesh, double cost) const;

private:
  [[nodiscard]] Box blocks_holding(const Box& nodes) const;

  Blocks x_;
  Blocks y_;
  Decomposition blocks_;
  /// These hold 1 for a moving block and 0 otherwise, now and at the previous update.
  Field<float> moving_;
  Field<float> moving_before_;
  /// Holds 1 + the step at which a block became active, 0 if it is inactive, or −1 if it is all
  /// land.
  Field<float> activated_;
  halo::Exchange<float> exchange_;
  /// If set, the first update activates every block, and later updates return at once.
  bool activates_all_;
  bool has_updated_ = false;
  const Index* steps_before_ = nullptr;
};

}  // namespace miniapp::easywave
