#include "miniapp/detail/solve/fused/multigrid.hpp"

#include <algorithm>

#include "miniapp/detail/solve/fused/leg.hpp"
#include "miniapp/detail/solve/multigrid/chebyshev.hpp"

namespace miniapp::solve::fused {
namespace {

/// CG multiplies z by the matrix, and so needs one layer of its ghost cells.
constexpr GhostDepths finest_ghosts{1};

/// The high frequencies of the five-point Laplacian, which the next level cannot represent, have
/// eigenvalues of D⁻¹A from 0.5 to 2.
std::array<float, smoothing_sweeps> leg_weights() {
  std::array<float, smoothing_sweeps> weights{};
  std::ranges::copy(chebyshev_weights(smoothing_sweeps, 0.5, 2), weights.begin());
  return weights;
}

Level finest_level(const System<2>& system) {
  const Conduction<2> a = system.matrix;
  const Field<float> k_east("east weight", system.mesh, system.halo);
  const Field<float> k_north("north weight", system.mesh, system.halo);
  for_each_cell(
      "solve: fine weights", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const MatrixRowOf<double> row = a.row(i, j);
        k_east(i, j) = static_cast<float>(row.x_scale * row.faces.east);
        k_north(i, j) = static_cast<float>(row.y_scale * row.faces.north);
      });
  return {LevelShape<2>(system.mesh.cells()), system.mesh, finest_ghosts, k_east, k_north};
}

/// Rediscretises the operator on the coarse level:
///
///     k_coarse = (Σ k_fine over the face) · (distance of fine centres) / (that of coarse centres)
///
/// The sum alone would be the Galerkin operator, which is twice too stiff for smooth errors.
void coarsen_weights(const Level& fine, const LevelShape<2>& shape, const Decomposition& aligned,
                     const Field<float>& k_east, const Field<float>& k_north) {
  const LevelShape<2> from = fine.shape;
  const LevelMatrix matrix = fine.matrix();
  const Box parents = aligned.owned();
  const Box owned = fine.mesh.owned();
  const Extent factor = factor_between(from, shape);
  for_each_cell(
      "solve: coarse weights", aligned.local(), KOKKOS_LAMBDA(int parent_i, int parent_j) {
        const Index x = parents.x0 + parent_i;
        const Index y = parents.y0 + parent_j;
        const auto i = static_cast<int>(factor.x * (x + 1) - 1 - owned.x0);
        const auto j = static_cast<int>(factor.y * (y + 1) - 1 - owned.y0);
        const float east = matrix.k_east(i, j) + (factor.y == 2 ? matrix.k_east(i, j - 1) : 0);
        const float north = matrix.k_north(i, j) + (factor.x == 2 ? matrix.k_north(i - 1, j) : 0);
        k_east(parent_i, parent_j) =
            static_cast<float>(east * from[0].gap(owned.x0 + i + 1) / shape[0].gap(x + 1));
        k_north(parent_i, parent_j) =
            static_cast<float>(north * from[1].gap(owned.y0 + j + 1) / shape[1].gap(y + 1));
      });
}

Level coarser_level(const Level& fine, const LevelShape<2>& shape) {
  const Extent factor = factor_between(fine.shape, shape);
  Decomposition aligned = fine.mesh;
  aligned.partition = coarsened(fine.mesh.partition, factor);
  // The correction must cover the smoothed cells. An axis that one rank spans has no ghost cells.
  const Extent largest = fine.mesh.partition.largest_box();
  const auto depth_along = [&](Index Extent::*axis) {
    const bool is_cut = fine.mesh.options.loopback || largest.*axis < fine.mesh.cells().*axis;
    return is_cut ? static_cast<int>(fine.ghosts.smoothed() / factor.*axis + 1) : 0;
  };
  const GhostDepths ghosts{std::max(depth_along(&Extent::x), depth_along(&Extent::y))};
  const Field<float> k_east("east weight", aligned, ghosts.halo());
  const Field<float> k_north("north weight", aligned, ghosts.halo());
  coarsen_weights(fine, shape, aligned, k_east, k_north);
  return {shape, aligned, ghosts, k_east, k_north};
}

/// `coarse` is null for the last level, and `coarse_rhs` is then unused.
Leg leg_of(bool descends, const Level& level, const Field<float>& rhs, const Level* coarse,
           const Field<float>& coarse_rhs) {
  const Extent factor =
      coarse != nullptr ? factor_between(level.shape, coarse->shape) : Extent{1, 1};
  const Box owned = level.mesh.owned();
  Box cells = owned.grown(descends ? level.ghosts.smoothed() : level.ghosts.solution)
                  .clipped_to(box_of(level.mesh.cells()));
  cells.x0 = round_down(cells.x0, factor.x);
  cells.y0 = round_down(cells.y0, factor.y);
  if (descends)
    cells = {cells.x0, round_up(cells.x1, factor.x), cells.y0, round_up(cells.y1, factor.y)};
  Leg leg{.descends = descends,
          .matrix = level.matrix(),
          .b = RawField(level.rhs_for(rhs)),
          .smoothed = RawField(level.smoothed),
          .x = RawField(level.x),
          .cells = sweep::tile_of(owned.empty() ? Box{} : cells.relative_to(owned)),
          .weights = leg_weights()};
  if (coarse == nullptr) return leg;
  const Box parents = coarse->outer.owned();
  leg.coarse = RawField(descends ? coarse_rhs : coarse->solution());
  leg.coarse_map = {static_cast<int>(factor.x * parents.x0 - owned.x0),
                    static_cast<int>(factor.y * parents.y0 - owned.y0),
                    static_cast<int>(factor.x - 1), static_cast<int>(factor.y - 1)};
  leg.parents = sweep::tile_of(coarse->outer.local());
  return leg;
}

class Multigrid : public Preconditioner<float> {
public:
  explicit Multigrid(const System<2>& system) {
    const std::array<double, 2> spacing = system.matrix.op.relative_spacing();
    levels_.push_back(finest_level(system));
    rhs_.emplace_back();
    while (levels_.back().stiffness() > easy_stiffness) {
      levels_.push_back(coarser_level(levels_.back(), coarsened(levels_.back().shape, spacing)));
      rhs_.emplace_back("coarse residual", levels_.back().outer, levels_.back().solution().halo());
    }
    for (std::size_t k = 0; k < levels_.size(); ++k) {
      const bool is_last = k + 1 == levels_.size();
      for (const bool descends : {true, false}) {
        (descends ? down_ : up_)
            .push_back(leg_of(descends, levels_[k], rhs_[k], is_last ? nullptr : &levels_[k + 1],
                              rhs_[is_last ? k : k + 1]));
      }
      // Going down, a leg reads b and two weights and writes x. Going up, it reads x as well.
      // Each leg also touches the coarse level once.
      bytes_ +=
          (k == 0 ? 9 : 11) * sizeof(float) * static_cast<double>(levels_[k].mesh.owned().cells());
    }
    fuse_small_levels();
  }

