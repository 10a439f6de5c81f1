#include "physics/tealeaf/level.hpp"

#include "core/reduce.hpp"

namespace miniapp::tealeaf {
namespace {

/// Below so many cells on a rank, a level's messages cost more than its arithmetic.
constexpr Index fewest_cells_on_rank = on_gpu ? 512 * 512 : 32 * 32;

}  // namespace

Level::Level(const LevelShape& level_shape, const Decomposition& outer_mesh,
             const Field<float>& k_east, const Field<float>& k_north)
    : shape(level_shape),
      outer(outer_mesh),
      mesh{outer.comm, gathered(outer.partition, fewest_cells_on_rank), {}, outer.options},
      matrix{Masses(shape), sweep::walls_of(mesh), {}, {}},
      x("correction", mesh, k_east.halo()),
      exchange_(mesh, k_east.halo(), halo::Corners::with) {
  if (mesh.partition.x_cuts() != outer.partition.x_cuts() ||
      mesh.partition.y_cuts() != outer.partition.y_cuts()) {
    gathering_.emplace(Gathering{{outer, mesh}, {mesh, outer}, {"correction", outer, 1}});
    for (Field<float>* room : {&matrix.k_east, &matrix.k_north, &b}) {
      *room = Field<float>("gathered", mesh, k_east.halo());
    }
  }
  take_in(k_east, matrix.k_east);
  take_in(k_north, matrix.k_north);
}

double Level::stiffness() const {
  const LevelMatrix a = matrix;
  return max_over_cells(
      "tealeaf: stiffness", mesh, KOKKOS_LAMBDA(int i, int j) {
        const LevelRow row = a.row(i, j);
        return row.coupling() / row.mass;
      });
}

void Level::receive(const Field<float>& values) { take_in(values, b); }

const Field<float>& Level::deliver() {
  if (!gathering_) return x.current;
  gathering_->outwards({x.current}, {gathering_->delivered});
  return gathering_->delivered;
}

void Level::take_in(const Field<float>& values, Field<float>& room) {
  if (gathering_) {
    gathering_->inwards({values}, {room});
  } else {
    room = values;
  }
  exchange_({room});
}

}  // namespace miniapp::tealeaf
