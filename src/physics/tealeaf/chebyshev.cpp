#include "physics/tealeaf/chebyshev.hpp"

#include <algorithm>

#include "physics/tealeaf/polynomial.hpp"

namespace miniapp::tealeaf {
namespace {

/// TeaLeaf's schedule: the first pass makes steps 0 and 1, and each later pass one more. A pass's
/// error is the residual from before its step, and is looked at only when it may be small enough.
class Chebyshev : public Iteration {
public:
  Chebyshev(const SolverSettings& settings, System& system, const Spectrum& spectrum)
      : system_(system),
        spectrum_(spectrum),
        tolerance_(settings.tolerance),
        polynomial_(Polynomial::make(settings, system)) {}

  void run(const Goal& goal, Solve& solve) override {
    if (!std::exchange(is_fitted_, true)) polynomial_->fit(spectrum_, goal.limit + 1);
    const Index cg_passes = solve.passes;
    Index steps = 0;
    const auto step_until = [&](Index end) {
      system_.update_u(
          [&](DoubleBuffer<double>& u) { polynomial_->advance(u, system_.f, steps, end - steps); });
      steps = end;
    };
    const auto test_in = [&](Index pass) {
      step_until(pass - cg_passes);
      solve.passes = pass - 1;
      solve.record(system_.residual_norm());
    };

    test_in(cg_passes + 1);
    const Index predicted = predicted_passes(solve.error(), goal.limit);
    while (solve.passes < goal.limit) {
      test_in(std::min(round_up(std::max(solve.passes + 1, predicted), test_every), goal.limit));
      if (goal.ends_after(solve.passes, solve.error())) break;
    }
    step_until(steps + 1);
  }

private:
  static constexpr Index test_every = 10;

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
};

}  // namespace

std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System& system,
                                          const Spectrum& spectrum) {
  return std::make_unique<Chebyshev>(settings, system, spectrum);
}

}  // namespace miniapp::tealeaf
