#pragma once

// What a kernel declares, so that `Sweep` can run several sweeps of it in one pass over memory.
// A sweep is a list of stages; a stage updates every cell from its nearest neighbours.
//
//     struct Diffuse {
//       using Real = double;
//       enum { heat };                                          // the fields
//       static constexpr std::array roles{Role::evolving};
//       static constexpr std::array stages{Stage().reads(heat, cross).writes(heat)};
//       static constexpr int sums = 0;
//       static constexpr Tuning tuning{.gpu_depth = 4, .cpu_depth = 8};
//
//       template <class Cell>
//       KOKKOS_FUNCTION void update(StageTag<0>, Cell& cell) const { cell.set(heat, ...); }
//     };
//
// A kernel is a plain value: it holds numbers and pointers to device memory, but no views.
// It may also have these members, each a KOKKOS_FUNCTION:
//
//     bool after_sweep(Index sweep, const std::array<double, sums>& totals)
//         Returns whether to stop. It may change the kernel, but what `update` reads only if
//         both depths are 1. It runs on the device or the host or both, so it has no other effect.
//     bool uses(int tally) const
//         False spares this pass that field's memory traffic, and leaves the field as it is.
//     auto row(int y) const
//         Numbers that all cells of a row share, for `cell.row`. They are fetched in good time,
//         whereas a GPU would stall on a load within `update`.
//     Tile trimmed(const Tile& tile) const
//         The part of the tile to compute, cut only at multiples of `tile_alignment` in x; it may
//         be empty. The rest stays unwritten, so both buffers must hold its values already.
//     void watch(Index sweep, int j, int x0, int x1, const Real* row) const
//         On a CPU alone: sees field 0 after each sweep, in row[i] for the local cells x0 ≤ i < x1
//         of row j. Every cell that is computed is seen once.
//     auto of_sweep(Index sweep) const
//         Numbers that all cells of a sweep share, for `cell.of_sweep`. It runs on the host alone,
//         and a GPU gets them as launch arguments, which take neither loads nor registers.

#include <array>

namespace miniapp::sweep {

enum class Role {
  evolving,  ///< A DoubleBuffer. Its ghost cells are exchanged before each pass.
  constant,  ///< A Field that is only read. The caller has filled its ghost cells.
  tally,     ///< A Field that is updated in place. Only tallies and sums may depend on it.
  scratch,   ///< Handed from stage to stage, and never stored. These come last.
};

/// Neighbours, as bits. South is y − 1.
enum Reach : unsigned {
  south_west = 1 << 0,
  south = 1 << 1,
  south_east = 1 << 2,
  west = 1 << 3,
  east = 1 << 5,
  north_west = 1 << 6,
  north = 1 << 7,
  north_east = 1 << 8,
  cross = south | west | east | north,
  diagonals = south_west | south_east | north_west | north_east,
};

constexpr unsigned neighbour_bit(int dx, int dy) { return 1U << (3 * (dy + 1) + dx + 1); }

inline constexpr int most_fields = 12;
inline constexpr int most_depth = 32;

/// A stage may read any field in the cell itself. All else it declares.
struct Stage {
  [[nodiscard]] constexpr Stage reads(int field, unsigned neighbours) const {
    Stage stage = *this;
    stage.reach.at(field) |= neighbours;
    return stage;
  }
  [[nodiscard]] constexpr Stage writes(int field) const {
    return {reach, written | 1U << field, added, sources};
  }
  /// Gives `older` the value that `field` had before the stage. A CPU can often do without the
  /// copy.
  [[nodiscard]] constexpr Stage remembers(int field, int older) const {
    Stage stage = writes(older);
    stage.sources.at(older) = 1 + field;
    return stage;
  }
  [[nodiscard]] constexpr Stage adds_to(int sum) const {
    return {reach, written, added | 1U << sum, sources};
  }

  std::array<unsigned, most_fields> reach{};
  unsigned written = 0;
  unsigned added = 0;
  /// For each field, 1 + the field that it remembers, or 0.
  std::array<int, most_fields> sources{};
};

template <int Number>
struct StageTag {};

/// None of this changes a field's values.
struct Tuning {
  /// Sweeps a pass. A GPU keeps them in registers, and goes no deeper; a CPU keeps them in cache.
  int gpu_depth = 1;
  int cpu_depth = 1;
  /// A GPU thread holds this many 16-byte pieces of a row.
  int gpu_vectors = 1;
  /// Warps on a multiprocessor: 4, 8, … 32. More hide more latency, with fewer registers each.
  int gpu_warps = 16;
  /// Rows that a GPU thread has on their way into its registers: 1 or 3.
  int gpu_rows_ahead = 1;
  /// Lets a CPU overwrite the fields, if the kernel allows it: see `can_work_in_place`.
  bool cpu_in_place = false;
  /// The widest tile on a CPU, a multiple of 16.
  int cpu_columns = 512;
  /// Rows that a level makes in a turn on a CPU. The next level finds them in the nearest cache.
  int cpu_rows = 1;
  /// Sweeps for one halo exchange between GPUs, in a kernel without sums. If that is more than one
  /// pass, the halo is deeper and passes compute ghost cells too. `cell.owned` is then true there.
  int gpu_sweeps_per_exchange = 1;
  /// Gives a GPU thread only one column near the boundary, for a kernel whose boundary rule is so
  /// costly that those warps would finish last. Cells that are not kept may then have any `cell.x`.
  bool gpu_narrow_boundary = false;
  /// With `parallel.reproducible`, a GPU has registers for only two sweeps a pass. This keeps the
  /// full depth, but rounds each term to between 2⁻⁴⁰ and 2⁻⁴⁸ of the largest.
  bool gpu_fixed_point_sums = false;
};

}  // namespace miniapp::sweep
