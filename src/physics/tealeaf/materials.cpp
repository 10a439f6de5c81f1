#include "tealeaf/materials.hpp"

#include <miniapp/device.hpp>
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

template <class Number, int D>
void paint(const CellMask& mask, const Copy& copy, Number number, const Field<Number, D>& numbers) {
  const Box3 owned = to_3d(numbers.owned());
  const Box3 cells = copy.image_of(mask.box()).clipped_to(owned).relative_to(owned);
  if (cells.empty()) return;
  for_each_cell(
      "tealeaf: paint", from_3d<D>(cells), KOKKOS_LAMBDA(int i, int j, int k) {
        if (mask.covers(copy.original(0, owned.x0 + i), copy.original(1, owned.y0 + j),
                        copy.original(2, owned.z0 + k))) {
          numbers(i, j, k) = number;
        }
      });
}

}  // namespace

template <int D>
Materials<D>::Materials(const Settings& settings, const DecompositionOf<D>& mesh)
    : numbers_("state", mesh, 0), table_("materials", settings.states.size()) {
  std::vector<Material> table;
  const std::vector<Copy> copies = copies_in(to_3d(mesh.owned()), settings.original.cells);
  for (const State& state : settings.states) {
    const CellMask mask(state.shape, settings.original);
    for (const Copy& copy : copies) paint(mask, copy, static_cast<Number>(table.size()), numbers_);
    table.push_back(state.material);
  }
  device::copy_from_host(table_.data(), table.data(), table.size() * sizeof(Material));
}

template class Materials<2>;
template class Materials<3>;

}  // namespace miniapp::tealeaf
