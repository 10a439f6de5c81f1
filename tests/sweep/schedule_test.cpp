#include "miniapp/detail/sweep/schedule.hpp"

#include <gtest/gtest.h>

namespace miniapp::sweep {
namespace {

/// Heights and fluxes on a staggered mesh: each stage reaches to one side only.
struct Staggered {
  enum Fields { h, m, n };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::evolving};
  static constexpr std::array stages{Stage().reads(m, west).reads(n, south).writes(h),
                                     Stage().reads(h, east).writes(m),
                                     Stage().reads(h, north).writes(n)};
};

TEST(Schedule, OneSidedStagesShareOneCellOfHaloASweep) {
  for (const int depth : {1, 4, 7}) {
    const Schedule<Staggered, 8> schedule(depth);
    EXPECT_EQ(schedule.halo.widest(), depth);
    EXPECT_EQ(schedule.lag, depth);
    EXPECT_EQ(schedule.outputs[Staggered::n].number, depth);
  }
}

}  // namespace
}  // namespace miniapp::sweep
