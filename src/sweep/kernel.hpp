#pragma once

// What a kernel declares, so that `Sweep` can run several sweeps of it in one pass over memory.
// A sweep is a list of stages; a stage updates every cell from its neighbours.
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
// A kernel for a 3-D mesh also declares `static constexpr int dimensions = 3`.
// A kernel is a plain value: it holds numbers and pointers to device memory, but no views.
// docs/sweeps.md is the reference, and contract.hpp holds a kernel to it.

#include <array>

#include "miniapp/detail/sweep/stencil.hpp"

namespace miniapp::sweep {

enum class Role {
  evolving,     ///< A DoubleBuffer. Its ghost cells are exchanged before each pass.
  constant,     ///< A Field that is only read. The caller has filled its ghost cells.
  accumulator,  ///< A Field that is updated in place. No evolving field may depend on it.
  scratch,      ///< Handed from stage to stage, and never stored. These come last.
  tally = accumulator,
};

/// The optional members of a kernel. One that lists them in `hooks` must have exactly those.
enum class Hook { after_sweep, of_sweep, row, uses, trimmed, watch };

/// One halo exchange carries as many fields.
inline constexpr int most_fields = 12;
/// Scratch fields are never stored or sent, so a kernel may have some on top.
inline constexpr int most_roles = most_fields + 4;
/// A pass has room for the constants and the partial sums of so many sweeps.
inline constexpr int most_depth = 32;
/// Sums and maxima are declared as the bits of one word.
inline constexpr int most_reductions = 32;

/// A stage may read any field in the cell itself. It declares all else that it does.
struct Stage {
  [[nodiscard]] constexpr Stage reads(int field, const Stencil& neighbours) const {
    Stage stage = *this;
    stage.reach.at(field) = reach.at(field) | neighbours;
    return stage;
  }
  [[nodiscard]] constexpr Stage writes(int field) const {
    Stage stage = *this;
    stage.written |= 1U << field;
    return stage;
  }
  /// Gives `older` the value that `field` had before the stage. A CPU can often do without the
  /// copy.
  [[nodiscard]] constexpr Stage remembers(int field, int older) const {
    Stage stage = writes(older);
    stage.sources.at(older) = 1 + field;
    return stage;
  }
  [[nodiscard]] constexpr Stage adds_to(int sum) const {
    Stage stage = *this;
    stage.added |= 1U << sum;
    return stage;
  }
  /// Maxima are numbered after the sums.
  [[nodiscard]] constexpr Stage maximises(int maximum) const {
    Stage stage = *this;
    stage.maximised |= 1U << maximum;
    return stage;
  }

  std::array<Stencil, most_roles> reach{};
  unsigned written = 0;
  unsigned added = 0;
  unsigned maximised = 0;
  /// For each field, 1 + the field that it remembers, or 0.
  std::array<int, most_roles> sources{};
};

template <int Number>
struct StageTag {};

/// None of this changes a field's values.
struct Tuning {
  /// The sweeps in a pass. A GPU keeps them in registers, and goes no deeper; a CPU uses its cache.
  int gpu_depth = 1;
  int cpu_depth = 1;
  /// A GPU thread holds this many 16-byte pieces of a row.
  int gpu_vectors = 1;
  /// Warps on a multiprocessor: 4, 8, … 32. More hide more latency, with fewer registers each.
  /// In 3-D they are one thread block, and lie side by side in y.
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
  /// In 3-D, a GPU thread holds two columns of so many rows of each plane.
  int gpu_rows = 2;
  /// In 3-D, a tile on a CPU has about so many cells of each plane.
  int cpu_plane_cells = 16384;
};

}  // namespace miniapp::sweep
