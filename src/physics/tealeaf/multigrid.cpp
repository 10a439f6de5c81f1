#include "physics/tealeaf/multigrid.hpp"

#include <bit>
#include <cstdint>
#include <numbers>

#include "physics/tealeaf/transfer.hpp"
#include "sweep/sweep.hpp"

namespace miniapp::tealeaf {
namespace {

using sweep::Role;

/// Sweeps before the coarse correction, and as many after it. They share one pass over memory.
constexpr int smoothing_sweeps = 4;
/// A level that is no stiffer than this is the last.
constexpr double easy_stiffness = 4;

/// 1 / x, up to 0.3 % low, which is all the same to a smoother. Negating the exponent gives a
/// guess, and Newton's method improves it: three instructions, where a GPU's division branches.
KOKKOS_FORCEINLINE_FUNCTION float rough_reciprocal(float x) {
  const auto guess = std::bit_cast<float>(0x7EF311C7U - std::bit_cast<std::uint32_t>(x));
  return guess * multiply_add(-x, guess, 2.0F);
}

/// Weighted Jacobi. Sweep 0 starts from x = 0, whatever the field holds.
struct Smoother {
  using Real = float;
  enum Fields { x, b, k_east, k_north };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::constant, Role::constant, Role::constant};
  static constexpr std::array stages{sweep::Stage()
                                         .reads(x, sweep::cross)
                                         .reads(k_east, sweep::west)
                                         .reads(k_north, sweep::south)
                                         .writes(x)};
  static constexpr sweep::Tuning tuning{.gpu_depth = smoothing_sweeps,
                                        .cpu_depth = smoothing_sweeps,
                                        .gpu_warps = 8,
                                        .gpu_rows_ahead = 3};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const LevelRow row{masses.of(cell.has_east, cell.has_north),
                       {cell.west(k_east), cell(k_east), cell.south(k_north), cell(k_north)}};
    const float gain = cell.of_sweep * rough_reciprocal(row.mass + row.coupling());
    const float next = multiply_add(gain, row.residual(cell(b), cross_of(cell, x)), cell(x));
    cell.set(x, cell.sweep == 0 ? gain * cell(b) : next);
  }

  [[nodiscard]] float of_sweep(Index sweep) const { return weights[sweep]; }

  Masses masses;
  const float* weights;
};

using Sweep = sweep::Sweep<Smoother>;

/// Together they make the Chebyshev polynomial that is least on the rough part of the spectrum of
/// D⁻¹A, which ends at 2. The same again after the correction keeps the cycle symmetric.
std::vector<float> smoothing_weights() {
  const double roughest = 2;
  const double smoothest = 0.5;
  std::vector<float> weights;
  for (int k = 0; k < 2 * smoothing_sweeps; ++k) {
    const double angle = std::numbers::pi * (k % smoothing_sweeps + 0.5) / smoothing_sweeps;
    const double root = (roughest + smoothest + (roughest - smoothest) * std::cos(angle)) / 2;
    weights.push_back(static_cast<float>(1 / root));
  }
  return weights;
}

Level finest_level(const System& system) {
  const Matrix a = system.matrix;
  const Field<float> k_east("east weight", system.mesh, system.halo);
  const Field<float> k_north("north weight", system.mesh, system.halo);
  for_each_cell(
      "tealeaf: fine weights", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const MatrixRow row = a.row(i, j);
        k_east(i, j) = static_cast<float>(row.x_scale * row.faces.east);
        k_north(i, j) = static_cast<float>(row.y_scale * row.faces.north);
      });
  const Extent cells = system.mesh.cells();
  return {{{cells.x}, {cells.y}}, system.mesh, k_east, k_north};
}

class Multigrid : public Preconditioner<float> {
public:
  Multigrid(const System& system, int sweep_depth) {
    const double aspect = std::sqrt(system.matrix.op.y_scale / system.matrix.op.x_scale);
    levels_.push_back(finest_level(system));
    while (levels_.back().stiffness() > easy_stiffness) {
      const Level& fine = levels_.back();
      transfers_.emplace_back(fine, coarsened(fine.shape, aspect));
      levels_.push_back(transfers_.back().make_coarse_level(fine));
    }
    for (const Level& level : levels_) {
      smoothers_.emplace_back("tealeaf: smooth", level.mesh, sweep_depth);
    }
  }

  const Field<float>& apply(const Field<float>& r) override {
    const std::size_t last = transfers_.size();
    levels_.front().receive(r);
    for (std::size_t k = 0; k < last; ++k) {
      smooth(k, 0);
      transfers_[k].restrict_residual(levels_[k], levels_[k + 1]);
    }
    smooth(last, 0);
    smooth(last, smoothing_sweeps);
    for (std::size_t k = last; k-- > 0;) {
      transfers_[k].add_correction(levels_[k], levels_[k + 1]);
      smooth(k, smoothing_sweeps);
    }
    return levels_.front().deliver();
  }

private:
  void smooth(std::size_t number, Index first_sweep) {
    Level& level = levels_[number];
    Smoother kernel{level.matrix.masses, weights_.data()};
    smoothers_[number].advance(kernel,
                               {level.x, level.b, level.matrix.k_east, level.matrix.k_north},
                               smoothing_sweeps, first_sweep);
  }

  std::vector<float> weights_ = smoothing_weights();
  std::vector<Level> levels_;
  std::vector<Transfer> transfers_;
  std::vector<Sweep> smoothers_;
};

}  // namespace

int multigrid_halo(int sweep_depth) { return std::max(Sweep::halo(sweep_depth), 2); }

double multigrid_bytes_per_cell(const Settings& settings) {
  const auto cells_of = [](const LevelShape& shape) {
    return static_cast<double>(box_of(shape.cells()).cells());
  };
  const LevelShape finest{{settings.cells.x}, {settings.cells.y}};
  double coarse_cells = 0;
  for (LevelShape shape = finest; cells_of(shape) > 1; coarse_cells += cells_of(shape)) {
    shape = coarsened(shape, settings.x.width / settings.y.width);
  }
  // The finest level's b is CG's.
  return sizeof(float) * (4 + 5 * coarse_cells / cells_of(finest));
}

std::unique_ptr<Preconditioner<float>> make_multigrid(const System& system, int sweep_depth) {
  return std::make_unique<Multigrid>(system, sweep_depth);
}

}  // namespace miniapp::tealeaf
