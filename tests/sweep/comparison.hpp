#pragma once

// Compares each engine with plain sweeps.

#include "miniapp/detail/sweep/sweep.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "miniapp/detail/sweep/gpu/engine.hpp"
#include "support/meshes.hpp"
#include "sweep/emulated_warps.hpp"
#include "sweep/plain_sweeps.hpp"

namespace miniapp::test {

using sweep::Role;

inline constexpr Index first_sweep = 5;

/// Noise between 0.25 and 0.75 that any rank can work out for any cell.
inline double noise(const Decomposition& mesh, int field, Index x, Index y) {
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
    for (int s = Is::sums; s < Is::reductions; ++s) EXPECT_EQ(outcome.sums.at(k)[s], sums[s]);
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

}  // namespace miniapp::test
