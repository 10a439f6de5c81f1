#include <gtest/gtest.h>

#include <numbers>

#include "miniapp/detail/core/runtime/error.hpp"
#include "tealeaf/solvers/spectrum.hpp"

namespace miniapp::tealeaf {
namespace {

TEST(Spectrum, IsThatOfTheSecondDifference) {
  // These coefficients factor the tridiagonal matrix (−1, 2, −1).
  constexpr int size = 40;
  std::vector<CgCoefficients> passes;
  for (int k = 1; k <= size; ++k) passes.push_back({k / (k + 1.0), std::pow(k / (k + 1.0), 2)});
  const Spectrum spectrum = estimate_spectrum(passes);
  const double cosine = std::cos(std::numbers::pi / (size + 1));
  EXPECT_NEAR(spectrum.least, 0.95 * (2 - 2 * cosine), 1e-13);
  EXPECT_NEAR(spectrum.greatest, 1.05 * (2 + 2 * cosine), 1e-13);
}

TEST(Spectrum, MustBePositive) {
  EXPECT_THROW(estimate_spectrum(std::vector<CgCoefficients>{{1, 1}, {-1, 1}}), RunError);
}

TEST(Chebyshev, DampsEveryEigenvalueAsPredicted) {
  const Spectrum spectrum{1, 900};
  const double factor = 1e-9;
  const auto count = static_cast<Index>(std::ceil(chebyshev_length(spectrum, factor)));
  const std::vector<ChebyshevStep> steps = chebyshev_steps(spectrum, count);
  double worst = 0;
  for (int eigenvalue = 1; eigenvalue <= 900; ++eigenvalue) {
    double error = 1;
    double change = 0;
    for (Index k = 0; k < count; ++k) {
      const ChebyshevStep step = steps[std::min(k, std::ssize(steps) - 1)];
      change = step.momentum * change - step.gain * eigenvalue * error;
      error += change;
    }
    worst = std::max(worst, std::abs(error));
  }
  EXPECT_LE(worst, factor);
  EXPECT_GT(worst, 0.9 * factor);
}

TEST(Chebyshev, LeavesOfAUniformErrorWhatItsPolynomialSays) {
  // The polynomial's argument is (centre − eigenvalue) / radius.
  const auto chebyshev = [](double x) { return std::cosh(40 * std::acosh(x)); };
  const double expected = chebyshev(509.0 / 500) / chebyshev(510.0 / 500);
  EXPECT_NEAR(uniform_error_left({10, 1010}, 40), expected, 1e-12);
}

TEST(Chebyshev, StoresFewStepsWhateverTheLimit) {
  EXPECT_LT(chebyshev_steps({1, 1e6}, Index{1} << 50).size(), 20000U);
}

}  // namespace
}  // namespace miniapp::tealeaf
