#pragma once

// The emissivity growth approximation (EGA) extends a path of emissivity ε by a segment with the
// pressure p, temperature T and column density Δu:
//
//     find u* with table(p, T, u*) = ε,    then  ε′ = table(p, T, u* + Δu)
//
// This is done on each of the four curves around (p, T), and the results are interpolated. The
// segment then absorbs the share (ε′ − ε) / (1 − ε) of what reaches it.
//
// The path's emissivity is a sum in double precision. Its growth is computed in single precision,
// like the tables, but from differences between neighbouring values. Each term thus has seven good
// digits, however small it is beside the sum.

#include "radiance/kernels/cursors.hpp"

namespace miniapp::radiance {

/// A path counts as opaque once its transmittance through one gas is below this.
inline constexpr double opaque = 1e-9;

/// Follows the emissivity of one table along a bundle of rays.
class Growth {
public:
  KOKKOS_FORCEINLINE_FUNCTION Growth(const Workspace& work, const DeviceTable& table,
                                     float* absorptances)
      : cursors_(table),
        curves_{work.cells.curves[2 * table.grid], work.cells.curves.slots},
        temperature_weights_{work.cells.temperature_weights[2 * table.grid], curves_.slots},
        pressure_weights_(work.cells.pressure_weights[table.grid]),
        columns_(work.columns[table.gas]),
        absorptances_(absorptances) {}

  /// Adds the segments that start at a slot.
  KOKKOS_FORCEINLINE_FUNCTION void add(Index slot) {
    prefetch_points(slot + padding_slots);
    Emissivities so_far;
    for_bundle([&](int r) {
      so_far.heads[r] = static_cast<float>(emissivities_[r]);
      so_far.tails[r] = static_cast<float>(emissivities_[r] - so_far.heads[r]);
    });
    cursors_.find(
        [&](int corner, int r) {
          const int colder = std::max(curves_[corner / 2][slot + r], 0);
          return colder + ((colder ^ corner) & 1);
        },
        so_far.heads);
    float growths[cursor_count];
    grow(columns_ + slot, so_far, growths);
    combine(slot, so_far, growths);
  }

private:
  /// Each emissivity is split into two floats, whose sum head + tail keeps twice the digits.
  struct Emissivities {
    float heads[bundle_rays];
    float tails[bundle_rays];
  };

  /// A CPU's own prefetching loses track of these arrays among the table's scattered lines.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_points(Index slot) const {
    if constexpr (!on_gpu) {
      for (int side = 0; side < 2; ++side) {
        prefetch(curves_[side] + slot);
        prefetch(temperature_weights_[side] + slot);
      }
      prefetch(pressure_weights_ + slot);
      prefetch(columns_ + slot);
      prefetch(absorptances_ + slot);
    }
  }

  /// Finds by how much the added column density raises the emissivity on each curve.
  KOKKOS_FORCEINLINE_FUNCTION void grow(const float* added, const Emissivities& so_far,
                                        float* growths) {
    const Ends& u = cursors_.column;
    const Ends& e = cursors_.emissivity;
    // The new column density, u* + Δu, is held as the node below u* plus an offset from it.
    float starts[cursor_count];
    float offsets[cursor_count];
    float columns[cursor_count];
    for_cursors([&](int k, int /*corner*/, int r) {
      const float above = (so_far.heads[r] - e.low[k]) + so_far.tails[r];
      starts[k] = u.low[k];
      offsets[k] = above / (e.high[k] - e.low[k]) * (u.high[k] - u.low[k]) + added[r];
      columns[k] = starts[k] + offsets[k];
    });
    cursors_.move_to(columns, added);
    for_cursors([&](int k, int /*corner*/, int r) {
      const bool has_moved = u.low[k] != starts[k];
      const float to_interval = (e.low[k] - so_far.heads[r]) - so_far.tails[r];
      const float past_node = offsets[k] - (u.low[k] - starts[k]);
      const float column = added[r];
      const float part = (has_moved ? past_node : column) / (u.high[k] - u.low[k]);
      growths[k] = (has_moved ? to_interval : 0) + part * (e.high[k] - e.low[k]);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void combine(Index slot, const Emissivities& so_far,
                                           const float* growths) {
    for_bundle([&](int r) {
      const double before = emissivities_[r];
      const auto transmittance = static_cast<float>(1 - before);
      // No emissivity may leave the range from 0 to 1.
      const auto bounded = [&](float growth) {
        return clamped(growth, -so_far.heads[r], transmittance);
      };
      const auto at_level = [&](int side) {
        return bounded(lerp(bounded(growths[2 * side * bundle_rays + r]),
                            bounded(growths[(2 * side + 1) * bundle_rays + r]),
                            temperature_weights_[side][slot + r]));
      };
      const float interpolated =
          bounded(lerp(at_level(0), at_level(1), pressure_weights_[slot + r]));
      const float growth = curves_[0][slot + r] < 0 ? 0 : interpolated;
      const bool is_opaque = transmittance < static_cast<float>(opaque);
      const float absorptance = growth / transmittance;
      absorptances_[slot + r] = is_opaque ? 1 : absorptance;
      emissivities_[r] = before + (is_opaque ? 0 : growth);
    });
  }

  Cursors cursors_;
  PointArrays<int> curves_;
  PointArrays<float> temperature_weights_;
  const float* pressure_weights_;
  const float* columns_;
  float* absorptances_;
  double emissivities_[bundle_rays] = {};
};

KOKKOS_FORCEINLINE_FUNCTION void absorb_by_growth(const Workspace& work, const Model& model,
                                                  int table, int first_ray) {
  Growth growth(work, model.tables[table], work.absorptances[table]);
  const Index end = work.slot(first_ray, work.points_of_bundle(first_ray));
  for (Index slot = work.slot(first_ray, 0); slot < end; slot += group_rays) growth.add(slot);
}

}  // namespace miniapp::radiance