  [[nodiscard]] int ghost_depth() const override {
    return levels_.front().is_agglomerated() ? 0 : finest_ghosts.rhs();
  }

  const Field<float>& apply(const Field<float>& r) override {
    Level& finest = levels_.front();
    if (finest.is_agglomerated()) finest.receive(r);
    down_.front().b = up_.front().b = RawField(finest.rhs_for(r));
    for (std::size_t k = 0; k < first_small_; ++k) {
      run_leg(down_[k]);
      if (k + 1 < levels_.size()) levels_[k + 1].receive(rhs_[k + 1]);
    }
    run_small_legs(small_legs_);
    for (std::size_t k = first_small_; k-- > 0;) {
      if (k + 1 < levels_.size()) levels_[k + 1].deliver();
      run_leg(up_[k]);
    }
    finest.deliver();
    traffic().memory_bytes += bytes_;
    return finest.solution();
  }

private:
  /// Collects the smallest levels for one kernel. The finest is never among them, since its b is
  /// not known yet.
  void fuse_small_levels() {
    first_small_ = levels_.size();
    while (first_small_ > 1 && levels_[first_small_ - 1].is_on_one_rank() &&
           is_small(down_[first_small_ - 1])) {
      --first_small_;
    }
    const auto first = static_cast<std::ptrdiff_t>(first_small_);
    std::vector<Leg> legs(down_.begin() + first, down_.end());
    legs.insert(legs.end(), up_.rbegin(), up_.rend() - first);
    std::erase_if(legs, [](const Leg& leg) { return leg.cells.empty(); });
    small_legs_ = to_device("multigrid legs", legs);
  }

  std::vector<Level> levels_;
  /// Each level's b, on its outer ranks. The finest level's is CG's residual.
  std::vector<Field<float>> rhs_;
  std::vector<Leg> down_;
  std::vector<Leg> up_;
  std::size_t first_small_ = 0;
  Kokkos::View<Leg*, MemorySpace> small_legs_;
  double bytes_ = 0;
};

}  // namespace

int multigrid_halo() { return finest_ghosts.halo(); }

std::unique_ptr<Preconditioner<float>> make_multigrid(const System<2>& system) {
  return std::make_unique<Multigrid>(system);
}

}  // namespace miniapp::solve::fused
