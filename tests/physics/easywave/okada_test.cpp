#include "easywave/source/okada.hpp"

#include <gtest/gtest.h>

#include <random>

#include "easywave/source/uplift.hpp"

namespace miniapp::easywave {
namespace {

/// Worked out on the device.
double uplift_at(const std::vector<Fault>& faults, double east, double north) {
  const io::Lattice node{{1, 1}, east / metres_per_degree, north / metres_per_degree};
  return uplift_of(faults, {node}, Communicator::self(), Processor::device).at(0);
}

/// It strikes east, so that Okada's x and y are east and north.
Fault table_fault(double dip, double rake) {
  return {.along = 0,
          .up = 0,
          .bottom_depth = 4,
          .length = 3,
          .width = 2,
          .slip = 1,
          .strike = 90,
          .dip = dip,
          .rake = rake};
}

TEST(Okada, ItsElementaryFunctionsAreTheLibrarys) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (int k = 0; k < 10000; ++k) {
    const double x = normal(random) * std::exp(normal(random));
    const double y = normal(random);
    ASSERT_NEAR(argument(x, y), std::atan2(y, x), 1e-15);
    const double power = std::exp(10 * y);
    ASSERT_NEAR(logarithm(power), std::log(power), 1e-14 * std::abs(y) + 1e-16);
  }
}

TEST(Okada, GivesCase2OfHisTable2) {
  EXPECT_NEAR(uplift_at({table_fault(70, 0)}, 2, 3), -2.747e-3, 5e-7);
  EXPECT_NEAR(uplift_at({table_fault(70, 90)}, 2, 3), -3.564e-2, 5e-6);
}

TEST(Okada, GivesCase3OfHisTable2) {
  EXPECT_NEAR(Okada(table_fault(90, 0)).uplift(0, 0), 0, 1e-12);
  EXPECT_NEAR(Okada(table_fault(90, 90)).uplift(0, 0), 0, 1e-12);
}

TEST(Okada, ACellsMeanIsThatOfManyPointsInIt) {
  Fault fault = table_fault(15, 90);
  fault.length = 60e3;
  fault.width = 30e3;
  fault.bottom_depth = 9e3;
  const Okada okada(fault);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> degrees(-0.3, 0.8);
  for (int k = 0; k < 20; ++k) {
    const GridCell cell{degrees(random), degrees(random), 0.3, 0.2};
    constexpr int points = 100;
    double sum = 0;
    for (int j = 0; j < points; ++j) {
      for (int i = 0; i < points; ++i) {
        sum += okada.uplift_at(cell.lon + cell.width * ((i + 0.5) / points - 0.5),
                               cell.lat + cell.height * ((j + 0.5) / points - 0.5));
      }
    }
    const Sampling mean{{{1, 1}, cell.lon, cell.lat, cell.width, cell.height}, true};
    EXPECT_NEAR(uplift_of({fault}, mean, Communicator::self(), Processor::host).at(0),
                sum / (points * points), 5e-4);
  }
}

TEST(Okada, AVerticalFaultIsTheLimitOfSteepOnes) {
  const double vertical = uplift_at({table_fault(90, 40)}, 2.5, 1);
  EXPECT_GT(std::abs(vertical), 1e-3);
  EXPECT_NEAR(uplift_at({table_fault(89.999, 40)}, 2.5, 1), vertical, 1e-5);
}

TEST(Okada, AFaultIsTheSumOfItsQuarters) {
  std::mt19937 random(1);
  const auto pick = [&](double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  for (int trial = 0; trial < 50; ++trial) {
    const Fault whole{.bottom_depth = pick(5e4, 9e4),
                      .length = pick(1e4, 2e5),
                      .width = pick(1e4, 5e4),
                      .slip = pick(1, 9),
                      .strike = pick(0, 360),
                      .dip = pick(1, 89),
                      .rake = pick(-180, 180)};
    std::vector<Fault> quarters;
    for (const double along : {0, 1}) {
      for (const double up : {0, 1}) {
        Fault& quarter = quarters.emplace_back(whole);
        quarter.length /= 2;
        quarter.width /= 2;
        quarter.along = along;
        quarter.up = up;
        quarter.bottom_depth -= (1 - up) * quarter.width * std::sin(radians(whole.dip));
      }
    }
    const double east = pick(-1e5, 1e5);
    const double north = pick(-1e5, 1e5);
    EXPECT_NEAR(uplift_at(quarters, east, north), uplift_at({whole}, east, north), 1e-9);
  }
}

}  // namespace
}  // namespace miniapp::easywave
