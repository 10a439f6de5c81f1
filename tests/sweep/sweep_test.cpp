#include "miniapp/detail/sweep/sweep.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "miniapp/detail/sweep/gpu/engine.hpp"
#include "support/meshes.hpp"
#include "sweep/emulated_warps.hpp"
#include "sweep/kernels.hpp"
#include "sweep/plain_sweeps.hpp"

namespace miniapp::test {
namespace {

constexpr Index first_sweep = 5;

/// Noise between 0.25 and 0.75 that any rank can work out for any cell.
double noise(const Decomposition& mesh, int field, Index x, Index y) {
  if (mesh.periodic.x) x -= round_down(x, mesh.cells().x);
  if (mesh.periodic.y) y -= round_down(y, mesh.cells().y);
  const auto key = static_cast<std::uint64_t>((x + 99) * 7919 + (y + 99) * 104729 + field * 31);
  return 0.25 + static_cast<double>(key * key * 0x9E3779B97F4A7C15U >> 54) / 2048;
}

/// Runs a kernel from noise, and expects the very bits of plain sweeps.
template <class Engine, class Kernel>
auto expect_plain_result(Kernel kernel, const Decomposition& mesh, int depth, Index count) {
  using Is = sweep::Traits<Kernel>;
  using Real = typename Kernel::Real;
  using Sweep = sweep::Sweep<Kernel, Engine>;
  constexpr int stored = Is::fields - Is::count(Role::scratch);
  const auto start = [&](int f, Index x, Index y) { return noise(mesh, f, x, y); };
  const int halo = Sweep::halo(depth);
  if constexpr (sweep::HasRowConstants<Kernel>) kernel.mesh_rows = mesh.cells().y;
  std::vector<DoubleBuffer<Real>> fields;
  fields.reserve(stored);
  for (int f = 0; f < stored; ++f) fields.emplace_back("field", mesh, halo);
  const auto operand = [&](int f) {
    return Is::is(f, Role::evolving) ? sweep::Operand<Real>(fields[f])
                                     : sweep::Operand<Real>(fields[f].current);
  };
  Sweep sweeps("test", mesh, depth);
  const auto advance = [&]<int... F>(Index by, std::integer_sequence<int, F...> /*all*/) {
    Kernel own = kernel;
    return sweeps.advance(own, {operand(F)...}, by, first_sweep);
  };
  // Nothing of an earlier call may linger.
  advance(1, std::make_integer_sequence<int, stored>());
  for (int f = 0; f < stored; ++f) {
    // Ghost cells that the sweep has to fetch start as NaN.
    set_cells(fields[f].current, mesh, mesh.owned().grown(halo), [&](Index x, Index y) {
      const bool in_mesh = (mesh.periodic.x || (x >= 0 && x < mesh.cells().x)) &&
                           (mesh.periodic.y || (y >= 0 && y < mesh.cells().y));
      const bool fetched = in_mesh && !mesh.owned().contains(x, y) && !Is::is(f, Role::constant);
      return fetched ? std::nan("") : start(f, x, y);
    });
    fields[f].spare.copy_from(fields[f].current);
  }
  auto outcome = advance(count, std::make_integer_sequence<int, stored>());

  PlainSweeps<Kernel> plain(mesh.cells(), mesh.periodic, start);
  for (Index k = 0; k < outcome.sweeps; ++k) {
    const auto sums = plain.run(kernel, first_sweep + k);
    if constexpr (sweep::CanStop<Kernel>) kernel.after_sweep(first_sweep + k, outcome.sums.at(k));
    for (int s = 0; s < Is::sums; ++s) {
      EXPECT_NEAR(outcome.sums.at(k)[s], sums[s], sums[s] * (sizeof(Real) == 4 ? 1e-6 : 1e-13));
    }
  }
  for (int f = 0; f < stored; ++f) {
    HostField<Real> found(fields[f].current, mesh);
    Index wrong = 0;
    visit_cells(mesh.owned(), [&](Index x, Index y) { wrong += found(x, y) != plain(f, x, y); });
    EXPECT_EQ(wrong, 0) << "in field " << f;
  }
  return outcome;
}

template <template <class> class EngineOf, int Trials>
struct Form {
  template <class Kernel>
  using Engine = EngineOf<Kernel>;
  static constexpr int trials = Trials;
};

#ifdef MINIAPP_GPU
using Forms = testing::Types<Form<sweep::DefaultEngine, 24>>;
#else
template <class Kernel>
using EmulatedGpu = sweep::GpuEngine<Kernel, EmulatedWarps<32>>;
using Forms = testing::Types<Form<sweep::DefaultEngine, 24>, Form<EmulatedGpu, 4>>;
#endif

template <class TheForm>
class Sweeps : public testing::Test {
protected:
  template <class Kernel>
  using Engine = typename TheForm::template Engine<Kernel>;

  template <class Kernel>
  void try_random_cases() {
    std::mt19937 random(Communicator::world().size());
    const auto pick = [&](int least, int most) {
      return std::uniform_int_distribution<int>(least, most)(random);
    };
    for (int trial = 0; trial < TheForm::trials; ++trial) {
      // Some have plain strips and tiles, and some are thinner than the halo.
      const Extent cells = trial % 4 == 0 ? Extent{pick(520, 700), pick(40, 70)}
                                          : Extent{pick(1, trial % 2 == 0 ? 150 : 9), pick(1, 40)};
      Decomposition mesh = shared_mesh(cells, {pick(0, 2) == 0, pick(0, 2) == 0}, trial % 3 == 1);
      mesh.options.overlap = pick(0, 1) == 0;
      if (trial % 5 < 3) mesh = with_loopback(mesh);
      const int depth = trial == 0 ? 0 : pick(0, 11);
      const int count = pick(7, 13);
      SCOPED_TRACE(fmt::format("trial {}: {} × {}, depth {}", trial, cells.x, cells.y, depth));
      EXPECT_EQ(expect_plain_result<Engine<Kernel>>(Kernel{}, mesh, depth, count).sweeps, count);
    }
  }
};
TYPED_TEST_SUITE(Sweeps, Forms);

TYPED_TEST(Sweeps, OneFieldMatchesPlainSweeps) { this->template try_random_cases<Smooth>(); }
TYPED_TEST(Sweeps, ChebyshevMatchesPlainSweeps) { this->template try_random_cases<Chebyshev>(); }
TYPED_TEST(Sweeps, StagesAndTalliesMatchPlainSweeps) { this->template try_random_cases<Waves>(); }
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
/// Cuts as for several threads, even where Kokkos has one.
template <class Kernel>
struct ManyWorkers : sweep::CpuEngine<Kernel> {
  ManyWorkers() : sweep::CpuEngine<Kernel>(5) {}
};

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

TEST(Sweep, RefusesFieldsWithTooNarrowAHalo) {
  const Decomposition mesh = shared_mesh({20, 20});
  DoubleBuffer<float> narrow("narrow", mesh, 1);
  Smooth kernel;
  EXPECT_THROW(sweep::Sweep<Smooth>("test", mesh, 2).advance(kernel, {narrow}, 1),
               std::logic_error);
}

}  // namespace
}  // namespace miniapp::test
