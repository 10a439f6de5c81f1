#include "miniapp/detail/core/mesh/poison.hpp"

#include <limits>

#include "miniapp/detail/core/mesh/loop.hpp"

namespace miniapp {

template <class Real>
void fill_with_nan(const Slab& cells) {
  auto* first = static_cast<Real*>(cells.first);
  const Index pitch = cells.pitch;
  const Index plane_pitch = cells.plane_pitch;
  const Real nan = std::numeric_limits<Real>::quiet_NaN();
  for_each_cell(
      "poison", box_of(cells.cells().extent()),
      KOKKOS_LAMBDA(int i, int j, int k) { first[k * plane_pitch + j * pitch + i] = nan; });
}

void poison(const Slab& cells) {
  if (cells.type == Slab::Type::float32) {
    fill_with_nan<float>(cells);
  } else {
    fill_with_nan<double>(cells);
  }
}

template <int D>
std::vector<BoxOf<D>> exchanged_ghosts(const DecompositionOf<D>& decomposition, int halo) {
  const BoxOf<D> owned = decomposition.owned();
  if (owned.empty()) return {};
  const BoxOf<D> all = owned.grown(halo);
  BoxOf<D> reached = all.clipped_to(box_of(decomposition.cells()));
  for (int axis = 0; axis < D; ++axis) {
    if (decomposition.periodic[axis]) reached = reached.with(axis, all.low(axis), all.high(axis));
  }
  return shell_between(owned, reached);
}

template std::vector<Box> exchanged_ghosts(const Decomposition&, int);
template std::vector<Box3> exchanged_ghosts(const Decomposition3&, int);

}  // namespace miniapp
