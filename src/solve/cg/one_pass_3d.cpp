#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/solve/cg/one_pass_cg.hpp"
#include "miniapp/detail/solve/cg/pass.hpp"
#ifdef MINIAPP_GPU
#include "miniapp/detail/solve/cg/gpu_pass.hpp"
#else
#include "miniapp/detail/solve/cg/cpu_pass.hpp"
#endif

namespace miniapp::solve {
namespace {

#ifdef MINIAPP_GPU
template <bool UsesDiagonal>
using Engine = GpuPass<UsesDiagonal>;
#else
template <bool UsesDiagonal>
using Engine = CpuPass<UsesDiagonal>;
#endif

struct ConcludePass {
  KOKKOS_FUNCTION void operator()(const Terms<2>& sums) const {
    if (state->monitor.has_ended) return;
    Recurrence& cg = state->cg;
    cg.advance(state->passes, sums[0], sums[1]);
    if (state->passes++ > 0) state->monitor.test(math::sqrt(cg.gamma), {cg.last_alpha, cg.beta});
  }

  PassState* state;
};

/// Gives a cell's terms of γ′ and δ. The pass's own sums depend on how the mesh is cut, so
/// reproducible ones take a second pass.
struct PassTerms {
  KOKKOS_FORCEINLINE_FUNCTION Terms<2> operator()(int i, int j, int k) const {
    const MatrixRowOf<double, 3> row = a.row(i, j, k);
    const double v = z(i, j, k);
    return {(uses_diagonal ? row.diagonal() : 1.0) * v * v,
            row.energy(v, z(i - 1, j, k), z(i, j - 1, k), z(i, j, k - 1))};
  }

  Conduction<3> a;
  Field3<double> z;
  bool uses_diagonal;
};

template <bool UsesDiagonal>
class OnePassCg3 : public Iteration {
  static constexpr bool is_in_place = Engine<UsesDiagonal>::is_in_place;
  static_assert(is_in_place != one_pass_cg_uses_spare<3>);

public:
  explicit OnePassCg3(System<3>& system)
      : system_(system),
        cells_(system.mesh.local()),
        engine_(cells_),
        sets_(cells_.empty() ? 0 : engine_.sets_of_sums()),
        p_("direction", system.mesh, system.halo),
        next_p_(is_in_place ? p_ : Field3<double>("next direction", system.mesh, system.halo)),
        partials_("partial sums", 2 * std::max(sets_, 1)),
        exchange_(system.mesh, one_pass_cg_halo, halo::Corners::with, is_in_place ? 1 : 2),
        sums_(system.mesh, 2) {}

  void run(const StoppingCriterion& criterion, Convergence& solve) override {
    if (UsesDiagonal) scale_by_diagonal(system_, true);
    const Index first_pass = solve.passes;
    state_.store({ConvergenceMonitor(criterion, solve)});
    if (is_in_place) exchange_({p_});
    exchange_(stale_fields());
    make_pass();
    Index launched = 0;
    for (bool has_ended = false; !has_ended;) {
      for (int k = tests_to_launch(criterion, solve, first_pass); k > 0; --k, ++launched) {
        make_pass();
      }
      has_ended = state_.collect_tests(solve, true);
    }
    const Index made = solve.passes - first_pass;
    // Passes after the end wrote nothing.
    if ((launched - made) % 2 == 1) swap_buffers();
    system_.count_bytes_per_cell(48 * static_cast<double>(made) + 40);
    if (made % 2 == 1) add_multiple(system_, solve.coefficients.back().alpha, p_);
    if (UsesDiagonal) scale_by_diagonal(system_, false);
  }

private:
  /// In place, stage 0 keeps the direction up to date in all the ghost cells that are read.
  [[nodiscard]] std::vector<Field3<double>> stale_fields() const {
    if (is_in_place) return {system_.r.current};
    return {system_.r.current, p_};
  }

  void swap_buffers() {
    if (is_in_place) return;
    system_.r.swap();
    std::swap(p_, next_p_);
  }

  [[nodiscard]] Pass pass() const {
    return {.op = system_.matrix.op,
            .domain = system_.matrix.domain,
            .cells = {static_cast<int>(cells_.x1), static_cast<int>(cells_.y1),
                      static_cast<int>(cells_.z1)},
            .pitch = static_cast<int>(p_.pitch()),
            .plane_pitch = p_.plane_pitch(),
            .c = system_.matrix.conductivity.origin(),
            .z = system_.r.current.origin(),
            .p = p_.origin(),
            .u = system_.u.origin(),
            .next_z = system_.r.spare.origin(),
            .next_p = next_p_.origin(),
            .state = state_.on_device(),
            .partials = partials_.data()};
  }

  void make_pass() {
    if (sets_ > 0) engine_.launch(pass());
    swap_buffers();
    const Field3<double>& z = system_.r.current;
    const ConcludePass conclude{state_.on_device()};
    if (system_.mesh.options.reproducible) {
      exchange_(stale_fields());
      sums_.add_cells<2>("solve: cg sums", PassTerms{system_.matrix, z, UsesDiagonal}, conclude);
    } else {
      sums_.add(halo::Partials<double>{partials_.data(), sets_, 2},
                halo::GlobalSums3::AsTerms<2, ConcludePass>{conclude},
                halo::Rider<double, 3>{exchange_, stale_fields()});
    }
  }

  System<3>& system_;
  Box3 cells_;
  Engine<UsesDiagonal> engine_;
  int sets_;
  Field3<double> p_;
  Field3<double> next_p_;
  Kokkos::View<double*, MemorySpace> partials_;
  halo::Exchange<double, 3> exchange_;
  halo::GlobalSums3 sums_;
  DeviceState<PassState> state_;
};

}  // namespace

template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<3>& system, bool uses_diagonal) {
  if (uses_diagonal) return std::make_unique<OnePassCg3<true>>(system);
  return std::make_unique<OnePassCg3<false>>(system);
}

}  // namespace miniapp::solve
