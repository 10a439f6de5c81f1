#include "tealeaf/materials.hpp"

#include <vector>

#include <miniapp/mesh.hpp>

#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

/// One of the copies that fill the mesh. Every second one along an axis is mirrored.
struct Copy {
  /// Returns the original's cell for a cell of this copy.
  [[nodiscard]] KOKKOS_FUNCTION Index original(int axis, Index cell) const {
    return is_mirrored(axis) ? end(axis) - 1 - cell : cell - first(axis);
  }
  [[nodiscard]] Box3 image_of(Box3 box) const {
    for (int axis = 0; axis < 3; ++axis) {
      box = is_mirrored(axis)
                ? box.with(axis, end(axis) - box.high(axis), end(axis) - box.low(axis))
                : box.with(axis, first(axis) + box.low(axis), first(axis) + box.high(axis));
    }
    return box;
  }
  [[nodiscard]] constexpr bool is_mirrored(int axis) const { return number[axis] % 2 == 1; }
  [[nodiscard]] constexpr Index first(int axis) const { return number[axis] * cells[axis]; }
  [[nodiscard]] constexpr Index end(int axis) const { return first(axis) + cells[axis]; }

  Extent3 number;
  Extent3 cells;
};

std::vector<Copy> copies_in(const Box3& owned, const Extent3& cells) {
  std::vector<Copy> copies;
  if (owned.empty()) return copies;
  for (Index z = owned.z0 / cells.z; z * cells.z < owned.z1; ++z) {
    for (Index y = owned.y0 / cells.y; y * cells.y < owned.y1; ++y) {
      for (Index x = owned.x0 / cells.x; x * cells.x < owned.x1; ++x) {
        copies.push_back({{x, y, z}, cells});
      }
    }
  }
  return copies;
}

template <int D>
void paint(const CellMask& mask, const Copy& copy, double value, const Field<double, D>& field) {
  const Box3 owned = to_3d(field.owned());
  const Box3 cells = copy.image_of(mask.box()).clipped_to(owned).relative_to(owned);
  if (cells.empty()) return;
  for_each_cell(
      "tealeaf: paint", from_3d<D>(cells), KOKKOS_LAMBDA(int i, int j, int k) {
        if (mask.covers(copy.original(0, owned.x0 + i), copy.original(1, owned.y0 + j),
                        copy.original(2, owned.z0 + k))) {
          field(i, j, k) = value;
        }
      });
}

}  // namespace

template <int D>
void paint_states(const Settings& settings, double Material::*property,
                  const Field<double, D>& field) {
  const std::vector<Copy> copies = copies_in(to_3d(field.owned()), settings.original.cells);
  for (const State& state : settings.states) {
    const CellMask mask(state.shape, settings.original);
    for (const Copy& copy : copies) paint(mask, copy, state.material.*property, field);
  }
}

template void paint_states(const Settings&, double Material::*, const Field<double, 2>&);
template void paint_states(const Settings&, double Material::*, const Field<double, 3>&);

}  // namespace miniapp::tealeaf
