#include "miniapp/detail/solve/fused/level.hpp"

namespace miniapp::solve::fused {

Level::Level(const LevelShape<2>& level_shape, const Decomposition& outer_mesh, GhostDepths wanted,
             const Field<float>& east_weights, const Field<float>& north_weights)
    : shape(level_shape),
      outer(outer_mesh),
      mesh(working_mesh(outer)),
      // Scattering fills the outer ranks' ghost cells, so an agglomerated level computes none.
      ghosts(differ(mesh, outer) ? GhostDepths{0} : wanted),
      smoothed("smoothed correction", mesh, ghosts.halo()),
      x("correction", mesh, ghosts.halo()),
      k_east_(east_weights),
      k_north_(north_weights) {
  if (!differ(mesh, outer)) {
    halo::Exchange<float>(mesh, ghosts.halo(), halo::Corners::with, 2)({k_east_, k_north_});
    exchange_.emplace(mesh, ghosts.rhs(), halo::Corners::with);
    return;
  }
  k_east_ = Field<float>("east weight", mesh, ghosts.halo());
  k_north_ = Field<float>("north weight", mesh, ghosts.halo());
  halo::Exchange<float>(outer, mesh, 2, ghosts.halo())({east_weights, north_weights},
                                                       {k_east_, k_north_});
  agglomeration_.emplace(Agglomeration{{outer, mesh, 1, ghosts.rhs()},
                                       {mesh, outer, 1, wanted.solution},
                                       {"agglomerated residual", mesh, ghosts.halo()},
                                       {"correction", outer, wanted.halo()}});
}

LevelMatrix Level::matrix() const {
  return {Masses(shape), sweep::boundary_of(mesh), RawField(k_east_), RawField(k_north_)};
}

double Level::stiffness() const {
  const LevelMatrix a = matrix();
  return max_over_cells(
      "solve: stiffness", mesh, KOKKOS_LAMBDA(int i, int j) {
        const LevelRow row = a.row(i, j);
        return row.coupling() / row.mass;
      });
}

bool Level::is_on_one_rank() const {
  return !mesh.options.loopback && mesh.partition.largest_box() == mesh.cells();
}

Field<float> Level::rhs_for(const Field<float>& values) const {
  return agglomeration_ ? agglomeration_->rhs : values;
}

void Level::receive(const Field<float>& values) {
  (agglomeration_ ? agglomeration_->gather : *exchange_)({values}, {rhs_for(values)});
}

const Field<float>& Level::solution() const {
  return agglomeration_ ? agglomeration_->solution : x;
}

void Level::deliver() {
  if (agglomeration_) agglomeration_->scatter({x}, {agglomeration_->solution});
}

}  // namespace miniapp::solve::fused
