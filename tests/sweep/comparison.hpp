#pragma once

// Compares each engine with plain sweeps.

#include "miniapp/detail/sweep/sweep.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "miniapp/detail/sweep/gpu/engine.hpp"
#include "miniapp/detail/sweep/gpu/engine3.hpp"
#include "support/meshes.hpp"
#include "sweep/emulated_gpu.hpp"
#include "sweep/plain_sweeps.hpp"

namespace miniapp::test {

using sweep::Role;

inline constexpr Index first_sweep = 5;

/// Noise between 0.25 and 0.75 that any rank can work out for any cell.
inline double noise(const Decomposition3& mesh, int field, Extent3 at) {
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.periodic[axis]) at[axis] -= round_down(at[axis], mesh.cells()[axis]);
  }
  const auto key = static_cast<std::uint64_t>((at.x + 99) * 7919 + (at.y + 99) * 104729 +
                                              at.z * 1299709 + field * 31);
  return 0.25 + static_cast<double>(key * key * 0x9E3779B97F4A7C15U >> 54) / 2048;
}

/// Runs a kernel from noise, and expects the very bits of plain sweeps.
template <class Engine, class Kernel, int D>
auto expect_plain_result(Kernel kernel, const DecompositionOf<D>& mesh, int depth, Index count) {
  using Is = sweep::Traits<Kernel>;
  using Real = typename Kernel::Real;
  using Sweep = sweep::Sweep<Kernel, Engine>;
  constexpr int stored = Is::fields - Is::count(Role::scratch);
  const Decomposition3 space = to_3d(mesh);
  const auto start = [&](int f, const Extent3& at) { return noise(space, f, at); };
  const int halo = Sweep::halo(depth);
  const Box3 owned = to_3d(mesh.owned());
  if constexpr (sweep::HasRowConstants<Kernel>) kernel.mesh_rows = mesh.cells().y;
  std::vector<DoubleBuffer<Real, D>> fields;
  fields.reserve(stored);
  for (int f = 0; f < stored; ++f) fields.emplace_back("field", mesh, halo);
  const auto operand = [&](int f) {
    return Is::is(f, Role::evolving) ? sweep::Operand<Real, D>(fields[f])
                                     : sweep::Operand<Real, D>(fields[f].current);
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
    HostField<Real, D> host(fields[f].current, mesh);
    visit_cells3(to_3d(mesh.owned().grown(halo)), [&](Index x, Index y, Index z) {
      const bool fetched = is_in_mesh(space.cells(), space.periodic, {x, y, z}) &&
                           !owned.contains(x, y, z) && !Is::is(f, Role::constant);
      host(x, y, z) = static_cast<Real>(fetched ? std::nan("") : start(f, {x, y, z}));
    });
    host.copy_back();
    fields[f].spare.copy_from(fields[f].current);
  }
  auto outcome = advance(count, std::make_integer_sequence<int, stored>());

  PlainSweeps<Kernel> plain(space.cells(), space.periodic, start);
  for (Index k = 0; k < outcome.sweeps; ++k) {
    const auto sums = plain.run(kernel, first_sweep + k);
    if constexpr (sweep::CanStop<Kernel>) kernel.after_sweep(first_sweep + k, outcome.sums.at(k));
    for (int s = Is::sums; s < Is::reductions; ++s) EXPECT_EQ(outcome.sums.at(k)[s], sums[s]);
    for (int s = 0; s < Is::sums; ++s) {
      EXPECT_NEAR(outcome.sums.at(k)[s], sums[s], sums[s] * (sizeof(Real) == 4 ? 1e-6 : 1e-13));
    }
  }
  for (int f = 0; f < stored; ++f) {
    HostField<Real, D> found(fields[f].current, mesh);
    Index wrong = 0;
    visit_cells3(owned, [&](Index x, Index y, Index z) {
      wrong += found(x, y, z) != plain(f, {x, y, z});
    });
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
/// Cuts as for several threads, even where Kokkos has one.
template <class Kernel>
struct ManyWorkers : sweep::CpuEngine<Kernel> {
  ManyWorkers() : sweep::CpuEngine<Kernel>(5) {}
};

template <class Kernel>
using EmulatedGpu = std::conditional_t<sweep::dimensions_of<Kernel>() == 3,
                                       sweep::GpuEngine3<Kernel, EmulatedBlocks<16>>,
                                       sweep::GpuEngine<Kernel, EmulatedWarps<32>>>;
using Forms = testing::Types<Form<sweep::DefaultEngine, 24>, Form<EmulatedGpu, 4>>;
#endif

template <class TheForm>
class Sweeps : public testing::Test {
protected:
  template <class Kernel>
  using Engine = typename TheForm::template Engine<Kernel>;

  template <class Kernel>
  void try_random_cases() {
    constexpr int D = sweep::dimensions_of<Kernel>();
    std::mt19937 random(Communicator::world().size());
    const auto pick = [&](int least, int most) {
      return std::uniform_int_distribution<int>(least, most)(random);
    };
    for (int trial = 0; trial < TheForm::trials; ++trial) {
      ExtentOf<D> cells;
      PeriodicityOf<D> periodic;
      // Some have interior tiles, and some are thinner than the halo.
      if constexpr (D == 2) {
        cells = trial % 4 == 0 ? Extent{pick(520, 700), pick(40, 70)}
                               : Extent{pick(1, trial % 2 == 0 ? 150 : 9), pick(1, 40)};
      } else {
        cells = trial % 8 == 0
                    ? Extent3{pick(70, 90), pick(20, 30), pick(12, 18)}
                    : Extent3{pick(1, trial % 2 == 0 ? 50 : 9), pick(1, 12), pick(1, 12)};
      }
      for (int axis = 0; axis < D; ++axis) periodic[axis] = pick(0, 2) == 0;
      DecompositionOf<D> mesh = shared_mesh(cells, periodic, trial % 3 == 1);
      mesh.options.overlap = pick(0, 1) == 0;
      if (trial % 5 < 3) mesh = with_loopback(mesh);
      const int depth = trial == 0 ? 0 : pick(0, D == 2 ? 11 : 4);
      const int count = D == 2 ? pick(7, 13) : pick(4, 7);
      SCOPED_TRACE(fmt::format("trial {}: {} × {} × {}, depth {}", trial, cells.x, cells.y,
                               to_3d(cells).z, depth));
      EXPECT_EQ(expect_plain_result<Engine<Kernel>>(Kernel{}, mesh, depth, count).sweeps, count);
    }
  }
};

}  // namespace miniapp::test
