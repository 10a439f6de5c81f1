#include "jacobi/separable.hpp"

#include <vector>

#include <miniapp/mesh.hpp>

namespace miniapp::jacobi {
namespace {

template <int D>
std::vector<double> factors_along(int axis, const BoxOf<D>& cells, const Factor& factor) {
  if (axis >= D) return {1};
  std::vector<double> values;
  for (Index cell = cells.low(axis); cell < cells.high(axis); ++cell) {
    values.push_back(factor(axis, cell));
  }
  return values;
}

}  // namespace

template <class Real, int D>
void set_separable(const Field<Real, D>& u, const BoxOf<D>& cells, const Factor& factor) {
  const BoxOf<D> held = cells.clipped_to(u.owned().grown(u.halo()));
  if (held.empty()) return;
  const auto in_x = to_device("jacobi: factors", factors_along(0, held, factor));
  const auto in_y = to_device("jacobi: factors", factors_along(1, held, factor));
  const auto in_z = to_device("jacobi: factors", factors_along(2, held, factor));
  const Box3 local = to_3d(held.relative_to(u.owned()));
  for_each_cell(
      "jacobi: set", local, KOKKOS_LAMBDA(int i, int j, int k) {
        u(i, j, k) =
            static_cast<Real>(in_x(i - local.x0) * in_y(j - local.y0) * in_z(k - local.z0));
      });
}

template void set_separable(const Field<float>&, const Box&, const Factor&);
template void set_separable(const Field<double>&, const Box&, const Factor&);
template void set_separable(const Field3<float>&, const Box3&, const Factor&);
template void set_separable(const Field3<double>&, const Box3&, const Factor&);

}  // namespace miniapp::jacobi
