#pragma once

// The Curtis-Godson approximation treats the path so far as homogeneous, at the pressure and
// temperature that its column densities Δu weight:
//
//     u = Σ Δu,    p̄ = Σ p Δu / u,    T̄ = Σ T Δu / u,    ε = table(p̄, T̄, u)
//
// A segment then absorbs the share (ε′ − ε) / (1 − ε) of what reaches it.

#include "radiance/kernels/growth.hpp"
#include "radiance/kernels/sample.hpp"

namespace miniapp::radiance {

/// Below its first node a curve is proportional to the column; above its last, Beer's law holds.
KOKKOS_INLINE_FUNCTION double emissivity_on(const DeviceTable& table, int curve, double column) {
  const Node* nodes = table.nodes + table.first_nodes[curve];
  const int count = table.first_nodes[curve + 1] - table.first_nodes[curve];
  const Node first = nodes[0];
  const Node last = nodes[count - 1];
  if (column < first.column) return first.emissivity * column / first.column;
  if (column > last.column) {
    return 1 - math::pow(clamped(1. - last.emissivity, 0., 1.), column / last.column);
  }
  return interpolate(
      column, count, [&](int k) -> double { return nodes[k].column; },
      [&](int k) -> double { return nodes[k].emissivity; });
}

KOKKOS_INLINE_FUNCTION double uniform_emissivity(const DeviceTable& table, const DeviceGrid& grid,
                                                 const Cell& cell, double p, double column) {
  const auto at_level = [&](int curve, double weight) {
    return lerp(emissivity_on(table, curve, column), emissivity_on(table, curve + 1, column),
                weight);
  };
  const double* pressures = grid.pressures + cell.level;
  const double weight = math::log(p / pressures[0]) / math::log(pressures[1] / pressures[0]);
  return clamped(lerp(at_level(cell.curves[0], cell.temperature_weights[0]),
                      at_level(cell.curves[1], cell.temperature_weights[1]), weight),
                 0., 1.);
}

KOKKOS_INLINE_FUNCTION void absorb_by_curtis_godson(const Workspace& work, const Model& model,
                                                    int number, int ray, int points) {
  const DeviceTable table = model.tables[number];
  const DeviceGrid grid = model.grids[table.grid];
  double column = 0;
  double pressure_sum = 0;
  double temperature_sum = 0;
  double emissivity = 0;
  for (int point = 0; point < points; ++point) {
    const Index slot = work.slot(ray, point);
    const double added = work.columns[table.gas][slot];
    column += added;
    pressure_sum += added * work.pressures[slot];
    temperature_sum += added * work.temperatures[slot];
    const double before = emissivity;
    if (1 - before < opaque) {
      work.absorptances[number][slot] = 1;
      continue;
    }
    if (column > 0 && pressure_sum > 0) {
      const double p = pressure_sum / column;
      const Cell cell = cell_in(grid, p, temperature_sum / column);
      if (cell.is_usable()) emissivity = uniform_emissivity(table, grid, cell, p, column);
    }
    work.absorptances[number][slot] = static_cast<float>((emissivity - before) / (1 - before));
  }
}

}  // namespace miniapp::radiance
