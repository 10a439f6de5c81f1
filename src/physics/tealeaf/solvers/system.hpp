#pragma once

#include <miniapp/mesh.hpp>

#include "tealeaf/audit.hpp"
#include "tealeaf/field_summary.hpp"
#include "tealeaf/materials.hpp"
#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/operator.hpp"

namespace miniapp::tealeaf {

/// The linear system A u = f of a step. All its fields have one halo width.
class System {
public:
  static constexpr double bytes_per_cell = 5 * sizeof(double) + sizeof(Materials::Number);

  System(const Settings& settings, const Decomposition& decomposition, int halo_width);

  [[nodiscard]] Field<double> new_field(const std::string& name) const {
    return {name, mesh, halo};
  }
  /// Adds to the traffic that the run summary reports.
  void count_bytes_per_cell(double bytes) const;

  /// Sets r = f − A u, and returns ‖r‖.
  double update_residual();
  /// Audits u, and in the same pass sets r = u − A u for the next step. `heat` is Σ f.
  Audit audit(double heat);
  [[nodiscard]] double norm(const Field<double>& v) const;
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
  [[nodiscard]] const Field<double>& density() const;
  [[nodiscard]] const Field<double>& specific_energy() const;

  Decomposition mesh;
  int halo;
  Materials materials;
  Matrix matrix;
  /// The temperature, ρe.
  Field<double> u;
  /// The temperature before the step.
  Field<double> f;
  DoubleBuffer<double> r;
  /// Fills the ghost cells that one product with A needs.
  halo::Exchange<double> exchange;

private:
  double cell_volume_;
};

}  // namespace miniapp::tealeaf
