#include "miniapp/detail/sweep/fixed_point_sum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace miniapp::test {
namespace {

using sweep::FixedPointSum;

/// Adds in shares of so many terms, once to find the scale and once with it.
template <class Real>
double fixed_point_total(const std::vector<Real>& terms, std::size_t share_length) {
  const auto with = [&](int exponent) {
    FixedPointSum total;
    for (std::size_t first = 0; first < terms.size(); first += share_length) {
      FixedPointSum::Share<Real> share;
      for (std::size_t k = first; k < std::min(first + share_length, terms.size()); ++k) {
        share.add(terms[k], std::ldexp(Real{1}, exponent));
      }
      total += FixedPointSum(share);
    }
    return total;
  };
  const int exponent = with(0).template right_exponent<Real>(0);
  EXPECT_EQ(with(exponent).template right_exponent<Real>(exponent), exponent);
  return with(exponent).template value<Real>(exponent);
}

template <class Real>
void expect_sums_in_any_order(int widest_exponent) {
  std::mt19937 random(7);
  for (int exponent = -widest_exponent; exponent <= widest_exponent;
       exponent += widest_exponent / 7) {
    std::vector<Real> terms(200'000);
    long double reproducible = 0;
    const double least = exponent % 2 == 0 ? 0.9 : -1;
    for (Real& term : terms) {
      term = static_cast<Real>(
          std::ldexp(std::uniform_real_distribution<>(least, 1)(random), exponent));
      reproducible += term;
    }
    const double total = fixed_point_total(terms, 1 << 14);
    EXPECT_NEAR(std::ldexp(total, -exponent),
                std::ldexp(static_cast<double>(reproducible), -exponent), 1e-9);
    std::shuffle(terms.begin(), terms.end(), random);
    EXPECT_EQ(fixed_point_total(terms, 37), total);
  }
}

TEST(FixedPointSum, IgnoresOrderAndGrouping) {
  expect_sums_in_any_order<float>(70);
  expect_sums_in_any_order<double>(903);
}

TEST(FixedPointSum, KeepsNaNAndInfinity) {
  EXPECT_TRUE(std::isnan(fixed_point_total<float>({1, std::nanf(""), 2}, 2)));
  EXPECT_TRUE(std::isnan(fixed_point_total<double>({1, -HUGE_VAL}, 1)));
  EXPECT_EQ(fixed_point_total<float>({0, 0}, 1), 0);
}

}  // namespace
}  // namespace miniapp::test
