#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// A preconditioner computes z ≈ A⁻¹r in the given precision.
template <class Real>
class Preconditioner {
public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// The caller must fill the ghost cells of r to this depth, corners included.
  [[nodiscard]] virtual int ghost_depth() const = 0;
  /// Returns z with one layer of ghost cells, valid until the next call. It does not wait for the
  /// device.
  virtual const Field<Real>& apply(const Field<Real>& r) = 0;
  /// If the preconditioner is an iteration itself, each call makes this many steps.
  [[nodiscard]] virtual Index inner_steps() const { return 0; }
};

inline constexpr double flexible_cg_bytes_per_cell = 2 * sizeof(double);
inline constexpr double mixed_cg_bytes_per_cell = 3 * sizeof(float);

/// Flexible CG takes any preconditioner, needs one reduction an iteration, and keeps its scalars on
/// the device. It starts from the system's residual, leaves the new one there, and measures its
/// error as √⟨r, z⟩.
std::unique_ptr<Iteration> make_flexible_cg(System& system,
                                            std::unique_ptr<Preconditioner<double>> preconditioner);

/// The error is measured as √⟨r, z⟩, or as ‖r‖, which takes a second reduction.
enum class ErrorMeasure { preconditioned, residual };

/// This mixed-precision form keeps z and the directions in single precision, which does not limit
/// the accuracy of u.
std::unique_ptr<Iteration> make_flexible_cg(System& system,
                                            std::unique_ptr<Preconditioner<float>> preconditioner,
                                            ErrorMeasure measure = ErrorMeasure::residual);

}  // namespace miniapp::tealeaf
