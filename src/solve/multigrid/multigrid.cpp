#include "miniapp/detail/solve/multigrid/multigrid.hpp"

#include <algorithm>

#include "miniapp/detail/solve/fused/multigrid.hpp"
#include "miniapp/detail/solve/multigrid/v_cycle.hpp"

namespace miniapp::solve {
namespace {

/// Returns factor · values on the ranks of the finest level, with its ghost cells.
template <int D>
Vector<D> in_single(const Field<double, D>& values, double factor,
                    const DecompositionOf<D>& outer) {
  const Vector<D> single(values.name(), outer, level_halo);
  for_each_cell(
      "solve: matrix to single", outer.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        single(i, j, k) = static_cast<float>(factor * values(i, j, k));
      });
  const DecompositionOf<D> mesh = working_mesh(outer);
  Vector<D> moved = single;
  if (differ(mesh, outer)) {
    moved = Vector<D>(values.name(), mesh, level_halo);
    halo::Exchange<float, D>(outer, mesh)({single}, {moved});
  }
  halo::Exchange<float, D>(mesh, level_halo, halo::Corners::with)({moved});
  return moved;
}

template <int D>
Masses<float, D> in_single(const Masses<double, D>& masses, double factor,
                           const DecompositionOf<D>& outer) {
  const Coefficient<double, D>& values = masses.values;
  if (!values.is_constant()) return Masses<float, D>(in_single(values.field, factor, outer));
  return {static_cast<float>(factor * values.constant), working_mesh(outer)};
}

template <int D>
Sides<float, D> in_single(const Sides<double, D>& values, double factor) {
  return on_sides<float, D>([&](int side) { return static_cast<float>(factor * values[side]); });
}

template <std::size_t Count>
std::array<float, Count> in_single(const std::array<double, Count>& values, double factor) {
  std::array<float, Count> singles{};
  for (std::size_t k = 0; k < Count; ++k) singles[k] = static_cast<float>(factor * values[k]);
  return singles;
}

}  // namespace

template <int D>
int multigrid_halo() {
  return D == 2 ? fused::multigrid_halo() : level_halo;
}

template <int D>
double multigrid_bytes_per_cell(const ExtentOf<D>& cells, Spacing spacing) {
  if (D == 3) return v_cycle_bytes_per_cell(cells, spacing, 1);
  // A fused level has two weights, b and two of x. The finest level's b is CG's.
  return sizeof(float) * (4 + 5 * coarse_cells_per_cell(cells, spacing));
}

template <int D>
PreconditionerPointer<float, D> make_multigrid(const System<D>& system) {
  if constexpr (D == 2) {
    return fused::make_multigrid(system);
  } else {
    const DecompositionOf<D>& mesh = system.mesh;
    const OperatorOf<double, D>& op = system.matrix.op;
    const std::array<double, D> scales{op.x_scale, op.y_scale, op.z_scale};
    const double largest = std::ranges::max(scales);
    const double unit = unit_of(system.matrix, mesh);
    const ArithmeticWeights<float, D> finest{
        static_cast<float>(1 / unit), in_single(scales, 1 / largest),
        in_single(system.matrix.conductivity, largest / unit, mesh), Domain<D>(working_mesh(mesh))};
    return std::make_unique<VCycle<D>>(mesh, op.relative_spacing(), finest, unit);
  }
}

template <int D>
PreconditionerPointer<float, D> make_multigrid(const DecompositionOf<D>& mesh,
                                               const UniformWeights<double, D>& a,
                                               const Geometry<D>& geometry) {
  const double unit = unit_of(a, mesh);
  const UniformWeights<float, D> finest{
      in_single(a.mass, 1 / unit, mesh), in_single(a.inner, 1 / unit),
      in_single(a.boundary, 1 / unit), Domain<D>(working_mesh(mesh))};
  return std::make_unique<VCycle<D>>(mesh, geometry.spacing, finest, unit,
                                     in_single(geometry.films, unit));
}

template <int D>
PreconditionerPointer<float, D> make_multigrid(const DecompositionOf<D>& mesh,
                                               const HarmonicWeights<double, D>& a,
                                               const Geometry<D>& geometry) {
  const double unit = unit_of(a, mesh);
  const double largest = std::ranges::max(a.scale) > 0 ? std::ranges::max(a.scale) : 1;
  const HarmonicWeights<float, D> finest{in_single(a.mass, 1 / unit, mesh),
                                         in_single(a.scale, 1 / largest),
                                         in_single(a.resistivity, unit / largest, mesh)};
  fill_beyond_boundaries(finest.resistivity, working_mesh(mesh),
                         in_single(geometry.beyond, unit / largest));
  return std::make_unique<VCycle<D>>(mesh, geometry.spacing, finest, unit,
                                     in_single(geometry.films, unit));
}

template int multigrid_halo<2>();
template int multigrid_halo<3>();
template double multigrid_bytes_per_cell(const Extent&, Spacing);
template double multigrid_bytes_per_cell(const Extent3&, Spacing);
template PreconditionerPointer<float, 2> make_multigrid(const System<2>&);
template PreconditionerPointer<float, 3> make_multigrid(const System<3>&);
template PreconditionerPointer<float, 2> make_multigrid(const Decomposition&,
                                                        const UniformWeights<double, 2>&,
                                                        const Geometry<2>&);
template PreconditionerPointer<float, 3> make_multigrid(const Decomposition3&,
                                                        const UniformWeights<double, 3>&,
                                                        const Geometry<3>&);
template PreconditionerPointer<float, 2> make_multigrid(const Decomposition&,
                                                        const HarmonicWeights<double, 2>&,
                                                        const Geometry<2>&);
template PreconditionerPointer<float, 3> make_multigrid(const Decomposition3&,
                                                        const HarmonicWeights<double, 3>&,
                                                        const Geometry<3>&);

}  // namespace miniapp::solve
