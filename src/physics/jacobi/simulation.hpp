#pragma once

// Laplace's equation by Jacobi relaxation: fixed values at the two sides, and periodic in y or, in
// 3-D, zero on the other faces. The decomposition covers the interior, and the boundary lies in its
// ghost cells.

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <miniapp/plugin.hpp>

#include "jacobi/eigenmode.hpp"
#include "jacobi/jacobi.hpp"
#include "jacobi/legacy/sample_flags.hpp"
#include "jacobi/relaxation.hpp"
#include "jacobi/sides.hpp"

namespace miniapp::jacobi {

template <class Real, int D>
class Jacobi : public Simulation {
public:
  using Sweep = sweep::Sweep<Relaxation<Real, D>>;

  static PlanOf<D> plan(const Parameters& parameters) {
    const auto depth = static_cast<int>(parameters.integer("sweep.depth"));
    return {.cells = box_of(parameters.extent<D>("mesh.cells")).grown(-1).extent(),
            .periodic = {.y = D == 2},
            .halo = Sweep::halo(depth),
            .bytes_per_cell = 2 * sizeof(Real),
            .stride = Sweep::depth(depth)};
  }

  Jacobi(const Parameters& parameters, const DecompositionOf<D>& mesh)
      : parameters_(parameters),
        mesh_(mesh),
        limit_(parameters.integer("solver.max_iterations")),
        kernel_{parameters.real("solver.tolerance"), parameters.integer("solver.check_every")},
        u_("solution", mesh, plan(parameters).halo),
        sweep_("jacobi: relax", mesh, static_cast<int>(parameters.integer("sweep.depth"))) {
    if (is_eigenmode()) set_eigenmode(u_.current, mesh);
    fill_sides(u_.current);
    fill_sides(u_.spare);
  }

  Index advance(Index most) override {
    if (std::exchange(sides_, Sides::for_sweep) != Sides::for_sweep) fill_sides(u_.current);
    const auto outcome = sweep_.advance(kernel_, {u_}, std::min(most, limit_ - done()), done());
    const bool prints_norms = parameters_.text("report") == "sample";
    for (const auto& sums : outcome.sums) {
      const double norm = std::sqrt(sums[0]);
      if (prints_norms && done() % 100 == 0) log::print(fmt::format("{:5}, {:.6f}", done(), norm));
      norms_.push_back(norm);
    }
    converged_ = outcome.stopped;
    traffic().flops +=
        Relaxation<Real, D>::flops * static_cast<double>(mesh_.owned().cells() * outcome.sweeps);
    return outcome.sweeps;
  }

  [[nodiscard]] bool finished() const override { return converged_ || done() >= limit_; }
  [[nodiscard]] double fraction_done() const override { return time() / limit_; }
  [[nodiscard]] double time() const override { return static_cast<double>(done()); }

  std::vector<Variable> variables() override {
    if constexpr (D == 2) halo::Exchange<Real>(mesh_, 1, halo::Corners::without)({u_.current});
    sides_ = Sides::for_output;
    fill_sides(u_.current);
    std::vector<Axis> axes;
    for (int axis = D - 1; axis >= 0; --axis) {
      axes.push_back(Axis::uniform({"xyz"[axis]}, "1", mesh_.cells()[axis] + 2, -0.5, 1));
    }
    const Axis iteration{"iteration", "1", done(), [](Index k) { return k + 1.0; }};
    return {{"solution", "1", "Solution, with its boundary", axes, with_boundary(),
             Variable::output | Variable::checkpoint},
            {"norm",
             "1",
             "Norm of each iteration's change",
             {iteration},
             Slab::replicated(norms_, mesh_.comm.is_root()),
             Variable::result | Variable::checkpoint}};
  }

  void restore(const SavedState& saved) override {
    saved.read("solution", with_boundary());
    sides_ = Sides::for_output;
    norms_ = saved.read_list<double>("norm");
    if (done() > limit_) {
      parameters_.refuse("solver.max_iterations",
                         fmt::format("is less than the {} already made", done()));
    }
    // A checkpoint holds the norms but not the verdict, which is a mere comparison of the last one.
    converged_ = done() > 0 && kernel_.has_converged(done(), norms_.back());
  }

  Results conclude() override {
    print_sample_timing(parameters_);
    return {.values = {{"norm", norms_.back()}, {"iterations", done()}},
            .failed_check = is_eigenmode()
                                ? Eigenmode<D>(mesh_).template check<Real>(done(), norms_.back())
                                : ""};
  }

private:
  [[nodiscard]] Index done() const { return std::ssize(norms_); }
  [[nodiscard]] bool is_eigenmode() const { return parameters_.text("problem") == "eigenmode"; }

  /// An eigenmode's sides keep the zeros that a field starts with.
  void fill_sides(const Field<Real, D>& u) const {
    if (!is_eigenmode()) set_sides(u, mesh_, sides_);
  }

  /// The owned cells and any boundary next to them, numbered as in the full mesh.
  [[nodiscard]] Slab with_boundary() const {
    BoxOf<D> box = mesh_.owned();
    for (int axis = 0; axis < D && !box.empty(); ++axis) {
      if (box.low(axis) == 0) --box.low(axis);
      if (box.high(axis) == mesh_.cells()[axis]) ++box.high(axis);
    }
    Slab slab = u_.current.slab(box);
    slab.box = slab.box.shifted(1, 1);
    if (D == 3) {
      ++slab.z0;
      ++slab.z1;
    }
    return slab;
  }

  Parameters parameters_;
  DecompositionOf<D> mesh_;
  Index limit_;
  Relaxation<Real, D> kernel_;
  DoubleBuffer<Real, D> u_;
  /// What the sides of the current buffer hold.
  Sides sides_ = Sides::for_sweep;
  Sweep sweep_;
  std::vector<double> norms_;
  bool converged_ = false;
};

template <class Real, int D>
PlanOf<D> plan_in(const Parameters& parameters) {
  return Jacobi<Real, D>::plan(parameters);
}

template <class Real, int D>
std::unique_ptr<Simulation> create_in(const Parameters& parameters,
                                      const DecompositionOf<D>& mesh) {
  return std::make_unique<Jacobi<Real, D>>(parameters, mesh);
}

}  // namespace miniapp::jacobi
