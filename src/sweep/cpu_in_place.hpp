#pragma once

// A CPU reads a cache line before it writes it, so a second buffer costs a third transfer and
// twice the cache. In place, only a tile's border goes there, since other tiles still read it.

#include "sweep/pass.hpp"

namespace miniapp::sweep {

/// Whether no row is read after it has been stored, and no pass is replayed or left incomplete.
template <class Kernel>
constexpr bool can_work_in_place() {
  using Is = Traits<Kernel>;
  const Schedule<Kernel, 1> schedule(1);
  for (int stage = 0; stage < Is::stages; ++stage) {
    const auto& level = schedule.levels[stage];
    for (int f = 0; f < Is::fields; ++f) {
      const bool reads_input = Is::is(f, Role::evolving) && level.inputs[f].number == 0;
      if (reads_input && level.lag + Is::reach(stage, f).south > schedule.outputs[f].lag) {
        return false;
      }
    }
  }
  return Kernel::tuning.cpu_depth == 1 && !CanTrimTiles<Kernel>;
}

/// The columns of a tile's row j that no other tile reads. The rest of the row is its border.
struct InnerColumns {
  InnerColumns(const Tile& tile, int halo, int j) : from(tile.x1 - tile.x0), to(from) {
    const int margin = round_up(halo, 8);
    if (j < tile.y0 + halo || j >= tile.y1 - halo || to <= 2 * margin) return;
    from = margin;
    to -= margin;
  }

  int from;
  int to;
};

template <class Real>
void copy_columns(const Real* source, Real* target, int from, int to) {
#pragma omp simd
  for (int column = from; column < to; ++column) target[column] = source[column];
}

/// Brings a tile's border back from the second buffer, once all tiles of the pass are done.
template <class Kernel>
void fetch_border(const Pass<Kernel>& pass, const Tile& tile, int halo) {
  for (int f = 0; f < Traits<Kernel>::fields; ++f) {
    if (!Traits<Kernel>::is(f, Role::evolving)) continue;
    for (int j = tile.y0; j < tile.y1; ++j) {
      const Index row = Index{j} * pass.pitch + tile.x0;
      const InnerColumns inner(tile, halo, j);
      copy_columns(pass.outputs[f] + row, pass.inputs[f] + row, 0, inner.from);
      copy_columns(pass.outputs[f] + row, pass.inputs[f] + row, inner.to, tile.x1 - tile.x0);
    }
  }
}

}  // namespace miniapp::sweep
