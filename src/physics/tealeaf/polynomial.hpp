#pragma once

#include <memory>

#include "physics/tealeaf/spectrum.hpp"
#include "physics/tealeaf/system.hpp"

namespace miniapp::tealeaf {

/// Chebyshev's recurrence for A v = f, which both the Chebyshev solver and PPCG run.
class Polynomial {
public:
  static int halo(const SolverSettings& settings);
  static double bytes_per_cell(const SolverSettings& settings);
  static std::unique_ptr<Polynomial> make(const SolverSettings& settings, System& system);

  Polynomial() = default;
  Polynomial(const Polynomial&) = delete;
  Polynomial& operator=(const Polynomial&) = delete;
  virtual ~Polynomial() = default;

  /// Prepares up to `count` steps for these eigenvalues.
  virtual void fit(const Spectrum& spectrum, Index count) = 0;
  /// Makes the steps numbered from `first`. Step 0 starts afresh from v, and fills f's ghost cells.
  virtual void advance(DoubleBuffer<double>& v, const Field<double>& f, Index first,
                       Index count) = 0;
};

}  // namespace miniapp::tealeaf
