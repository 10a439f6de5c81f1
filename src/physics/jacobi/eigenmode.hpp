#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "jacobi/separable.hpp"

namespace miniapp::jacobi {

/// A start whose every iterate is known, at any size, and which gives all ranks the same work:
///
///     u₀ = Π sin(θ (i + 1))    over the axes, with cos(θ i) along a periodic one
///     uₙ = λⁿ u₀,    λ = the mean of cos θ
template <int D>
class Eigenmode {
public:
  explicit Eigenmode(const DecompositionOf<D>& mesh) : periodic_(mesh.periodic) {
    // With this wavelength u falls by a factor of e in 830 iterations, and an iteration's change is
    // far above the rounding of single precision.
    constexpr Index wavelength = 128;
    double squared_norm = 1;
    for (int axis = 0; axis < D; ++axis) {
      const Index cells = mesh.cells()[axis];
      const Index period = periodic_[axis] ? cells : 2 * (cells + 1);
      waves_[axis] = std::max<Index>(period / wavelength, 1);
      periods_[axis] = period;
      eigenvalue_ += std::cos(angle(axis, 1)) / D;
      double squares = 0;
      for (Index cell = 0; cell < cells; ++cell) squares += std::pow(along(axis, cell), 2);
      squared_norm *= squares;
    }
    first_norm_ = std::sqrt(squared_norm);
  }

  /// u₀'s factor for an axis, at a global index.
  [[nodiscard]] double along(int axis, Index cell) const {
    return periodic_[axis] ? std::cos(angle(axis, cell)) : std::sin(angle(axis, cell + 1));
  }

  /// Compares the norm of the last iteration's change with |λ|ⁿ⁻¹ (1 − λ) ‖u₀‖. It returns what is
  /// wrong, if anything is.
  template <class Real>
  [[nodiscard]] std::string check(Index iterations, double norm) const {
    const auto n = static_cast<double>(iterations);
    const double expected =
        std::pow(std::abs(eigenvalue_), n - 1) * (1 - eigenvalue_) * first_norm_;
    // Each iteration may round λ, and leaves noise of its own. A norm is a long sum, and has fewer
    // digits than a double.
    const double rounding = std::max<double>(std::numeric_limits<Real>::epsilon(), 1e-11);
    if (std::abs(norm - expected) <= rounding * (n * expected + first_norm_)) return {};
    return fmt::format("the norm is {}, but the eigenmode's is {}", norm, expected);
  }

private:
  [[nodiscard]] double angle(int axis, Index cells) const {
    return 2 * std::numbers::pi * static_cast<double>(waves_[axis] * cells % periods_[axis]) /
           static_cast<double>(periods_[axis]);
  }

  PeriodicityOf<D> periodic_;
  std::array<Index, D> waves_{};
  std::array<Index, D> periods_{};
  double eigenvalue_ = 0;
  double first_norm_ = 0;
};

template <class Real, int D>
void set_eigenmode(const Field<Real, D>& u, const DecompositionOf<D>& mesh) {
  const Eigenmode<D> mode(mesh);
  set_separable(u, mesh.owned(), [&](int axis, Index cell) { return mode.along(axis, cell); });
}

}  // namespace miniapp::jacobi
