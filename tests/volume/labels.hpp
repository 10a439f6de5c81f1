#pragma once

// 3-D fields in which every cell holds a number that names it.

#include <cmath>
#include <miniapp/mesh.hpp>

#include "support/meshes.hpp"

namespace miniapp::test {

inline constexpr double untouched = -1;

/// It is exact as a float, and `untouched` beyond a boundary that is not periodic.
inline double label(const Decomposition3& mesh, Extent3 cell, int field = 0) {
  const Extent3 cells = mesh.cells();
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.periodic[axis]) cell[axis] -= round_down(cell[axis], cells[axis]);
  }
  if (!box_of(cells).contains(cell.x, cell.y, cell.z)) return untouched;
  return static_cast<double>(field * cells.count() + (cell.z * cells.y + cell.y) * cells.x +
                             cell.x);
}

template <class T>
Field3<T> labelled(const Decomposition3& mesh, int halo, int number = 0) {
  const Field3<T> field("labels", mesh, halo);
  field.fill(untouched);
  auto host = HostArray<T, 3>::zeros(mesh.owned());
  for_each_row(host.box, [&](Index y, Index z) {
    for (Index x = host.box.x0; x < host.box.x1; ++x) {
      host(x, y, z) = static_cast<T>(label(mesh, {x, y, z}, number));
    }
  });
  copy_from_host(host, field.slab());
  return field;
}

/// How many of the cells, ghosts included, differ from expected(cell). NaN equals NaN.
template <class T, class Expected>
Index wrong_cells(const Field3<T>& field, const Expected& expected) {
  if (field.owned().empty()) return 0;
  const auto host = copy_to_host<T, 3>(field.slab(field.owned().grown(field.halo())));
  Index wrong = 0;
  for_each_row(host.box, [&](Index y, Index z) {
    for (Index x = host.box.x0; x < host.box.x1; ++x) {
      const double wanted = expected(Extent3{x, y, z});
      wrong += std::isnan(wanted) ? !std::isnan(host(x, y, z)) : host(x, y, z) != wanted;
    }
  });
  return wrong;
}

}  // namespace miniapp::test
