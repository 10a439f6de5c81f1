#pragma once

// Convergence is tested on the device, so that the host need not wait for each iteration. It
// launches several into the stream, and then collects their tests together. Iterations after the
// end of a solve change nothing.

#include <algorithm>
#include <array>
#include <cmath>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/solve/convergence.hpp"

namespace miniapp::solve {

struct ConvergenceMonitor {
  /// At most this many tests are in flight. A CPU's launches do not return early, so it has one.
  static constexpr int most_in_flight = on_gpu ? 32 : 1;

  struct Record {
    Convergence::Test test;
    CgCoefficients coefficients;
  };

  ConvergenceMonitor() = default;
  ConvergenceMonitor(const StoppingCriterion& stopping, const Convergence& so_far)
      : criterion(stopping), passes(so_far.passes), error(so_far.error()) {}

  /// Counts a pass that has measured its error.
  KOKKOS_FUNCTION void test(double measured, const CgCoefficients& coefficients = {}) {
    test_pass(passes + 1, measured, coefficients);
  }

  KOKKOS_FUNCTION void test_pass(Index pass, double measured,
                                 const CgCoefficients& coefficients = {}) {
    if (has_ended) return;
    passes = pass;
    error = measured;
    records[count++ % most_in_flight] = {{pass, measured}, coefficients};
    has_ended = criterion.ends_after(pass, measured);
  }

  StoppingCriterion criterion{};
  Index passes = 0;
  double error = 0;
  bool has_ended = false;
  Index count = 0;
  /// A ring buffer holds the latest tests.
  std::array<Record, most_in_flight> records{};
};

/// Returns half of the tests that are still to come, at the rate of convergence since `first_pass`.
/// The host thus waits only a few times in a solve, and seldom launches too much.
inline int tests_to_launch(const StoppingCriterion& criterion, const Convergence& solve,
                           Index first_pass, Index passes_for_test = 1) {
  const auto first =
      std::find_if(solve.tests.begin(), solve.tests.end(),
                   [&](const Convergence::Test& test) { return test.pass >= first_pass; });
  const auto made = static_cast<double>(solve.passes - first->pass);
  const double gained = std::log(first->error / solve.error());
  const double to_come =
      gained > 0 ? made * std::log(solve.error() / criterion.target) / gained : made;
  // A rate from few passes is not trusted far.
  const double passes =
      std::min({to_come / 2, 4 * made, static_cast<double>(criterion.limit - solve.passes)});
  const double tests = passes / static_cast<double>(passes_for_test);
  return tests > 1
             ? static_cast<int>(std::min<double>(tests, int{ConvergenceMonitor::most_in_flight}))
             : 1;
}

/// Keeps a solver's state, which must have the member `monitor`, in device memory.
template <class State>
class DeviceState {
public:
  [[nodiscard]] State* on_device() const { return state_.data(); }

  /// Sets the state, and does not wait for the device.
  void store(const State& state) {
    for_each_index("solve: begin solve", 1, Store{state, on_device()});
    collected_ = 0;
  }

  /// Waits for the device, and adds the new tests to the solve. Returns whether it has ended.
  bool collect_tests(Convergence& solve, bool with_coefficients = false) {
    ConvergenceMonitor monitor;
    device::copy_to_host(&monitor, &on_device()->monitor, sizeof(monitor));
    for (; collected_ < monitor.count; ++collected_) {
      const ConvergenceMonitor::Record& record =
          monitor.records[collected_ % ConvergenceMonitor::most_in_flight];
      solve.tests.push_back(record.test);
      if (with_coefficients) solve.coefficients.push_back(record.coefficients);
    }
    solve.passes = monitor.passes;
    return monitor.has_ended;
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

}  // namespace miniapp::solve
