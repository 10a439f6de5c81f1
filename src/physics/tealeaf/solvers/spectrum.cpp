#include "tealeaf/solvers/spectrum.hpp"

#include <algorithm>

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {
namespace {

class LanczosMatrix {
public:
  explicit LanczosMatrix(std::span<const CgCoefficients> passes) {
    CgCoefficients before{1, 0};
    for (const CgCoefficients& pass : passes) {
      rows_.push_back({1 / pass.alpha + before.beta / before.alpha,
                       before.beta / (before.alpha * before.alpha)});
      trace_ += rows_.back().diagonal;
      before = pass;
    }
  }

  /// Finds an eigenvalue by bisection, counting from the least. Returns 0 unless the matrix is
  /// positive definite.
  [[nodiscard]] double eigenvalue(std::size_t number) const {
    if (count_below(0) > 0) return 0;
    double low = 0;
    double high = 2 * trace_;
    double middle = high / 2;
    while (low < middle && middle < high) {
      (count_below(middle) > number ? high : low) = middle;
      middle = (low + high) / 2;
    }
    return low;
  }

private:
  /// By Sylvester's law of inertia, as many eigenvalues lie below a shift as the shifted matrix has
  /// negative pivots.
  [[nodiscard]] std::size_t count_below(double shift) const {
    std::size_t count = 0;
    double pivot = 1;
    for (const Row& row : rows_) {
      pivot = row.diagonal - shift - row.squared_coupling / pivot;
      if (pivot < 0) ++count;
    }
    return count;
  }

  struct Row {
    double diagonal;
    /// The square of the off-diagonal entry that couples this row to the one before.
    double squared_coupling;
  };

  std::vector<Row> rows_;
  double trace_ = 0;
};

}  // namespace

Spectrum estimate_spectrum(std::span<const CgCoefficients> passes) {
  const LanczosMatrix matrix(passes);
  const Spectrum spectrum{0.95 * matrix.eigenvalue(0), 1.05 * matrix.eigenvalue(passes.size() - 1)};
  if (spectrum.least <= 0) {
    throw RunError("CG's estimate of the least eigenvalue is not positive; try the method cg");
  }
  return spectrum;
}

std::vector<ChebyshevStep> chebyshev_steps(const Spectrum& spectrum, Index count) {
  const double centre = (spectrum.greatest + spectrum.least) / 2;
  const double radius = (spectrum.greatest - spectrum.least) / 2;
  const double sigma = centre / radius;
  std::vector<ChebyshevStep> steps{{0, 1 / centre}};
  for (double tau = 1 / sigma; std::ssize(steps) < count;) {
    const double next = 1 / (2 * sigma - tau);
    steps.push_back({next * tau, 2 * next / radius});
    if (next >= tau) break;
    tau = next;
  }
  return steps;
}

double chebyshev_length(const Spectrum& spectrum, double factor) {
  const double root = std::sqrt(spectrum.greatest / spectrum.least);
  return std::log(factor / 2) / std::log((root - 1) / (root + 1));
}

double uniform_error_left(const Spectrum& spectrum, Index count) {
  const std::vector<ChebyshevStep> steps = chebyshev_steps(spectrum, count);
  double error = 1;
  double change = 0;
  for (Index k = 0; k < count; ++k) {
    const auto [momentum, gain] = steps[std::min(k, std::ssize(steps) - 1)];
    change = momentum * change - gain * error;
    error += change;
  }
  return error;
}

}  // namespace miniapp::tealeaf
