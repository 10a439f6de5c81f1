#include "physics/tealeaf/transfer.hpp"

#include "core/loop.hpp"
#include "core/timers.hpp"
#include "sweep/pass.hpp"

namespace miniapp::tealeaf {
namespace {

using sweep::unrolled;

/// The fine cells of a coarse cell, X by Y of them.
template <int X, int Y>
struct Children {
  static constexpr int count = X * Y;

  Children(const Decomposition& fine, const Decomposition& coarse)
      : first_i(static_cast<int>(X * coarse.owned().x0 - fine.owned().x0)),
        first_j(static_cast<int>(Y * coarse.owned().y0 - fine.owned().y0)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int i(int parent_i, int child) const {
    return first_i + X * parent_i + child % X;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int j(int parent_j, int child) const {
    return first_j + Y * parent_j + child / X;
  }

  int first_i;
  int first_j;
};

/// Calls visit(Children) with the factor as constants, so that loops over them vectorise.
template <class Visit>
void with_children(const Extent& factor, const Decomposition& fine, const Decomposition& coarse,
                   const Visit& visit) {
  if (factor.x == 1) return visit(Children<1, 2>(fine, coarse));
  if (factor.y == 1) return visit(Children<2, 1>(fine, coarse));
  visit(Children<2, 2>(fine, coarse));
}

template <class Family>
struct Restrict {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int parent_i, int parent_j) const {
    float sum = 0;
    unrolled<Family::count>([&]<int Child>() {
      const int i = children.i(parent_i, Child);
      const int j = children.j(parent_j, Child);
      sum += matrix.row(i, j).residual(b(i, j), cross_at<float>(x, i, j));
    });
    coarse_b(parent_i, parent_j) = sum;
  }

  Family children;
  LevelMatrix matrix;
  Field<float> b;
  Field<float> x;
  Field<float> coarse_b;
};

template <class Family>
struct Prolong {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int parent_i, int parent_j) const {
    const float correction = coarse_x(parent_i, parent_j);
    float values[Family::count];
    unrolled<Family::count>([&]<int Child>() {
      const int i = children.i(parent_i, Child);
      const int j = children.j(parent_j, Child);
      values[Child] = x(i, j) + (((i < walls.x1) & (j < walls.y1)) ? correction : 0.0F);
    });
    unrolled<Family::count>([&]<int Child>() {
      x(children.i(parent_i, Child), children.j(parent_j, Child)) = values[Child];
    });
  }

  Family children;
  sweep::Tile walls;
  Field<float> coarse_x;
  Field<float> x;
};

/// A coarse face has the fine faces that lie in it, thinned as the centres move apart. Their plain
/// sum would be Galerkin's, which is twice too stiff for smooth errors.
void coarsen_weights(const Level& fine, const LevelShape& shape, const Decomposition& aligned,
                     const Field<float>& k_east, const Field<float>& k_north) {
  const LevelShape from = fine.shape;
  const LevelMatrix matrix = fine.matrix;
  const Box parents = aligned.owned();
  const Box owned = fine.mesh.owned();
  const auto across = static_cast<int>(shape.x.width / from.x.width);
  const auto up = static_cast<int>(shape.y.width / from.y.width);
  for_each_cell(
      "tealeaf: coarse weights", aligned.local(), KOKKOS_LAMBDA(int parent_i, int parent_j) {
        const Index x = parents.x0 + parent_i;
        const Index y = parents.y0 + parent_j;
        const auto i = static_cast<int>(across * (x + 1) - 1 - owned.x0);
        const auto j = static_cast<int>(up * (y + 1) - 1 - owned.y0);
        const float east = matrix.k_east(i, j) + (up == 2 ? matrix.k_east(i, j - 1) : 0);
        const float north = matrix.k_north(i, j) + (across == 2 ? matrix.k_north(i - 1, j) : 0);
        k_east(parent_i, parent_j) = static_cast<float>(east * from.x.distance_after(owned.x0 + i) /
                                                        shape.x.distance_after(x));
        k_north(parent_i, parent_j) = static_cast<float>(
            north * from.y.distance_after(owned.y0 + j) / shape.y.distance_after(y));
      });
}

void count_traffic(const Level& fine, const Decomposition& coarse, double fine_fields) {
  traffic().memory_bytes +=
      sizeof(float) * (fine_fields * static_cast<double>(fine.mesh.owned().cells()) +
                       static_cast<double>(coarse.owned().cells()));
}

}  // namespace

Transfer::Transfer(const Level& fine, const LevelShape& coarse_shape)
    : shape_(coarse_shape),
      factor_{shape_.x.width / fine.shape.x.width, shape_.y.width / fine.shape.y.width},
      aligned_{fine.mesh.comm, coarsened(fine.mesh.partition, factor_), {}, fine.mesh.options},
      sums_("coarse residual", aligned_, fine.x.current.halo()),
      fine_exchange_(fine.mesh, 2, halo::Corners::with),
      coarse_exchange_(aligned_, 1, halo::Corners::with) {}

Level Transfer::make_coarse_level(const Level& fine) const {
  const Field<float> k_east("east weight", aligned_, sums_.halo());
  const Field<float> k_north("north weight", aligned_, sums_.halo());
  coarsen_weights(fine, shape_, aligned_, k_east, k_north);
  return {shape_, aligned_, k_east, k_north};
}

void Transfer::restrict_residual(const Level& fine, Level& coarse) {
  fine_exchange_({fine.x.current});
  with_children(factor_, fine.mesh, aligned_, [&](auto children) {
    for_each_cell(
        "tealeaf: restrict", aligned_.local(),
        Restrict<decltype(children)>{children, fine.matrix, fine.b, fine.x.current, sums_});
  });
  coarse.receive(sums_);
  count_traffic(fine, aligned_, 4);
}

void Transfer::add_correction(const Level& fine, Level& coarse) {
  const Field<float>& correction = coarse.deliver();
  coarse_exchange_({correction});
  // A rank's first fine cell may have its parent on the rank before.
  Box parents = aligned_.local();
  parents.x0 -= fine.mesh.owned().x0 % factor_.x;
  parents.y0 -= fine.mesh.owned().y0 % factor_.y;
  with_children(factor_, fine.mesh, aligned_, [&](auto children) {
    for_each_cell(
        "tealeaf: prolong", parents,
        Prolong<decltype(children)>{children, fine.matrix.walls, correction, fine.x.current});
  });
  count_traffic(fine, aligned_, 2);
}

}  // namespace miniapp::tealeaf
