#include "sweep/comparison.hpp"
#include "sweep/kernels3.hpp"

namespace miniapp::test {
namespace {

template <class TheForm>
class Sweeps3 : public Sweeps<TheForm> {};
TYPED_TEST_SUITE(Sweeps3, Forms);

TYPED_TEST(Sweeps3, OneFieldMatchesPlainSweeps) { this->template try_random_cases<Smooth3>(); }
TYPED_TEST(Sweeps3, ChebyshevMatchesPlainSweeps) { this->template try_random_cases<Chebyshev3>(); }
TYPED_TEST(Sweeps3, StagesMatchPlainSweeps) { this->template try_random_cases<Lopsided3>(); }

TYPED_TEST(Sweeps3, ReproducibleSumsIgnoreRanksAndDepthUpToAStop) {
  using Engine = typename TypeParam::template Engine<Smooth3>;
  const Extent3 cells{29, 11, 9};
  const Smooth3 kernel{first_sweep + 4};
  const auto shared =
      expect_plain_result<Engine>(kernel, with_loopback(shared_mesh(cells, {}, true)), 0, 11);
  EXPECT_TRUE(shared.stopped);
  EXPECT_EQ(shared.sweeps, 5);
  EXPECT_EQ(shared.sums,
            expect_plain_result<Engine>(kernel, whole_mesh(cells, {}, true), 1, 11).sums);
}

TYPED_TEST(Sweeps3, LayersOverlapTheExchange) {
  using Engine = typename TypeParam::template Engine<Chebyshev3>;
  const Index planes = Index{41} * Communicator::world().size();
  expect_plain_result<Engine>(Chebyshev3{}, shared_mesh(Extent3{5, 4, planes}, {.z = true}), 2, 4);
}

#ifndef MINIAPP_GPU
TEST(Sweep3, TilesForSeveralThreadsMatchPlainSweeps) {
  expect_plain_result<ManyWorkers<Smooth3>>(Smooth3{}, shared_mesh(Extent3{21, 37, 41}), 2, 3);
}
#endif

}  // namespace
}  // namespace miniapp::test
