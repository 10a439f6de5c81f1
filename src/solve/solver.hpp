#pragma once

// Solves (a − ∇·k∇)u = f for the values at the cells' centres, by second-order finite volumes.

#include <array>
#include <memory>

#include "miniapp/detail/solve/boundary.hpp"
#include "miniapp/detail/solve/convergence.hpp"
#include "miniapp/detail/solve/operators/coefficient.hpp"

namespace miniapp::solve {

template <int D>
struct Problem {
  /// The sides of a cell.
  std::array<double, D> spacing;
  /// Each is a number or a field, finite and not negative.
  Coefficient<double, D> a = 0.0;
  Coefficient<double, D> k = 1.0;
  /// Each axis has a low and a high boundary, unless the mesh is periodic along it.
  std::array<std::array<Boundary, 2>, D> boundaries{};
  /// The low corner of the mesh, from which the boundaries' profiles take their positions.
  std::array<double, D> origin{};
};

/// All methods are CG: with multigrid or the diagonal as its preconditioner, or with none.
enum class Method { multigrid, diagonal, cg };

struct Options {
  Method method = Method::multigrid;
  /// A solve stops once ‖r‖ has fallen by this factor, or below the absolute tolerance.
  double tolerance = 1e-10;
  Index max_iterations = 10'000;
  double absolute_tolerance = 0;
};

struct Result {
  /// Its errors are the norms of the residual that CG carries along.
  Convergence convergence;
  /// This is ‖f − A u‖, computed afresh from the solution.
  double residual = 0;
  /// A singular problem has no solution until this is subtracted from f in every cell.
  double imbalance = 0;
};

/// Every member but `bytes_per_cell` is collective.
template <int D>
class Solver {
public:
  /// It copies a and k, and throws an `InputError` if the problem is not valid.
  Solver(const DecompositionOf<D>& mesh, const Problem<D>& problem, const Options& options = {});
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Improves the guess in u, which needs a halo. It fills the nearest layer of u's ghost cells,
  /// except for corners and beyond a boundary.
  Result solve(const Field<double, D>& u, const Field<double, D>& f);

  /// Replaces a boundary's value, flux or ambient value. `end` is 0 for low and 1 for high.
  void set_boundary_data(int axis, int end, const Profile& data);
  /// Returns ∫ k ∂u/∂n over each boundary, which is the flow into the mesh.
  [[nodiscard]] std::array<std::array<double, 2>, D> boundary_flows(
      const Field<double, D>& u) const;
  /// Tells whether a = 0 and all boundaries are periodic or have a flux. Any constant may then be
  /// added to a solution, and `solve` keeps the mean of the guess.
  [[nodiscard]] bool is_singular() const;

  /// Returns the most device memory that a solver takes for each cell, without u and f.
  static double bytes_per_cell(const ExtentOf<D>& cells, const std::array<double, D>& spacing,
                               Method method = Method::multigrid);

  class Implementation;

private:
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace miniapp::solve
