#include "tealeaf/solvers/chebyshev.hpp"

#include <algorithm>

#include <miniapp/mesh.hpp>

#include "tealeaf/solvers/convergence_monitor.hpp"
#include "tealeaf/solvers/polynomial.hpp"

namespace miniapp::tealeaf {
namespace {

struct ChebyshevState {
  ConvergenceMonitor monitor;
};

/// Gives a cell's term of ‖f − A u‖².
struct SquaredResidual {
  KOKKOS_FORCEINLINE_FUNCTION Terms<1> operator()(int i, int j) const {
    const double residual = a.row(i, j).residual(f(i, j), cross_at<double>(u, i, j));
    return {residual * residual};
  }

  Matrix a;
  Field<double> f;
  Field<double> u;
};

struct TestPass {
  KOKKOS_FUNCTION void operator()(const Terms<1>& square) const {
    state->monitor.test_pass(pass, math::sqrt(square[0]));
  }

  ChebyshevState* state;
  Index pass;
};

/// The Chebyshev iteration follows TeaLeaf's schedule, so that the counts agree. The first pass
/// makes steps 0 and 1, and each later pass one more. A pass's error is the residual from before
/// its step. It is tested at every tenth pass, once theory predicts that it may be small enough.
class Chebyshev : public Iteration {
public:
  Chebyshev(const SolverSettings& settings, System& system, const Spectrum& spectrum)
      : system_(system),
        spectrum_(spectrum),
        tolerance_(settings.tolerance),
        polynomial_(Polynomial::make(settings, system)),
        f_exchange_(system.mesh, polynomial_->ghost_depth(), halo::Corners::with),
        sums_(system.mesh, 1) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    if (!std::exchange(is_fitted_, true)) polynomial_->fit(spectrum_, criterion.limit + 1);
    f_exchange_({system_.f});
    const Index cg_passes = solve.passes;
    steps_ = 0;
    // The first test only serves to predict the passes, and ends nothing.
    state_.store({ConvergenceMonitor(criterion, solve)});
    launch_test(cg_passes + 1, cg_passes);
    state_.collect_tests(solve);
    const Index predicted = predicted_passes(solve.error(), criterion.limit);

    state_.store({ConvergenceMonitor(criterion, solve)});
    polynomial_->skip_while(&state_.on_device()->monitor.has_ended);
    for (bool has_ended = solve.passes >= criterion.limit; !has_ended;) {
      std::vector<Index> tested{solve.passes};
      for (int k = tests_to_launch(criterion, solve, cg_passes + 1, test_every);
           k > 0 && tested.back() < criterion.limit; --k) {
        const Index due = round_up(std::max(tested.back() + 1, predicted), test_every);
        launch_test(tested.emplace_back(std::min(due, criterion.limit)), cg_passes);
      }
      has_ended = state_.collect_tests(solve);
      for (; tested.back() > solve.passes; tested.pop_back()) {
        take_back(tested.back() - tested[tested.size() - 2]);
      }
    }
    polynomial_->skip_while(nullptr);
    step_until(steps_ + 1);
  }

private:
  static constexpr Index test_every = 10;

  /// Returns the depth to which the ghost cells of u are up to date.
  int step_until(Index end) {
    int filled_ghosts = 0;
    system_.update_u([&](DoubleBuffer<double>& u) {
      filled_ghosts = polynomial_->advance(u, system_.f, steps_, end - steps_);
    });
    steps_ = end;
    return filled_ghosts;
  }

  void take_back(Index steps) {
    system_.update_u([&](DoubleBuffer<double>& u) { polynomial_->take_back(u, system_.f, steps); });
    steps_ -= steps;
  }

  void launch_test(Index pass, Index cg_passes) {
    if (step_until(pass - cg_passes) == 0) system_.exchange({system_.u});
    system_.count_bytes_per_cell(24);
    sums_.add_cells<1>("tealeaf: residual norm",
                       SquaredResidual{system_.matrix, system_.f, system_.u},
                       TestPass{state_.on_device(), pass});
  }

  [[nodiscard]] Index predicted_passes(double residual, Index limit) const {
    const double length =
        chebyshev_length(spectrum_, tolerance_ * system_.norm(system_.f) / residual);
    return length > 0 ? std::llround(std::min(length, static_cast<double>(limit))) : 0;
  }

  System& system_;
  const Spectrum& spectrum_;
  double tolerance_;
  std::unique_ptr<Polynomial> polynomial_;
  bool is_fitted_ = false;
  /// Counts the steps of the current solve.
  Index steps_ = 0;
  halo::Exchange<double> f_exchange_;
  halo::GlobalSums sums_;
  DeviceState<ChebyshevState> state_;
};

}  // namespace

std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System& system,
                                          const Spectrum& spectrum) {
  return std::make_unique<Chebyshev>(settings, system, spectrum);
}

}  // namespace miniapp::tealeaf
