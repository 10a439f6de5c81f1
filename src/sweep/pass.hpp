#pragma once

// What the CPU and GPU forms of a pass share.

#include <limits>
#include <utility>

#include "miniapp/detail/sweep/cell.hpp"
#include "miniapp/detail/sweep/fixed_point_sum.hpp"
#include "miniapp/detail/sweep/schedule.hpp"
#include "miniapp/detail/sweep/tiles.hpp"

namespace miniapp::sweep {

template <class Body, int... Numbers>
KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Body& body,
                                          std::integer_sequence<int, Numbers...> /*numbers*/) {
  (body.template operator()<Numbers>(), ...);
}

/// Calls body<0>() … body<Count − 1>(), so that each call may index registers by its number.
template <int Count, class Body>
KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Body& body) {
  unrolled(body, std::make_integer_sequence<int, Count>());
}

template <class Kernel>
using SumsOf = std::array<double, Kernel::sums>;

template <class Kernel>
concept CanStop = requires(Kernel kernel, SumsOf<Kernel> sums) {
  kernel.after_sweep(0, sums);
};
template <class Kernel>
concept CanSpareTallies = requires(const Kernel kernel) {
  kernel.uses(0);
};
template <class Kernel>
concept CanTrimTiles = requires(const Kernel kernel) {
  kernel.trimmed(Tile{});
};
template <class Kernel>
concept HasSweepConstants = requires(const Kernel kernel) {
  kernel.of_sweep(0);
};
template <class Kernel>
concept HasRowConstants = requires(const Kernel kernel) {
  kernel.row(0);
};
template <class Kernel>
concept CanWatch = requires(const Kernel kernel) {
  kernel.watch(0, 0, 0, 0, nullptr);
};

template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION bool uses_tally(const Kernel& kernel, [[maybe_unused]] int field) {
  if constexpr (CanSpareTallies<Kernel>) {
    return kernel.uses(field);
  } else {
    return true;
  }
}

template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION Tile trimmed_tile([[maybe_unused]] const Kernel& kernel,
                                              const Tile& tile) {
  if constexpr (CanTrimTiles<Kernel>) {
    return kernel.trimmed(tile);
  } else {
    return tile;
  }
}

/// Where a subdomain lies in the mesh.
struct Frame {
  Tile walls;
  int global_x0 = 0;
  int global_y0 = 0;
  /// Of the owned cells.
  int width = 0;
  int height = 0;
};

struct NoConstants {};

template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION auto row_constants([[maybe_unused]] const Kernel& kernel,
                                               [[maybe_unused]] const Frame& frame,
                                               [[maybe_unused]] int j) {
  if constexpr (HasRowConstants<Kernel>) {
    return kernel.row(frame.global_y0 + std::min(std::max(j, frame.walls.y0), frame.walls.y1 - 1));
  } else {
    return NoConstants{};
  }
}

template <class Kernel>
using RowConstantsOf = decltype(row_constants(std::declval<Kernel>(), Frame{}, 0));

template <class Kernel>
auto sweep_constants([[maybe_unused]] const Kernel& kernel, [[maybe_unused]] Index sweep) {
  if constexpr (HasSweepConstants<Kernel>) {
    return kernel.of_sweep(sweep);
  } else {
    return NoConstants{};
  }
}

template <class Kernel>
using SweepConstantsOf = decltype(sweep_constants(std::declval<Kernel>(), 0));

template <class Kernel>
struct Pass {
  using Real = typename Kernel::Real;

  Kernel kernel;
  /// The kernel in device memory, where it runs ahead of the host's. If set, it replaces `kernel`.
  const Kernel* resident = nullptr;
  /// If set, and true on the device, the pass does nothing.
  const bool* halted = nullptr;
  /// Cell (0, 0) of each field.
  Real* inputs[Traits<Kernel>::fields]{};
  Real* outputs[Traits<Kernel>::fields]{};
  int pitch = 0;
  /// If not 0, the mesh has so many rows, and its own stand in for the ghost rows.
  int period = 0;
  Frame frame{};
  int depth = 0;
  Index first_sweep = 0;
  /// For fixed-point sums.
  Real scales[Kernel::sums + 1]{};
  SweepConstantsOf<Kernel> of_sweeps[most_depth]{};
};

/// The tiles of one launch. Each leaves depth × sums partial sums.
template <class Accumulator>
struct Work {
  const Tile* tiles;
  int count;
  Accumulator* partials;
};

template <class Kernel>
using CellOf = Cell<typename Kernel::Real, Traits<Kernel>::fields, Kernel::sums,
                    RowConstantsOf<Kernel>, SweepConstantsOf<Kernel>>;

/// Runs one stage on the local cell (i, j). read<field, dx, dy>() gives the stage's inputs.
/// Without `NearRowWall`, the cell can be near only the west or the east wall.
template <int StageNumber, bool NearWall, bool NearRowWall = NearWall, class Kernel, class Read>
KOKKOS_FORCEINLINE_FUNCTION void update_cell(const Kernel& kernel, const Frame& frame, int i, int j,
                                             CellOf<Kernel>& cell, const Read& read) {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  const Tile& walls = frame.walls;
  cell.x = frame.global_x0 + (NearWall ? std::min(std::max(i, walls.x0), walls.x1 - 1) : i);
  cell.y = frame.global_y0 + (NearRowWall ? std::min(std::max(j, walls.y0), walls.y1 - 1) : j);
  cell.has_west = !NearWall || i > walls.x0;
  cell.has_east = !NearWall || i + 1 < walls.x1;
  cell.has_south = !NearRowWall || j > walls.y0;
  cell.has_north = !NearRowWall || j + 1 < walls.y1;
  unrolled<9 * Is::fields>([&]<int N>() {
    constexpr int f = N / 9;
    constexpr int dy = N / 3 % 3 - 1;
    constexpr int dx = N % 3 - 1;
    if constexpr (Is::reads(StageNumber, f, dx, dy)) {
      cell.values[f][dy + 1][dx + 1] = read.template operator()<f, dx, dy>();
    } else {
      cell.values[f][dy + 1][dx + 1] = std::numeric_limits<Real>::quiet_NaN();
    }
  });
  unrolled<Is::fields>([&]<int F>() {
    constexpr int source = Is::source(StageNumber, F);
    cell.results[F] = cell(source < 0 ? F : source);
  });

  kernel.update(StageTag<StageNumber>(), cell);

  if constexpr (NearWall) {
    // One comparison a cell on a GPU, and no branch to keep a CPU from vectorising.
    const auto from = [](int first, int k) { return 0U + k - first; };
    const unsigned in_columns = from(walls.x0, i) < from(walls.x0, walls.x1) ? ~0U : 0U;
    const bool inside =
        NearRowWall ? from(walls.y0, j) < (from(walls.y0, walls.y1) & in_columns) : in_columns != 0;
    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::is(F, Role::evolving)) cell.results[F] = inside ? cell.results[F] : cell(F);
      if constexpr (Is::is(F, Role::scratch)) cell.results[F] = inside ? cell.results[F] : Real{0};
    });
  }
}

}  // namespace miniapp::sweep
