#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "miniapp/detail/core/runtime/error.hpp"
#include "tealeaf/multigrid/coarsening.hpp"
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

TEST(Coarsening, SquaresStretchedCellsFirst) {
  LevelShape shape{{100}, {1000}};
  std::vector<Extent> levels(4);
  for (Extent& cells : levels) cells = (shape = coarsened(shape, 10)).cells();
  EXPECT_EQ(levels, (std::vector<Extent>{{100, 500}, {100, 250}, {100, 125}, {50, 63}}));
}

TEST(Coarsening, NeverTakesAllCellsFromAWorkingRank) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 300; ++trial) {
    const Split split{up_to(20), up_to(20)};
    const double aspect = up_to(40) / static_cast<double>(up_to(40));
    LevelShape shape{{up_to(300)}, {up_to(300)}};
    Partition partition(shape.cells(), split);
    while (shape.cells() != Extent{1, 1}) {
      const Partition fine = agglomerated(partition, up_to(64));
      const LevelShape next = coarsened(shape, aspect);
      ASSERT_NE(next.cells(), shape.cells());
      partition = coarsened(fine, {next.x.width / shape.x.width, next.y.width / shape.y.width});
      ASSERT_EQ(partition.cells(), next.cells());
      for (int rank = 0; rank < split.x * split.y; ++rank) {
        ASSERT_EQ(partition.box(rank).empty(), fine.box(rank).empty());
      }
      shape = next;
    }
  }
}

TEST(Coarsening, AgglomeratesSmallLevelsOnFewerRanks) {
  const Partition partition = agglomerated({{512, 512}, Split{64, 64}}, 32 * 32);
  EXPECT_EQ(partition.largest_box(), (Extent{32, 32}));
  EXPECT_EQ(partition.owners(box_of({512, 512})).size(), 256U);
}

}  // namespace
}  // namespace miniapp::tealeaf
