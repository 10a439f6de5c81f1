#pragma once

#include <memory>
#include <type_traits>

#include "miniapp/detail/solve/convergence.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

/// A preconditioner computes z ≈ A⁻¹r in the given precision.
template <class Real, int D = 2>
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
  virtual const Field<Real, D>& apply(const Field<Real, D>& r) = 0;
  /// If the preconditioner is an iteration itself, each call makes this many steps.
  [[nodiscard]] virtual Index inner_steps() const { return 0; }
  /// If this is not zero, `apply` takes D⁻¹r in place of r, where D is A's diagonal in this unit.
  /// CG has the diagonal at hand, and so saves a smoother its first pass.
  [[nodiscard]] virtual double unit_of_diagonal() const { return 0; }
};

/// As a parameter, it takes no part in deduction, and so accepts a pointer to a derived class.
template <class Real, int D>
using PreconditionerPointer = std::type_identity_t<std::unique_ptr<Preconditioner<Real, D>>>;

inline constexpr double flexible_cg_bytes_per_cell = 2 * sizeof(double);
inline constexpr double mixed_cg_bytes_per_cell = 3 * sizeof(float);

/// Flexible CG takes any preconditioner, needs one reduction an iteration, and keeps its scalars on
/// the device. It starts from the system's residual, leaves the new one there, and measures its
/// error as √⟨r, z⟩.
template <int D>
std::unique_ptr<Iteration> make_flexible_cg(System<D>& system,
                                            PreconditionerPointer<double, D> preconditioner);

/// The error is measured as √⟨r, z⟩, or as ‖r‖, which takes a second reduction.
enum class ErrorMeasure { preconditioned, residual };

/// This mixed-precision form keeps z and the directions in single precision, which does not limit
/// the accuracy of u.
template <int D>
std::unique_ptr<Iteration> make_flexible_cg(System<D>& system,
                                            PreconditionerPointer<float, D> preconditioner,
                                            ErrorMeasure measure = ErrorMeasure::residual);

}  // namespace miniapp::solve
