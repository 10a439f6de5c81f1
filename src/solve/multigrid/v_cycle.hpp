#pragma once

// Multigrid for any diffusion operator, as a preconditioner: one V-cycle in single precision. It
// has no global sum, and so gives the same bits on any number of ranks.

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "miniapp/detail/solve/cg/flexible_cg.hpp"
#include "miniapp/detail/solve/multigrid/chebyshev.hpp"
#include "miniapp/detail/solve/multigrid/coarse_matrix.hpp"
#include "miniapp/detail/solve/multigrid/direct.hpp"

namespace miniapp::solve {

/// Tells whether smoothing alone would not solve a level.
template <int D, class Matrix>
bool is_stiff(const Matrix& a, const DecompositionOf<D>& mesh) {
  return max_over_cells(
             "solve: stiffness", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
               const FaceRow<float, D> row = a.row(i, j, k);
               return row.coupling() - easy_stiffness * row.mass;
             }) > 0;
}

template <int D>
class VCycle : public Preconditioner<float, D> {
public:
  /// `finest` is A / unit on the working mesh of `mesh`, with the ghost cells of a level. `films`
  /// are the resistances of Robin conditions in that matrix.
  template <class Matrix>
  VCycle(const DecompositionOf<D>& mesh, const std::array<double, D>& spacing, const Matrix& finest,
         double unit, const Sides<float, D>& films = {})
      : spacing_(spacing), unit_(unit), films_(films) {
    Level<D>& level = levels_.emplace_back(LevelShape<D>(mesh.cells()), mesh);
    level.smoother = std::make_unique<SmootherOf<D, Matrix>>(finest, level.mesh);
    if (!is_stiff(finest, level.mesh)) return;
    CoarseMatrix<D> coarse = add_level(finest);
    while (levels_.back().shape.cells().count() > DirectSolver<D>::most_cells) {
      if (!is_stiff(coarse.weights, levels_.back().mesh)) return;
      coarse = add_level(coarse);
    }
    direct_.emplace(coarse.weights, levels_.back().mesh);
  }

  [[nodiscard]] int ghost_depth() const override {
    return levels_.front().is_agglomerated() ? 0 : 1;
  }
  [[nodiscard]] double unit_of_diagonal() const override { return unit_; }

  const Vector<D>& apply(const Vector<D>& y) override {
    levels_.front().receive(y, true);
    for (std::size_t k = 0; k < descents_.size(); ++k) {
      levels_[k].smooth(descents_[k].weights);
      levels_[k].restrict_residual(descents_[k].restriction);
      levels_[k + 1].receive(descents_[k].restriction.y, false);
    }
    Level<D>& last = levels_.back();
    direct_ ? direct_->solve(last.y, last.x.current) : last.smooth(last_weights_);
    for (std::size_t k = descents_.size(); k-- > 0;) {
      levels_[k].correct_and_smooth(levels_[k + 1].deliver(), descents_[k].restriction.map,
                                    descents_[k].weights);
    }
    return levels_.front().deliver();
  }

private:
  /// The way from one level to the next. The sweeps before and after it have the same weights,
  /// which keeps the cycle symmetric.
  struct Descent {
    std::vector<float> weights;
    Restriction<D> restriction;
  };

  template <class Matrix>
  CoarseMatrix<D> add_level(const Matrix& matrix) {
    const Level<D>& fine = levels_.back();
    const LevelShape<D> shape = coarsened(fine.shape, spacing_);
    const ExtentOf<D> factor = factor_between(fine.shape, shape);
    DecompositionOf<D> aligned = fine.mesh;
    aligned.partition = coarsened(fine.mesh.partition, factor);
    const Restriction<D> restriction{Transfer::between(fine.mesh, aligned, factor),
                                     {"inverse diagonal", aligned, 0},
                                     {"coarse residual", aligned, 1}};
    CoarseMatrix<D> coarse(aligned);
    for_each_cell("solve: coarse matrix", aligned.local(),
                  Coarsen<D, Matrix>{matrix, coarse, restriction.inverse_diagonal, restriction.map,
                                     fine.shape, shape, aligned.owned(), aligned.periodic, films_});
    descents_.push_back({smoothing_weights(descents_.size()), restriction});

    Level<D>& level = levels_.emplace_back(shape, aligned);
    const auto count = static_cast<int>(coarse.fields().size());
    if (level.is_agglomerated()) {
      const CoarseMatrix<D> moved(level.mesh);
      halo::Exchange<float, D>(aligned, level.mesh, count)(coarse.fields(), moved.fields());
      coarse = moved;
    }
    halo::Exchange<float, D>(level.mesh, level_halo, halo::Corners::with, count)(coarse.fields());
    level.smoother =
        std::make_unique<SmootherOf<D, FaceWeights<float, D>>>(coarse.weights, level.mesh);
    return coarse;
  }

  /// The Laplacian's high frequencies have eigenvalues of D⁻¹A from 1 / D to 2. Piecewise constant
  /// transfers need more sweeps on the coarse levels, where they cost little, to keep the count of
  /// iterations from growing with the number of levels.
  static std::vector<float> smoothing_weights(std::size_t level) {
    return chebyshev_weights(std::min(2 + static_cast<int>(level), 4), 1.0 / D, 2);
  }

  std::array<double, D> spacing_;
  double unit_;
  Sides<float, D> films_;
  std::deque<Level<D>> levels_;
  std::vector<Descent> descents_;
  std::optional<DirectSolver<D>> direct_;
  /// They solve a last level that is not stiff, to about 3 %.
  std::vector<float> last_weights_ =
      chebyshev_weights(6, 1 / (1 + easy_stiffness), 2 - 1 / (1 + easy_stiffness));
};

}  // namespace miniapp::solve
