#pragma once

// Heat conduction with sources and volumetric cooling,
//
//     ρc ∂T/∂t = ∇·(k ∇T) + q − g (T − T_ambient),
//
// by backward Euler steps. With m = ρc / Δt, or 0 for the steady state, each step solves
//
//     (m + g − ∇·k∇) T′ = m T + q + g T_ambient.

#include <memory>
#include <vector>

#include <miniapp/mesh.hpp>
#include <miniapp/solve.hpp>

#include "heat/case.hpp"

namespace miniapp::heat {

/// Sums and extremes over the mesh. In 2-D, powers and energies are for a unit of depth.
struct Totals {
  double least_temperature;
  double greatest_temperature;
  double mean_temperature;
  /// Σ q V, and Σ |q| V.
  double generated;
  double gross_generated;
  /// Σ g (T − T_ambient) V.
  double cooled;
  /// Σ ρ c T V, which is 0 for a steady state.
  double stored;
};

/// The solver keeps what it needs of the coefficients, so they only pass through the model's
/// fields: a steady state holds two, and a transient three or, with sources, four.
template <int D>
class Model {
public:
  using Values = Field<double, D>;

  static constexpr int halo = 1;
  static double bytes_per_cell(const Case& problem);

  Model(const Case& problem, const DecompositionOf<D>& mesh);

  /// Makes a step of this length, which is 0 for the steady state.
  solve::Result step(double length);
  /// Returns the heat that flows into the domain through each side in a unit of time.
  [[nodiscard]] std::vector<double> boundary_flows();

  [[nodiscard]] const Values& temperature() const { return temperature_; }
  /// These two overwrite the coefficients, so they are for the end of a run, in this order.
  [[nodiscard]] Totals totals() const;
  void load_conductivity() const;
  /// It holds the conductivity once that has been loaded.
  [[nodiscard]] const Values& right_hand_side() const { return f_; }

private:
  void assemble(double step_length);
  void build_solver(const Values* a);
  void refuse_trapped_sources() const;
  void refuse_net_heating();

  const Case& case_;
  DecompositionOf<D> mesh_;
  Values temperature_;
  Values f_;
  /// m, in a transient.
  Values inertia_;
  /// q + g T_ambient, in a transient that has either.
  Values source_;
  double step_length_ = 0;
  std::unique_ptr<solve::Solver<D>> solver_;
};

}  // namespace miniapp::heat
