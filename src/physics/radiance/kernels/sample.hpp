#pragma once

// Interpolates the atmosphere to the points of a ray, once for all channels. A point stands for a
// segment of length Δs, which is half of the steps on either side. A gas with the mixing ratio q
// has there the column density
//
//     Δu = q p Δs / (k_B T)

#include "radiance/kernels/air.hpp"

namespace miniapp::radiance {

/// The four curves of a grid that surround a pressure and a temperature.
struct Cell {
  int level = 0;
  /// The colder of the two curves at each of the two pressure levels.
  int curves[2] = {-1, -1};
  double temperature_weights[2] = {};

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_usable() const { return curves[0] >= 0; }
};

KOKKOS_FORCEINLINE_FUNCTION Cell cell_in(const DeviceGrid& grid, double p, double t) {
  Cell cell{cell_of(p, grid.levels, [&](int level) { return grid.pressures[level]; })};
  MINIAPP_UNROLL
  for (int side = 0; side < 2; ++side) {
    const int first = grid.first_curves[cell.level + side];
    const int count = grid.first_curves[cell.level + side + 1] - first;
    if (count < 2) return {};
    const int curve =
        first + cell_of(t, count, [&](int k) { return grid.temperatures[first + k]; });
    if (grid.usable[curve] == 0 || grid.usable[curve + 1] == 0) return {};
    cell.curves[side] = curve;
    cell.temperature_weights[side] =
        (t - grid.temperatures[curve]) / (grid.temperatures[curve + 1] - grid.temperatures[curve]);
  }
  return cell;
}

/// Stores the cell and the interpolation weights of (p, T) in each of the tables' grids.
KOKKOS_FORCEINLINE_FUNCTION void locate(const Workspace& work, const Model& model, Index slot,
                                        double p, double t) {
  for (int number = 0; number < model.grid_count; ++number) {
    const DeviceGrid& grid = model.grids[number];
    const Cell cell = cell_in(grid, p, t);
    const auto of_odd_end = [](int lower, double weight) {
      return static_cast<float>(lower % 2 == 0 ? weight : 1 - weight);
    };
    MINIAPP_UNROLL
    for (int side = 0; side < 2; ++side) {
      const int array = 2 * number + (cell.level + side) % 2;
      work.cells.curves[array][slot] = cell.curves[side];
      work.cells.temperature_weights[array][slot] =
          of_odd_end(cell.curves[side], cell.temperature_weights[side]);
    }
    const double* pressures = grid.pressures + cell.level;
    work.cells.pressure_weights[number][slot] =
        of_odd_end(cell.level, (p - pressures[0]) / (pressures[1] - pressures[0]));
  }
}

KOKKOS_FORCEINLINE_FUNCTION void sample(const Workspace& work, const Model& model, int ray,
                                        int point) {
  const Index slot = work.slot(ray, point);
  const LineOfSight& sight = work.sights[ray];
  const Air air(work, sight);
  const double altitude = work.altitudes[slot];
  const int level = air.level_under(altitude);
  const Level& under = air.levels[level];
  const double p = work.pressures[slot] = pressure_at(under, altitude);
  const double t = work.temperatures[slot] = temperature_at(under, altitude);
  const double step_before = point > 0 ? work.steps[slot - group_rays] : 0;
  const double length = work.lengths[slot] = (step_before + work.steps[slot]) / 2;

  const int count = model.gases + model.windows;
  const double* amounts = work.amounts + Index{sight.first_level + level} * count;
  const double weight =
      (altitude - under.altitude) / (air.levels[level + 1].altitude - under.altitude);
  const auto amount = [&](int k) { return lerp(amounts[k], amounts[count + k], weight); };
  // The factor 10 turns hPa · km / m³ into 1/cm²: it is 10² · 10³ · 10⁻⁴.
  const double air_column = 10 * p * length / (boltzmann * t);
  for (int gas = 0; gas < model.gases; ++gas) {
    work.columns[gas][slot] = static_cast<float>(amount(gas) * air_column);
  }
  for (int window = 0; window < model.windows; ++window) {
    work.extinction_depths[window][slot] = amount(model.gases + window) * length;
  }
  work.water_ratios[slot] = model.water < 0 ? 0 : amount(model.water);
  locate(work, model, slot, p, t);
}

/// Pads a ray with an empty point, where others of its bundle are longer.
KOKKOS_FORCEINLINE_FUNCTION void sample_vacuum(const Workspace& work, const Model& model,
                                               Index slot) {
  work.pressures[slot] = work.lengths[slot] = work.water_ratios[slot] = 0;
  work.temperatures[slot] = SourceTable::coldest;
  for (int gas = 0; gas < model.gases; ++gas) work.columns[gas][slot] = 0;
  for (int window = 0; window < model.windows; ++window) work.extinction_depths[window][slot] = 0;
  for (int k = 0; k < 2 * model.grid_count; ++k) {
    work.cells.curves[k][slot] = -1;
    work.cells.temperature_weights[k][slot] = work.cells.pressure_weights[k / 2][slot] = 0;
  }
}

}  // namespace miniapp::radiance
