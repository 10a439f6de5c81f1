#include "tealeaf/solvers/chebyshev.hpp"

#include <algorithm>

#include <miniapp/mesh.hpp>
#include <miniapp/solve.hpp>

#include "tealeaf/solvers/polynomial.hpp"

namespace miniapp::tealeaf {
namespace {

using solve::ConvergenceMonitor, solve::DeviceState, solve::tests_to_launch;

struct ChebyshevState {
  ConvergenceMonitor monitor;
};

/// Gives a cell's term of ‖f − A u‖².
template <int D>
struct SquaredResidual {
  KOKKOS_FORCEINLINE_FUNCTION Terms<1> operator()(int i, int j, int k) const {
    const double residual = a.row(i, j, k).residual(f(i, j, k), cross_at<double, D>(u, i, j, k));
    return {residual * residual};
  }

  Conduction<D> a;
  Field<double, D> f;
  Field<double, D> u;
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
template <int D>
class Chebyshev : public Iteration {
public:
  Chebyshev(const SolverSettings& settings, System<D>& system, const Spectrum& spectrum,
            Index& predicted_passes)
      : system_(system),
        spectrum_(spectrum),
        tolerance_(D == 3 ? std::numeric_limits<double>::epsilon() : settings.tolerance),
        predicted_(predicted_passes),
        polynomial_(Polynomial<D>::make(settings, system)),
        f_exchange_(system.mesh, polynomial_->ghost_depth(), halo::Corners::with),
        sums_(system.mesh, 1) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    if (!std::exchange(is_fitted_, true)) polynomial_->fit(spectrum_, criterion.limit + 1);
    f_exchange_({system_.f});
    const Index cg_passes = solve.passes;
    steps_ = 0;
    // The first test serves to predict the passes. Only in 3-D can it end the solve.
    state_.store({ConvergenceMonitor(criterion, solve)});
    launch_test(cg_passes + 1, cg_passes);
    const bool ends_at_once = state_.collect_tests(solve) && D == 3;
    predicted_ = predict_passes(solve.error(), criterion.limit);

    state_.store({ConvergenceMonitor(criterion, solve)});
    polynomial_->skip_while(&state_.on_device()->monitor.has_ended);
    for (bool has_ended = ends_at_once || solve.passes >= criterion.limit; !has_ended;) {
      std::vector<Index> tested{solve.passes};
      for (int k = tests_to_launch(criterion, solve, cg_passes + 1, test_every);
           k > 0 && tested.back() < criterion.limit; --k) {
        const Index due = round_up(std::max(tested.back() + 1, predicted_), test_every);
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
    system_.update_u([&](DoubleBuffer<double, D>& u) {
      filled_ghosts = polynomial_->advance(u, system_.f, steps_, end - steps_);
    });
    steps_ = end;
    return filled_ghosts;
  }

  void take_back(Index steps) {
    system_.update_u(
        [&](DoubleBuffer<double, D>& u) { polynomial_->take_back(u, system_.f, steps); });
    steps_ -= steps;
  }

  void launch_test(Index pass, Index cg_passes) {
    if (step_until(pass - cg_passes) == 0) system_.exchange({system_.u});
    system_.count_bytes_per_cell(24);
    sums_.template add_cells<1>("tealeaf: residual norm",
                                SquaredResidual<D>{system_.matrix, system_.f, system_.u},
                                TestPass{state_.on_device(), pass});
  }

  [[nodiscard]] Index predict_passes(double residual, Index limit) const {
    const double length =
        chebyshev_length(spectrum_, tolerance_ * system_.norm(system_.f) / residual);
    return length > 0 ? std::llround(std::min(length, static_cast<double>(limit))) : 0;
  }

  System<D>& system_;
  const Spectrum& spectrum_;
  /// The prediction aims at this, which in TeaLeaf3D is not the case's tolerance.
  double tolerance_;
  Index& predicted_;
  std::unique_ptr<Polynomial<D>> polynomial_;
  bool is_fitted_ = false;
  /// Counts the steps of the current solve.
  Index steps_ = 0;
  halo::Exchange<double, D> f_exchange_;
  halo::GlobalSumsOf<D> sums_;
  DeviceState<ChebyshevState> state_;
};

}  // namespace

template <int D>
std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System<D>& system,
                                          const Spectrum& spectrum, Index& predicted_passes) {
  return std::make_unique<Chebyshev<D>>(settings, system, spectrum, predicted_passes);
}

template std::unique_ptr<Iteration> make_chebyshev(const SolverSettings&, System<2>&,
                                                   const Spectrum&, Index&);
template std::unique_ptr<Iteration> make_chebyshev(const SolverSettings&, System<3>&,
                                                   const Spectrum&, Index&);

}  // namespace miniapp::tealeaf
