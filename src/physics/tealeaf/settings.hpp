#pragma once

#include <optional>
#include <vector>

#include "core/schema.hpp"

namespace miniapp::tealeaf {

/// Equal cells along one axis.
struct Spacing {
  [[nodiscard]] constexpr double vertex(Index k) const {
    return first + width * static_cast<double>(k);
  }

  double first;
  double width;
};

enum class Geometry { everywhere, rectangle, circle, point };

struct Shape {
  Geometry geometry;
  double xmin;
  double xmax;
  double ymin;
  double ymax;
  double radius;
};

struct State {
  double density;
  double energy;
  Shape shape;
  Origin origin;
};

enum class Method { cg, jacobi, chebyshev, ppcg };
enum class Preconditioning { none, jac_diag, jac_block, multigrid };

struct SolverSettings {
  Method method;
  Preconditioning preconditioning;
  double tolerance;
  Index max_iterations;
  bool fails_at_limit;
  Index presteps;
  double switch_below;
  Index inner_steps;
  bool allows_single;
  bool mirrors_walls;
  bool recomputes_residual;
  int sweep_depth;
};

struct ReportSettings {
  bool is_wanted;
  Index summary_every;
  bool lists_residuals;
  bool has_profile;
  bool is_quiet;
};

/// A case, in the form in which the plug-in uses it.
struct Settings {
  /// Refuses what the schema cannot see.
  explicit Settings(const Parameters& parameters);

  Extent cells;
  Spacing x;
  Spacing y;
  double time_step;
  double end_time;
  Index end_step;
  bool inverts_density;
  std::vector<State> states;
  SolverSettings solver;
  ReportSettings report;
  Index test_problem;
  std::optional<double> expected_temperature;
};

Schema schema();

/// More cells of the same size, so that the condition number stays as it is.
void enlarge(const Parameters& parameters, Index factor, Setting& keys);

}  // namespace miniapp::tealeaf
