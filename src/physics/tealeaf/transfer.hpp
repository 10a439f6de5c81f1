#pragma once

#include "halo/exchange.hpp"
#include "physics/tealeaf/level.hpp"

namespace miniapp::tealeaf {

/// Builds the next coarser level, and carries values between the two.
class Transfer {
public:
  Transfer(const Level& fine, const LevelShape& coarse_shape);

  [[nodiscard]] Level make_coarse_level(const Level& fine) const;

  /// The coarse b is the sum of the fine residuals.
  void restrict_residual(const Level& fine, Level& coarse);
  /// Adds the coarse x to each of its fine cells.
  void add_correction(const Level& fine, Level& coarse);

private:
  LevelShape shape_;
  Extent factor_;
  /// The coarse cells, on the ranks of the fine ones.
  Decomposition aligned_;
  Field<float> sums_;
  halo::Exchange<float> fine_exchange_;
  halo::Exchange<float> coarse_exchange_;
};

}  // namespace miniapp::tealeaf
