#include "miniapp/detail/core/mesh/reproducible_sum.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace miniapp {
namespace {

double sum_of(const std::vector<double>& terms) {
  ReproducibleSum sum;
  for (const double term : terms) sum += term;
  return static_cast<double>(sum);
}

TEST(ReproducibleSum, IgnoresOrderAndGrouping) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::uniform_int_distribution<int> exponent(-4 * trial, trial);
    std::vector<double> terms(300);
    for (double& term : terms)
      term = std::ldexp(std::normal_distribution()(random), exponent(random));
    const double expected = sum_of(terms);

    std::shuffle(terms.begin(), terms.end(), random);
    ReproducibleSum total;
    ReproducibleSum rest;
    total.add(terms.data(), trial);
    rest.add(terms.data() + trial, static_cast<int>(terms.size()) - trial);
    total += rest;
    EXPECT_EQ(static_cast<double>(total), expected) << "trial " << trial;
  }
}

TEST(ReproducibleSum, KeepsWhatAPlainSumRoundsAway) {
  std::vector<double> terms(1024, 0x1p-56);
  terms.insert(terms.begin(), 1.0);
  EXPECT_EQ(sum_of(terms), 1 + 0x1p-46);
}

TEST(ReproducibleSum, IsAccurateAtEveryScale) {
  for (int exponent = -900; exponent <= 900; exponent += 7) {
    const double unit = std::ldexp(1, exponent);
    EXPECT_DOUBLE_EQ(sum_of({0.1 * unit, 0.7 * unit, -0.3 * unit}), 0.5 * unit);
  }
}

TEST(ReproducibleSum, TurnsNonFiniteTermsIntoNan) {
  EXPECT_TRUE(std::isnan(sum_of({1, std::nan(""), 2})));
  EXPECT_TRUE(std::isnan(sum_of({1, -HUGE_VAL})));
}

}  // namespace
}  // namespace miniapp
