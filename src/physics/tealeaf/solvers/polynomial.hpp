#pragma once

#include <memory>

#include "tealeaf/solvers/spectrum.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// Chebyshev's recurrence for A v = f, which both the Chebyshev solver and PPCG run.
template <int D>
class Polynomial {
public:
  static int halo(const SolverSettings& settings);
  static double bytes_per_cell(const SolverSettings& settings);
  static std::unique_ptr<Polynomial> make(const SolverSettings& settings, System<D>& system);

  Polynomial() = default;
  Polynomial(const Polynomial&) = delete;
  Polynomial& operator=(const Polynomial&) = delete;
  virtual ~Polynomial() = default;

  /// Prepares up to `count` steps for these eigenvalues.
  virtual void fit(const Spectrum& spectrum, Index count) = 0;
  /// The caller must fill the ghost cells of f to this depth, corners included.
  [[nodiscard]] virtual int ghost_depth() const = 0;
  /// Makes the steps numbered from `first`; step 0 starts afresh from v. Returns the depth to which
  /// the ghost cells of v are up to date.
  virtual int advance(DoubleBuffer<double, D>& v, const Field<double, D>& f, Index first,
                      Index count) = 0;

  /// On a GPU, steps do nothing while this flag in device memory is set.
  virtual void skip_while(const bool* halted) = 0;
  /// Undoes a call of `advance` whose steps did nothing.
  virtual void take_back(DoubleBuffer<double, D>& v, const Field<double, D>& f, Index count) = 0;
};

}  // namespace miniapp::tealeaf
