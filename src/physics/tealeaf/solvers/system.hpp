#pragma once

#include <miniapp/mesh.hpp>

#include "tealeaf/audit.hpp"
#include "tealeaf/field_summary.hpp"
#include "tealeaf/materials.hpp"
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

  static constexpr double bytes_per_cell =
      5 * sizeof(double) + sizeof(typename Materials<D>::Number);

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

  [[nodiscard]] FieldSummary summarise() const;
  /// These return ρ and u / ρ. They borrow the memory of f and of r's spare, until the next solve.
  [[nodiscard]] const Field<double, D>& density() const;
  [[nodiscard]] const Field<double, D>& specific_energy() const;

  Materials<D> materials;
  /// The temperature before the step.
  Field<double, D> f;
  /// Fills the ghost cells that one product with A needs.
  halo::Exchange<double, D> exchange;

private:
  double cell_volume_;
};

}  // namespace miniapp::tealeaf
