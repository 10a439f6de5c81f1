#include "sweep/comparison.hpp"
#include "sweep/kernels.hpp"

namespace miniapp::test {
namespace {

TYPED_TEST_SUITE(Sweeps, Forms);

TYPED_TEST(Sweeps, OneFieldMatchesPlainSweeps) { this->template try_random_cases<Smooth>(); }
TYPED_TEST(Sweeps, ChebyshevMatchesPlainSweeps) { this->template try_random_cases<Chebyshev>(); }
TYPED_TEST(Sweeps, StagesAndAccumulatorsMatchPlainSweeps) {
  this->template try_random_cases<Waves>();
}
TYPED_TEST(Sweeps, RememberedFieldMatchesPlainSweeps) {
  this->template try_random_cases<LeapFrog>();
}
TYPED_TEST(Sweeps, InPlaceMatchesPlainSweeps) { this->template try_random_cases<InPlace>(); }

TYPED_TEST(Sweeps, InPlaceStopsWithGhostCellsOnTheirWay) {
  using Engine = typename TypeParam::template Engine<InPlace>;
  Decomposition mesh = with_loopback(shared_mesh({37, 19}, {.x = true}));
  mesh.options.overlap = false;
  EXPECT_EQ(expect_plain_result<Engine>(InPlace{first_sweep + 3}, mesh, 0, 31).sweeps, 4);
}

#ifndef MINIAPP_GPU
TEST(Sweep, BandsInPlaceMeetAtTheirSeams) {
  static_assert(ManyWorkers<InPlace>::works_in_place);
  for (const bool reproducible : {false, true}) {
    for (const Index rows : {24, 61, 200}) {
      Decomposition mesh = shared_mesh({53, rows}, {.y = rows == 61}, reproducible);
      mesh.options.overlap = false;
      expect_plain_result<ManyWorkers<InPlace>>(InPlace{}, mesh, 0, 4);
    }
  }
}

/// AMD's wavefronts. The meshes are several strips wide.
TEST(Sweep, StripsOf64LanesMatchPlainSweeps) {
  using Wavefronts = EmulatedWarps<64>;
  expect_plain_result<sweep::GpuEngine<Waves, Wavefronts>>(Waves{}, shared_mesh({1101, 41}), 0, 3);
  for (const bool reproducible : {false, true}) {
    const Decomposition mesh = with_loopback(shared_mesh({803, 23}, {true, true}, reproducible));
    expect_plain_result<sweep::GpuEngine<Smooth, Wavefronts>>(Smooth{}, mesh, 0, 7);
  }
}

TEST(Sweep, UsesSecondBuffersWhereInPlaceIsRuledOut) {
  using Engine = sweep::CpuEngine<NotInPlace>;
  static_assert(!Engine::works_in_place);
  expect_plain_result<Engine>(NotInPlace{}, shared_mesh({131, 29}), 0, 5);
}
#endif

TYPED_TEST(Sweeps, StopAtTheVerySweep) {
  using Engine = typename TypeParam::template Engine<Smooth>;
  for (const Index sweeps : {1, 5, 6, 7, 8, 15}) {
    const auto outcome = expect_plain_result<Engine>(Smooth{first_sweep + sweeps - 1},
                                                     shared_mesh({23, 11}, {.y = true}), 0, 31);
    EXPECT_TRUE(outcome.stopped);
    EXPECT_EQ(outcome.sweeps, sweeps);
  }
}

TYPED_TEST(Sweeps, ReproducibleSumsIgnoreRanksAndDepth) {
  using Engine = typename TypeParam::template Engine<Chebyshev>;
  const Extent cells{77, 29};
  EXPECT_EQ(expect_plain_result<Engine>(Chebyshev{}, shared_mesh(cells, {}, true), 0, 5).sums,
            expect_plain_result<Engine>(Chebyshev{}, whole_mesh(cells, {}, true), 1, 5).sums);
}

TYPED_TEST(Sweeps, ReproducibleSumsIgnoreRanksAndDepthUpToAStop) {
  using Engine = typename TypeParam::template Engine<Smooth>;
  const Extent cells{77, 29};
  const Smooth kernel{first_sweep + 13};
  const auto shared =
      expect_plain_result<Engine>(kernel, with_loopback(shared_mesh(cells, {}, true)), 0, 31);
  EXPECT_EQ(shared.sweeps, 14);
  EXPECT_EQ(shared.sums,
            expect_plain_result<Engine>(kernel, whole_mesh(cells, {}, true), 1, 31).sums);
}

TYPED_TEST(Sweeps, ReproducibleSumsCoverWideTilesBesideANarrowBoundary) {
  using Engine = typename TypeParam::template Engine<Waves>;
  expect_plain_result<Engine>(Waves{}, shared_mesh({400, 36}, {}, true), 0, 2);
}

}  // namespace
}  // namespace miniapp::test
