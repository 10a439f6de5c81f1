#pragma once

#include <optional>
#include <string>
#include <utility>

#include <miniapp/mesh.hpp>

#include "tealeaf/audit.hpp"
#include "tealeaf/field_summary.hpp"
#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/operator.hpp"

namespace miniapp::tealeaf {

/// The linear system A u = f of a step, where u is the temperature ρe. All its fields have one halo
/// width.
template <int D>
class System : public solve::System<D> {
  using Base = solve::System<D>;

public:
  using Base::count_bytes_per_cell, Base::halo, Base::matrix, Base::mesh, Base::r, Base::u;

  static double bytes_per_cell(const SolverSettings& settings);

  /// It keeps a reference to the settings.
  System(const Settings& settings, const DecompositionOf<D>& decomposition, int halo_width);

  [[nodiscard]] Field<double, D> new_field(const std::string& name) const {
    return {name, mesh, halo};
  }

  /// Sets r = f − A u, and returns ‖r‖.
  double update_residual();
  /// Audits u, and in the same pass sets r = u − A u for the next step. `heat` is Σ f.
  Audit audit(double heat);
  [[nodiscard]] double norm(const Field<double, D>& v) const;
  /// Σ u.
  [[nodiscard]] double heat() const;
  void scale_u(double factor) const;

  /// Hands u to a sweep as a double buffer. It borrows the residual's memory, which is lost.
  template <class Update>
  void update_u(const Update& update) {
    std::swap(u, r.current);
    update(r);
    std::swap(u, r.current);
  }

  /// These three are for the time between solves, since ρ borrows the memory of f, and u / ρ that
  /// of r.
  [[nodiscard]] FieldSummary summarise() const;
  [[nodiscard]] const Field<double, D>& density() const;
  [[nodiscard]] const Field<double, D>& specific_energy();

  /// The temperature before the step.
  Field<double, D> f;
  /// Fills the ghost cells that one product with A needs.
  halo::Exchange<double, D> exchange;
  /// Holds ‖r‖ while r is the next step's first residual.
  std::optional<double> next_residual;

private:
  const Settings& settings_;
};

}  // namespace miniapp::tealeaf
