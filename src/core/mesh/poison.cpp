#include "miniapp/detail/core/mesh/poison.hpp"

#include <limits>

#include "miniapp/detail/core/mesh/loop.hpp"

namespace miniapp {

template <class Real>
void fill_with_nan(const Slab& cells) {
  auto* first = static_cast<Real*>(cells.first);
  const Index pitch = cells.pitch;
  const Real nan = std::numeric_limits<Real>::quiet_NaN();
  for_each_cell(
      "poison", cells.box.relative_to(cells.box),
      KOKKOS_LAMBDA(int i, int j) { first[j * pitch + i] = nan; });
}

void poison(const Slab& cells) {
  if (cells.type == Slab::Type::float32) {
    fill_with_nan<float>(cells);
  } else {
    fill_with_nan<double>(cells);
  }
}

std::vector<Box> exchanged_ghosts(const Decomposition& decomposition, int halo) {
  const Box owned = decomposition.owned();
  if (owned.empty()) return {};
  const Box all = owned.grown(halo);
  const Box inside = all.clipped_to(box_of(decomposition.cells()));
  const Box& x = decomposition.periodic.x ? all : inside;
  const Box& y = decomposition.periodic.y ? all : inside;
  return {{x.x0, x.x1, y.y0, owned.y0},
          {x.x0, owned.x0, owned.y0, owned.y1},
          {owned.x1, x.x1, owned.y0, owned.y1},
          {x.x0, x.x1, owned.y1, y.y1}};
}

}  // namespace miniapp
