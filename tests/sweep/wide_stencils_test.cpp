// Stencils beyond the nearest neighbours, maxima, and the most fields that a kernel can have.

#include "sweep/comparison.hpp"

namespace miniapp::test {
namespace {

using sweep::Stage;
using sweep::StageTag;

/// A fourth-order wave with a source, a sum, a maximum that is negative, and a stop.
struct Acoustic {
  using Real = double;
  enum Fields { u, older };
  enum Reductions { energy, peak };
  static constexpr int sums = 1;
  static constexpr int maxima = 1;
  static constexpr std::array hooks{sweep::Hook::of_sweep, sweep::Hook::after_sweep};
  static constexpr std::array roles{Role::evolving, Role::evolving};
  static constexpr std::array stages{Stage()
                                         .reads(u, sweep::star(2))
                                         .writes(u)
                                         .remembers(u, older)
                                         .adds_to(energy)
                                         .maximises(peak)};
  static constexpr sweep::Tuning tuning{
      .gpu_depth = 2, .cpu_depth = 4, .cpu_columns = 48, .cpu_rows = 2};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const auto ring = [&](int d) {
      return cell(u, -d, 0) + 1.1 * cell(u, d, 0) + 0.8 * cell(u, 0, -d) + 1.2 * cell(u, 0, d);
    };
    const double next =
        2 * cell(u) - cell(older) + 0.01 * (16 * ring(1) - ring(2) - 60 * cell(u)) + cell.of_sweep;
    cell.set(u, next);
    cell.add(energy, next, next);
    cell.maximise(peak, next - 1000);
  }

  static double of_sweep(Index sweep) { return 1 / static_cast<double>(sweep); }

  KOKKOS_FUNCTION bool after_sweep(Index sweep,
                                   const std::array<double, sums + maxima>& totals) const {
    return sweep == last_sweep || math::isnan(totals[peak]);
  }

  Index last_sweep = -1;
};

/// Lopsided stages of the greatest radius, which span several lanes of a narrow boundary strip.
struct Lopsided {
  using Real = float;
  enum Fields { u, slope };
  static constexpr int sums = 0;
  static constexpr int maxima = 1;
  static constexpr std::array roles{Role::evolving, Role::scratch};
  static constexpr std::array stages{
      Stage().reads(u, sweep::offset(-4, 3) | sweep::east).writes(slope).maximises(0),
      Stage().reads(slope, sweep::offset(3, -4) | sweep::offset(-1, 2)).writes(u)};
  static constexpr int costly_stage = 1;
  static constexpr sweep::Tuning tuning{
      .gpu_depth = 2, .cpu_depth = 2, .cpu_columns = 32, .gpu_narrow_boundary = true};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(slope, cell(u, -4, 3) - cell.east(u));
    cell.maximise(0, cell(u, -4, 3));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    cell.set(u, cell(u) + 0.1F * cell(slope, 3, -4) - 0.2F * cell(slope, -1, 2));
  }
};

/// Every field takes its value from the east neighbour in the next field.
struct Carousel {
  using Real = float;
  static constexpr int count = sweep::most_fields;
  static constexpr int sums = 0;
  static constexpr std::array<Role, count> roles{};
  static constexpr std::array stages{[] {
    Stage stage;
    for (int f = 0; f < count; ++f) stage = stage.reads(f, sweep::east).writes(f);
    return stage;
  }()};
  static constexpr sweep::Tuning tuning{.cpu_depth = 2};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    for (int f = 0; f < count; ++f) cell.set(f, cell.east((f + 1) % count));
  }
};

/// A CPU works in place here. One cell offers NaN in one sweep.
struct Spoilt {
  using Real = double;
  static constexpr int sums = 0;
  static constexpr int maxima = 1;
  static constexpr std::array roles{Role::evolving};
  static constexpr std::array stages{Stage().writes(0).maximises(0)};
  static constexpr sweep::Tuning tuning{.cpu_in_place = true};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const bool is_spoilt = cell.sweep == 1 && cell.x == 17 && cell.y == 5;
    cell.maximise(0, is_spoilt ? std::numeric_limits<Real>::quiet_NaN() : cell.x + cell.y - 100);
  }
};

template <class TheForm>
class WideSweeps : public Sweeps<TheForm> {};
TYPED_TEST_SUITE(WideSweeps, Forms);

TYPED_TEST(WideSweeps, RadiusTwoMatchesPlainSweeps) { this->template try_random_cases<Acoustic>(); }
TYPED_TEST(WideSweeps, RadiusFourMatchesPlainSweeps) {
  this->template try_random_cases<Lopsided>();
}

TYPED_TEST(WideSweeps, MostFieldsMatchPlainSweeps) {
  using Engine = typename TypeParam::template Engine<Carousel>;
  expect_plain_result<Engine>(Carousel{}, with_loopback(shared_mesh({37, 9}, {.x = true})), 0, 3);
}

TYPED_TEST(WideSweeps, StopWithinAPassThatHasMaxima) {
  using Engine = typename TypeParam::template Engine<Acoustic>;
  const Decomposition mesh = with_loopback(shared_mesh({41, 23}, {}, true));
  EXPECT_EQ(expect_plain_result<Engine>(Acoustic{first_sweep + 4}, mesh, 0, 31).sweeps, 5);
}

TYPED_TEST(WideSweeps, MaximumKeepsNaN) {
  Decomposition mesh = shared_mesh({40, 20});
  mesh.options.overlap = false;
  DoubleBuffer<double> u("u", mesh, 1);
  Spoilt kernel;
  sweep::Sweep<Spoilt, typename TypeParam::template Engine<Spoilt>> sweeps("test", mesh, 0);
  const auto outcome = sweeps.advance(kernel, {u}, 3);
  EXPECT_EQ(outcome.sums.at(0)[0], 39 + 19 - 100);
  EXPECT_TRUE(std::isnan(outcome.sums.at(1)[0]));
  EXPECT_EQ(outcome.sums.at(2)[0], 39 + 19 - 100);
}

TEST(Sweep, NamesAFieldThatDoesNotFit) {
  const Decomposition mesh = whole_mesh({20, 20});
  sweep::Sweep<Acoustic> sweeps("wave", mesh, 2);
  DoubleBuffer<double> good("good", mesh, 4);
  const auto expect_refusal = [&](sweep::Sweep<Acoustic>::Operands fields, const char* reason) {
    Acoustic kernel;
    try {
      sweeps.advance(kernel, fields, 1);
      ADD_FAILURE() << "not refused: " << reason;
    } catch (const std::logic_error& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, error.what());
    }
  };
  DoubleBuffer<double> narrow("narrow", mesh, 3);
  DoubleBuffer<double> wide("wide", mesh, 30);
  DoubleBuffer<double> low("low", whole_mesh({20, 10}), 4);
  expect_refusal({good, narrow},
                 "'narrow' does not fit the sweep 'wave': its halo is 3, but the sweep needs 4");
  expect_refusal({good, wide}, "its halo is 30, but that of 'good' is 4");
  expect_refusal({good, low}, "it has 20 x 10 cells on this rank, but the sweep has 20 x 20");
  expect_refusal({good, wide.current}, "must be a DoubleBuffer");
  expect_refusal({good}, "takes 2 fields, but was given 1");
}

}  // namespace
}  // namespace miniapp::test
