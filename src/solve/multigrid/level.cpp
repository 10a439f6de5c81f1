#include "miniapp/detail/solve/multigrid/level.hpp"

#include <algorithm>

namespace miniapp::solve {
namespace {

/// Returns a rank's cells with one layer of ghost cells, except beyond a boundary.
template <int D>
BoxOf<D> with_ghosts(const DecompositionOf<D>& mesh) {
  if (mesh.local().empty()) return {};
  BoxOf<D> cells = mesh.local().grown(1);
  const Domain<D> domain(mesh);
  for (int axis = 0; axis < D; ++axis) {
    cells = cells.with(axis, std::max<Index>(cells.low(axis), domain.low[axis]),
                       std::min<Index>(cells.high(axis), domain.high[axis]));
  }
  return cells;
}

}  // namespace

template <int D>
Level<D>::Level(const LevelShape<D>& level_shape, const DecompositionOf<D>& outer_mesh)
    : shape(level_shape),
      outer(outer_mesh),
      mesh(working_mesh(outer)),
      x("correction", mesh, level_halo),
      faces_(mesh, 1, halo::Corners::without),
      one_layer_(mesh, 1, halo::Corners::with),
      two_layers_(mesh, level_halo, halo::Corners::with) {
  if (!differ(mesh, outer)) return;
  y = Vector<D>("agglomerated residual", mesh, 1);
  agglomeration_.emplace(Agglomeration{
      {outer, mesh}, {mesh, outer}, {outer, 1, halo::Corners::with}, {"correction", outer, 1}});
}

template <int D>
void Level<D>::receive(const Vector<D>& values, bool has_ghosts) {
  if (agglomeration_) {
    agglomeration_->gather({values}, {y});
  } else {
    y = values;
    if (has_ghosts) return;
  }
  one_layer_({y});
}

template <int D>
const Vector<D>& Level<D>::deliver() {
  if (!agglomeration_) {
    one_layer_({x.current});
    return x.current;
  }
  agglomeration_->scatter({x.current}, {agglomeration_->x});
  agglomeration_->outer_ghosts({agglomeration_->x});
  return agglomeration_->x;
}

template <int D>
void Level<D>::smooth(std::span<const float> weights) {
  smoother->relax(Scaled<D>{y, weights[0]}, y, weights[1], x.current);
  sweep(weights.subspan(2));
}

template <int D>
void Level<D>::restrict_residual(const Restriction<D>& to) {
  two_layers_({x.current});
  smoother->restrict_residual(x.current, y, x.spare, to);
}

template <int D>
void Level<D>::correct_and_smooth(const Vector<D>& coarse, const Transfer& map,
                                  std::span<const float> weights) {
  // The ghost cells are corrected too, which saves an exchange.
  march("solve: correct", with_ghosts(mesh), Correct<D>{x.current, coarse, map});
  count_bytes_per_cell(mesh, 2 * sizeof(float));
  smoother->relax(Scaled<D>{x.current, 1}, y, weights[0], x.spare);
  x.swap();
  sweep(weights.subspan(1));
}

template <int D>
void Level<D>::sweep(std::span<const float> weights) {
  for (const float weight : weights) {
    faces_({x.current});
    smoother->relax(Scaled<D>{x.current, 1}, y, weight, x.spare);
    x.swap();
  }
}

template class Level<2>;
template class Level<3>;

}  // namespace miniapp::solve
