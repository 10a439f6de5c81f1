#pragma once

// Moves fields to and from the host, so that a test can state its problem in plain functions.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::test {

/// A function of a cell's global indices.
using OfCell = std::function<double(Index, Index, Index)>;

/// Calls visit(value, x, y, z) for each owned cell, and keeps what it changes.
template <int D>
void visit_cells(const Field<double, D>& field,
                 const std::function<void(double&, Index, Index, Index)>& visit) {
  const Box3 owned = to_3d(field.owned());
  if (owned.empty()) return;
  std::vector<double> row(owned.width());
  for_each_row(owned, [&](Index y, Index z) {
    double* cells =
        field.origin() + (z - owned.z0) * field.plane_pitch() + (y - owned.y0) * field.pitch();
    device::copy_to_host(row.data(), cells, row.size() * sizeof(double));
    for (Index x = owned.x0; x < owned.x1; ++x) visit(row[x - owned.x0], x, y, z);
    device::copy_from_host(cells, row.data(), row.size() * sizeof(double));
  });
}

template <int D>
Field<double, D> field_of(const DecompositionOf<D>& mesh, const OfCell& value, int halo = 0) {
  const Field<double, D> field("test", mesh, halo);
  visit_cells(field, [&](double& cell, Index x, Index y, Index z) { cell = value(x, y, z); });
  return field;
}

/// Returns all cells of a field that one rank holds, as a function.
template <int D>
OfCell values_of(const Field<double, D>& whole) {
  std::vector<double> values;
  visit_cells(whole, [&](double& cell, Index, Index, Index) { values.push_back(cell); });
  return [values, cells = to_3d(whole.owned().extent())](Index x, Index y, Index z) {
    return values[(z * cells.y + y) * cells.x + x];
  };
}

/// Returns the largest difference on any rank. NaN counts as infinite.
template <int D>
double distance(const Field<double, D>& field, const OfCell& expected,
                const DecompositionOf<D>& mesh) {
  double largest = 0;
  visit_cells(field, [&](double& cell, Index x, Index y, Index z) {
    const double error = std::abs(cell - expected(x, y, z));
    largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
  });
  return mesh.comm.max(largest);
}

/// Returns a number in [0, 1) that looks random, and depends on the cell alone.
inline double noise(Index x, Index y, Index z) {
  auto bits = static_cast<std::uint64_t>((z * 4099 + y) * 4099 + x + 1);
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace miniapp::test
