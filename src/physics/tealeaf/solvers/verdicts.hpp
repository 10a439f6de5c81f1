#pragma once

// Convergence tests that are made on the device. The host queues several iterations, and then
// collects their verdicts together. Iterations after the end of a solve change nothing.

#include <algorithm>
#include <array>
#include <cmath>

#include <miniapp/device.hpp>
#include <miniapp/mesh.hpp>

#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

struct Verdicts {
  /// A CPU gains nothing by queueing.
  static constexpr int most_queued = on_gpu ? 32 : 1;

  struct Record {
    Solve::Test test;
    CgCoefficients coefficients;
  };

  Verdicts() = default;
  Verdicts(const Goal& solve_goal, const Solve& so_far)
      : goal(solve_goal), passes(so_far.passes), error(so_far.error()) {}

  /// Counts a pass that has measured its error.
  KOKKOS_FUNCTION void test(double measured, const CgCoefficients& coefficients = {}) {
    test_pass(passes + 1, measured, coefficients);
  }

  KOKKOS_FUNCTION void test_pass(Index pass, double measured,
                                 const CgCoefficients& coefficients = {}) {
    if (has_ended) return;
    passes = pass;
    error = measured;
    records[count++ % most_queued] = {{pass, measured}, coefficients};
    has_ended = goal.ends_after(pass, measured);
  }

  Goal goal{};
  Index passes = 0;
  double error = 0;
  bool has_ended = false;
  Index count = 0;
  /// The latest tests, in a ring.
  std::array<Record, most_queued> records{};
};

/// Half of the tests that are still to come, at the rate of convergence since `first_pass`. So the
/// host waits only a few times in a solve, and seldom queues too much.
inline int tests_to_queue(const Goal& goal, const Solve& solve, Index first_pass,
                          Index passes_for_test = 1) {
  const auto first = std::find_if(solve.tests.begin(), solve.tests.end(),
                                  [&](const Solve::Test& test) { return test.pass >= first_pass; });
  const auto made = static_cast<double>(solve.passes - first->pass);
  const double gained = std::log(first->error / solve.error());
  const double to_come = gained > 0 ? made * std::log(solve.error() / goal.target) / gained : made;
  // A rate from few passes is not trusted far.
  const double passes =
      std::min({to_come / 2, 4 * made, static_cast<double>(goal.limit - solve.passes)});
  const double tests = passes / static_cast<double>(passes_for_test);
  return tests > 1 ? static_cast<int>(std::min<double>(tests, int{Verdicts::most_queued})) : 1;
}

/// A solver's state in device memory. It has the member `verdicts`.
template <class State>
class DeviceState {
public:
  [[nodiscard]] State* on_device() const { return state_.data(); }

  /// Does not wait for the device.
  void store(const State& state) {
    for_each_index("tealeaf: begin solve", 1, Store{state, on_device()});
    collected_ = 0;
  }

  /// Waits for the device, and adds the new tests to the solve. Returns whether it has ended.
  bool collect_verdicts(Solve& solve, bool with_coefficients = false) {
    Verdicts verdicts;
    device::copy_to_host(&verdicts, &on_device()->verdicts, sizeof(verdicts));
    for (; collected_ < verdicts.count; ++collected_) {
      const Verdicts::Record& record = verdicts.records[collected_ % Verdicts::most_queued];
      solve.tests.push_back(record.test);
      if (with_coefficients) solve.coefficients.push_back(record.coefficients);
    }
    solve.passes = verdicts.passes;
    return verdicts.has_ended;
  }

  struct Store {
    KOKKOS_FUNCTION void operator()(Index /*only*/) const { *target = state; }

    State state;
    State* target;
  };

private:
  Kokkos::View<State*, MemorySpace> state_{
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "solver state"), 1};
  Index collected_ = 0;
};

}  // namespace miniapp::tealeaf
