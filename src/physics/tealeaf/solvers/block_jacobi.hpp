#pragma once

#include <miniapp/solve.hpp>

#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// Block Jacobi solves exactly within blocks of four cells along y. The blocks are aligned to the
/// mesh, not to a rank's part of it, so that the result is the same on any number of ranks.
template <int D>
class BlockJacobi : public solve::Preconditioner<double, D> {
public:
  static constexpr int rows = 4;
  static constexpr int halo = rows;
  static constexpr double bytes_per_cell = sizeof(double);

  explicit BlockJacobi(const System<D>& system);

  [[nodiscard]] int ghost_depth() const override { return rows - 1; }
  const Field<double, D>& apply(const Field<double, D>& r) override;
  /// Does what `apply` does, but leaves the ghost cells of z unfilled.
  const Field<double, D>& solve(const Field<double, D>& r);

private:
  const System<D>& system_;
  Field<double, D> z_;
  halo::Exchange<double, D> exchange_;
};

}  // namespace miniapp::tealeaf
