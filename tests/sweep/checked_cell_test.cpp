#include <gtest/gtest.h>

#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {
namespace {

enum class Slip { none, read, far_read, write, sum, maximum };

struct Careless {
  using Real = double;
  enum Fields { u, v };
  static constexpr int sums = 2;
  static constexpr int maxima = 1;
  static constexpr std::array roles{Role::evolving, Role::evolving};
  static constexpr std::array stages{Stage().reads(u, west).writes(u).adds_to(0)};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const int dx = slip == Slip::read ? 1 : slip == Slip::far_read ? -2 : -1;
    cell.set(slip == Slip::write ? v : u, cell(u, dx, 0) + cell(v));
    cell.add(slip == Slip::sum ? 1 : 0, 1);
    if (slip == Slip::maximum) cell.maximise(2, 1);
  }

  Slip slip;
};

struct Careless3 : Careless {
  static constexpr int dimensions = 3;
};

struct ReadOnes {
  template <int Field, int Dx, int Dy, int Dz = 0>
  KOKKOS_FUNCTION double operator()() const {
    return 1;
  }
};

double update_checked(Slip slip) {
  CellOf<Careless, true> cell{};
  update_cell<0, false>(Careless{slip}, Frame{}, 0, 0, cell, ReadOnes{});
  return cell.results[Careless::u];
}

double update_checked3(Slip slip) {
  CellIn<Careless3, 0, true> cell{};
  update_cell<0, false>(Careless3{{slip}}, Frame3{}, 0, 0, 0, cell, ReadOnes{});
  return cell.results[Careless::u];
}

TEST(CheckedCell, AllowsWhatWasDeclared) {
  EXPECT_EQ(update_checked(Slip::none), 2);
  EXPECT_EQ(update_checked3(Slip::none), 2);
}

TEST(CheckedCell, NamesWhatWasNotDeclared) {
  EXPECT_DEATH(update_checked(Slip::read), "Stage::reads does not declare");
  EXPECT_DEATH(update_checked(Slip::far_read), "beyond the halo");
  EXPECT_DEATH(update_checked(Slip::write), "Stage::writes does not declare");
  EXPECT_DEATH(update_checked(Slip::sum), "Stage::adds_to does not declare");
  EXPECT_DEATH(update_checked(Slip::maximum), "Stage::maximises does not declare");
}

TEST(CheckedCell, NamesWhatWasNotDeclaredInThreeDimensions) {
  EXPECT_DEATH(update_checked3(Slip::read), "Stage::reads does not declare");
  EXPECT_DEATH(update_checked3(Slip::write), "Stage::writes does not declare");
  EXPECT_DEATH(update_checked3(Slip::sum), "Stage::adds_to does not declare");
  EXPECT_DEATH(update_checked3(Slip::maximum), "Stage::maximises does not declare");
}

}  // namespace
}  // namespace miniapp::sweep
