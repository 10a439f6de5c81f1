#pragma once

#include <array>
#include <optional>
#include <vector>

#include <miniapp/plugin.hpp>

#include <miniapp/grid.hpp>

namespace miniapp::tealeaf {

/// In 3-D, a rectangle is a cuboid and a circle is a sphere.
enum class Geometry { everywhere, rectangle, circle, point };

struct Shape {
  Geometry geometry;
  /// These hold xmin, ymin and zmin, and xmax, ymax and zmax.
  std::array<double, 3> low;
  std::array<double, 3> high;
  double radius;
};

struct Material {
  double density;
  double conductivity;
  /// The initial temperature is the density times the specific energy.
  double temperature;
};

struct State {
  Material material;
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
  /// Whether a solve goes on when it meets its tolerance but fails its audit.
  bool restarts;
  Index presteps;
  double switch_below;
  Index inner_steps;
  bool allows_single;
  bool mirrors_boundary;
  bool recomputes_residual;
  int sweep_depth;
};

struct ReportSettings {
  bool is_wanted;
  std::string file;
  Index summary_every;
  bool lists_residuals;
  bool has_profile;
  bool is_quiet;
  Index vtk_every;
};

/// A case, in the form in which the plug-in uses it.
struct Settings {
  /// Refuses what the schema cannot see.
  explicit Settings(const Parameters& parameters);

  /// Returns the number of steps that the run makes, give or take one.
  [[nodiscard]] double steps() const;

  UniformGrid grid;
  /// The states paint this corner of the mesh, and its mirror images fill the rest.
  UniformGrid original;
  double time_step;
  double end_time;
  Index end_step;
  std::vector<State> states;
  /// A bound on the diagonal of A, and so a measure of its stiffness.
  double greatest_diagonal = 1;
  SolverSettings solver;
  ReportSettings report;
  Index test_problem;
  std::optional<double> expected_temperature;
};

Schema schema();
std::string name_of(Method method);
std::string name_of(Preconditioning preconditioning);

/// Adds mirror images of the problem. No heat crosses between them, so each has the same solution.
void enlarge(const Parameters& parameters, Index factor, Setting& keys);

}  // namespace miniapp::tealeaf
