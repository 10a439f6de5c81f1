#pragma once

#include "tealeaf/solvers/flexible_cg.hpp"

namespace miniapp::tealeaf {

/// Block Jacobi solves exactly within blocks of four cells along y. The blocks are aligned to the
/// mesh, not to a rank's part of it, so that the result is the same on any number of ranks.
class BlockJacobi : public Preconditioner<double> {
public:
  static constexpr int rows = 4;
  static constexpr int halo = rows;
  static constexpr double bytes_per_cell = sizeof(double);

  explicit BlockJacobi(const System& system);

  [[nodiscard]] int ghost_depth() const override { return rows - 1; }
  const Field<double>& apply(const Field<double>& r) override;
  /// Does what `apply` does, but leaves the ghost cells of z unfilled.
  const Field<double>& solve(const Field<double>& r);

private:
  const System& system_;
  Field<double> z_;
  halo::Exchange<double> exchange_;
};

}  // namespace miniapp::tealeaf
