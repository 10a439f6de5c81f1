#pragma once

// Refuses a kernel that breaks a rule, and names the rule. The limits of both engines are checked
// on every back end, so that a build for a CPU finds what a GPU could not do.

#include <algorithm>
#include <type_traits>

#include "miniapp/detail/sweep/gpu/fringe.hpp"
#include "miniapp/detail/sweep/hooks.hpp"

namespace miniapp::sweep {

/// A GPU thread holds so many adjacent cells of a row. Its widest load takes 16 bytes.
template <class Kernel>
inline constexpr int lane_columns = Kernel::tuning.gpu_vectors * 16 / sizeof(typename Kernel::Real);

template <class Kernel>
struct DeclarationRules {
  using Is = Traits<Kernel>;

  static constexpr bool is_within(unsigned bits, int from, int to) {
    for (int bit = 0; bits != 0; ++bit, bits >>= 1) {
      if ((bits & 1U) != 0 && (bit < from || bit >= to)) return false;
    }
    return true;
  }
  static constexpr bool names_only_its_fields(const Stage& stage) {
    for (int f = 0; f < most_roles; ++f) {
      if ((f >= Is::fields && !stage.reach[f].empty()) || stage.sources[f] > Is::fields)
        return false;
    }
    return is_within(stage.written, 0, Is::fields);
  }
  static constexpr bool names_only_its_sums(const Stage& stage) {
    return is_within(stage.added, 0, Is::sums);
  }
  static constexpr bool names_only_its_maxima(const Stage& stage) {
    return is_within(stage.maximised, Is::sums, Is::reductions);
  }
  static constexpr bool writes_no_constant(const Stage& stage) {
    for (int f = 0; f < std::min(Is::fields, most_roles); ++f) {
      if (Is::is(f, Role::constant) && (stage.written >> f & 1U) != 0) return false;
    }
    return true;
  }
  static constexpr bool reads_accumulators_in_the_cell(const Stage& stage) {
    for (int f = 0; f < std::min(Is::fields, most_roles); ++f) {
      if (Is::is(f, Role::accumulator) && !stage.reach[f].empty()) return false;
    }
    return true;
  }
  static constexpr bool stays_in_its_plane(const Stage& stage) {
    return std::all_of(stage.reach.begin(), stage.reach.end(), [](const Stencil& stencil) {
      return stencil.widths().below + stencil.widths().above == 0;
    });
  }
  static constexpr bool writes_every_evolving_field() {
    unsigned written = 0;
    for (const Stage& stage : Kernel::stages) written |= stage.written;
    for (int f = 0; f < std::min(Is::fields, most_roles); ++f) {
      if (Is::is(f, Role::evolving) && (written >> f & 1U) == 0) return false;
    }
    return true;
  }
  static constexpr bool every_stage(bool (*rule)(const Stage&)) {
    return std::all_of(Kernel::stages.begin(), Kernel::stages.end(), rule);
  }
  static constexpr bool has_scratch_last() {
    for (int f = 1; f < Is::fields; ++f) {
      if (Is::is(f - 1, Role::scratch) && !Is::is(f, Role::scratch)) return false;
    }
    return true;
  }

  static constexpr bool hold() {
    static_assert(std::is_trivially_copyable_v<Kernel>,
                  "a kernel holds numbers and pointers, but no field, view or container");
    static_assert(Is::fields <= most_roles &&
                      (Is::fields <= most_fields || Kernel::roles[most_fields] == Role::scratch),
                  "a kernel has at most 12 fields, or 16 with its scratch fields");
    static_assert(Is::reductions <= most_reductions, "a kernel has at most 32 sums and maxima");
    static_assert(Is::dimensions == 2 || Is::dimensions == 3, "dimensions is 2 or 3");
    static_assert(Is::dimensions == 3 || every_stage(stays_in_its_plane),
                  "a stage reads neighbours in z, which needs dimensions = 3");
    static_assert(Is::dimensions == 2 || writes_every_evolving_field(),
                  "no stage writes an evolving field: make it constant");
    static_assert(has_scratch_last(), "scratch fields come last in roles");
    static_assert(every_stage(names_only_its_fields), "a stage names a field that has no role");
    static_assert(every_stage(names_only_its_sums), "adds_to takes a number below sums");
    static_assert(every_stage(names_only_its_maxima),
                  "maximises takes a number from sums up to sums + maxima - 1");
    static_assert(every_stage(writes_no_constant), "a stage writes a constant field");
    static_assert(every_stage(reads_accumulators_in_the_cell),
                  "a stage reads the neighbours of an accumulator");
    return true;
  }
};

template <class Kernel>
constexpr bool hook_rules_hold() {
  using Is = Traits<Kernel>;
  static_assert(Is::reductions > 0 || !(NamesAfterSweep<Kernel> || CanStop<Kernel>),
                "after_sweep needs at least one sum or maximum");
  static_assert(
      CanStop<Kernel> || !NamesAfterSweep<Kernel>,
      "the signature is bool after_sweep(Index, const std::array<double, sums + maxima>&)");
  static_assert(HasSweepConstants<Kernel> || !NamesOfSweep<Kernel>,
                "the signature is PlainValue of_sweep(Index) const");
  static_assert(HasRowConstants<Kernel> || !NamesRow<Kernel>,
                "the signature is PlainValue row(int) const");
  static_assert(CanSpareAccumulators<Kernel> || !NamesUses<Kernel>,
                "the signature is bool uses(int) const");
  static_assert(CanTrimTiles<Kernel> || !NamesTrimmed<Kernel>,
                "the signature is Tile trimmed(const Tile&) const");
  static_assert(CanWatch<Kernel> || !NamesWatch<Kernel>,
                "the signature is void watch(Index, int, int, int, const Real*) const");
  static_assert(
      Is::dimensions == 2 || !(NamesRow<Kernel> || CanTrimTiles<Kernel> || CanWatch<Kernel>),
      "row, trimmed and watch are for 2-D kernels");
  static_assert(CanStop<Kernel> || !MisspellsAfterSweep<Kernel>,
                "a member looks like a misspelt after_sweep");
  static_assert(HasSweepConstants<Kernel> || !MisspellsOfSweep<Kernel>,
                "a member looks like a misspelt of_sweep");
  static_assert(is_as_listed<Kernel>(Hook::after_sweep, CanStop<Kernel>),
                "hooks and the members disagree about after_sweep");
  static_assert(is_as_listed<Kernel>(Hook::of_sweep, HasSweepConstants<Kernel>),
                "hooks and the members disagree about of_sweep");
  static_assert(is_as_listed<Kernel>(Hook::row, HasRowConstants<Kernel>),
                "hooks and the members disagree about row");
  static_assert(is_as_listed<Kernel>(Hook::uses, CanSpareAccumulators<Kernel>),
                "hooks and the members disagree about uses");
  static_assert(is_as_listed<Kernel>(Hook::trimmed, CanTrimTiles<Kernel>),
                "hooks and the members disagree about trimmed");
  static_assert(is_as_listed<Kernel>(Hook::watch, CanWatch<Kernel>),
                "hooks and the members disagree about watch");
  static_assert(!HasSweepConstants<Kernel> || !CanStop<Kernel> || StopsWithoutChanging<Kernel>,
                "of_sweep runs ahead of after_sweep, which must therefore be const");
  return true;
}

template <class Kernel>
constexpr bool tuning_rules_hold() {
  using Is = Traits<Kernel>;
  constexpr Tuning tuning = Kernel::tuning;
  static_assert(tuning.cpu_depth >= 1 && tuning.cpu_depth <= most_depth, "cpu_depth is 1 to 32");
  static_assert(tuning.gpu_depth >= 1 && tuning.gpu_depth <= most_depth, "gpu_depth is 1 to 32");
  static_assert(tuning.cpu_columns > 0 && tuning.cpu_columns % tile_alignment == 0,
                "cpu_columns is a positive multiple of 16");
  static_assert(tuning.cpu_rows >= 1, "cpu_rows is at least 1");
  static_assert(tuning.gpu_vectors >= 1 && tile_alignment % std::max(lane_columns<Kernel>, 1) == 0,
                "gpu_vectors gives a thread 2, 4, 8 or 16 cells");
  static_assert(tuning.gpu_warps >= 1 && tuning.gpu_warps <= 32, "gpu_warps is 1 to 32");
  static_assert(tuning.gpu_rows_ahead == 1 || tuning.gpu_rows_ahead == 3,
                "gpu_rows_ahead is 1 or 3");
  static_assert(tuning.gpu_sweeps_per_exchange >= 1, "gpu_sweeps_per_exchange is at least 1");
  static_assert(Is::reductions == 0 || tuning.gpu_sweeps_per_exchange == 1,
                "gpu_sweeps_per_exchange computes ghost cells, which would count in the sums");
  static_assert(!tuning.gpu_fixed_point_sums || (CanStop<Kernel> && Is::maxima == 0),
                "gpu_fixed_point_sums needs after_sweep, and allows no maxima");
  static_assert(
      !CanStop<Kernel> || Is::count(Role::accumulator) == 0 ||
          (tuning.cpu_depth == 1 && tuning.gpu_depth == 1),
      "after_sweep with an accumulator needs depths of 1, since a stopped pass is replayed");

  if constexpr (Is::fields <= most_roles && Is::dimensions == 3) {
    static_assert(tuning.gpu_rows >= 1 && tuning.gpu_rows <= 16, "gpu_rows is 1 to 16");
    static_assert(tuning.cpu_plane_cells >= 1, "cpu_plane_cells is at least 1");
    constexpr int depth = std::clamp(int{tuning.gpu_depth}, 1, int{most_depth});
    constexpr Extent owned =
        owned_by_block(tuning, Schedule<Kernel, depth>(depth).halo, block_lanes);
    static_assert(owned.x > 0 && owned.y > 0,
                  "the halo fills a whole thread block: lower gpu_depth or raise gpu_rows");
    static_assert(SharedRows<Kernel, 1>().bytes_of_block() <= least_shared_bytes,
                  "one sweep needs more than 64 KiB of shared memory: lower gpu_warps");
  } else if constexpr (Is::fields <= most_roles) {
    constexpr int depth = std::clamp(int{tuning.gpu_depth}, 1, int{most_depth});
    constexpr Schedule<Kernel, depth> schedule(depth);
    constexpr int columns = std::max(lane_columns<Kernel>, 1);
    constexpr int fewest_lanes = 32;
    constexpr Widths halo = schedule.halo;
    static_assert(
        round_up(halo.west, columns) + round_up(halo.east, columns) < fewest_lanes * columns,
        "the halo fills a whole warp: lower gpu_depth or raise gpu_vectors");
    static_assert(!tuning.gpu_narrow_boundary || halo.west + halo.east + columns <= fewest_lanes,
                  "the halo is too wide for gpu_narrow_boundary: lower gpu_depth");
    // A strip keeps one bit for each row behind its front.
    static_assert(schedule.lag < 64, "a pass lags by 64 rows or more: lower gpu_depth");
  }
  return true;
}

template <class Kernel>
inline constexpr bool keeps_contract =
    DeclarationRules<Kernel>::hold() && hook_rules_hold<Kernel>() && tuning_rules_hold<Kernel>();

}  // namespace miniapp::sweep
