// Laplace's equation by Jacobi relaxation: fixed values at the two sides, periodic in y.
// The decomposition covers the interior, and the boundary lies in its ghost cells.

#include <numbers>

#include <miniapp/plugin.hpp>

#include "jacobi/legacy/sample_flags.hpp"
#include "jacobi/relaxation.hpp"

namespace miniapp::jacobi {
namespace {

/// For a sweep, the ghost rows' sides are those of the rows that they stand for. In the output,
/// the four corners have values of their own.
enum class Sides { for_sweep, for_output };

template <class Real>
void set_sides(const Field<Real>& u, const Decomposition& mesh, Sides use) {
  const Box owned = mesh.owned();
  const Extent interior = mesh.cells();
  for (const Index x : {Index{-1}, interior.x}) {
    const Box side = Box{x, x + 1, owned.y0 - u.halo(), owned.y1 + u.halo()};
    for_each_cell(
        "jacobi: sides", side.clipped_to(owned.grown(u.halo())).relative_to(owned),
        KOKKOS_LAMBDA(int i, int j) {
          const Index y = owned.y0 + j;
          const Index row = 1 + (use == Sides::for_sweep ? y - round_down(y, interior.y) : y);
          u(i, j) = static_cast<Real>(math::sin(2 * std::numbers::pi * row / (interior.y + 1)));
        });
  }
}

template <class Real>
class Jacobi : public Simulation {
public:
  using Sweep = sweep::Sweep<Relaxation<Real>>;

  static Plan plan(const Parameters& parameters) {
    const Extent cells = parameters.extent("mesh.cells");
    const auto depth = static_cast<int>(parameters.integer("sweep.depth"));
    return {.cells = {cells.x - 2, cells.y - 2},
            .periodic = {.y = true},
            .halo = Sweep::halo(depth),
            .bytes_per_cell = 2 * sizeof(Real),
            .stride = Sweep::depth(depth)};
  }

  Jacobi(const Parameters& parameters, const Decomposition& mesh)
      : parameters_(parameters),
        mesh_(mesh),
        limit_(parameters.integer("solver.max_iterations")),
        kernel_{parameters.real("solver.tolerance"), parameters.integer("solver.check_every")},
        u_("solution", mesh, plan(parameters).halo),
        sweep_("jacobi: relax", mesh, static_cast<int>(parameters.integer("sweep.depth"))) {
    set_sides(u_.spare, mesh, Sides::for_sweep);
  }

  Index advance(Index most) override {
    set_sides(u_.current, mesh_, Sides::for_sweep);
    const auto outcome = sweep_.advance(kernel_, {u_}, std::min(most, limit_ - done()), done());
    const bool prints_norms = parameters_.text("report") == "sample";
    for (const auto& sums : outcome.sums) {
      const double norm = std::sqrt(sums[0]);
      if (prints_norms && done() % 100 == 0) log::print(fmt::format("{:5}, {:.6f}", done(), norm));
      norms_.push_back(norm);
    }
    converged_ = outcome.stopped;
    return outcome.sweeps;
  }

  [[nodiscard]] bool finished() const override { return converged_ || done() >= limit_; }
  [[nodiscard]] double fraction_done() const override { return time() / limit_; }
  [[nodiscard]] double time() const override { return static_cast<double>(done()); }

  std::vector<Variable> variables() override {
    halo::Exchange<Real>(mesh_, 1, halo::Corners::without)({u_.current});
    set_sides(u_.current, mesh_, Sides::for_output);
    const Extent cells = parameters_.extent("mesh.cells");
    const Axis iteration{"iteration", "1", done(), [](Index k) { return k + 1.0; }};
    return {{"solution",
             "1",
             "Solution, with its boundary",
             {Axis::uniform("y", "1", cells.y, -0.5, 1), Axis::uniform("x", "1", cells.x, -0.5, 1)},
             with_boundary(),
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
    norms_ = saved.read_list<double>("norm");
    // A checkpoint holds the norms but not the verdict, which is a mere comparison of the last one.
    converged_ = done() > 0 && kernel_.has_converged(done(), norms_.back());
  }

  Results conclude() override {
    print_sample_timing(parameters_);
    return {.values = {{"norm", norms_.back()}, {"iterations", done()}}};
  }

private:
  [[nodiscard]] Index done() const { return std::ssize(norms_); }

  /// The owned cells and any boundary next to them, numbered as in the full mesh.
  [[nodiscard]] Slab with_boundary() const {
    Box box = mesh_.owned();
    if (!box.empty()) {
      box = {box.x0 == 0 ? -1 : box.x0, box.x1 == mesh_.cells().x ? box.x1 + 1 : box.x1,
             box.y0 == 0 ? -1 : box.y0, box.y1 == mesh_.cells().y ? box.y1 + 1 : box.y1};
    }
    Slab slab = u_.current.slab(box);
    slab.box = box.shifted(1, 1);
    return slab;
  }

  Parameters parameters_;
  Decomposition mesh_;
  Index limit_;
  Relaxation<Real> kernel_;
  DoubleBuffer<Real> u_;
  Sweep sweep_;
  std::vector<double> norms_;
  bool converged_ = false;
};

bool is_single(const Parameters& parameters) { return parameters.text("precision") == "single"; }

const Registration registration({
    .name = "jacobi",
    .summary = "Laplace's equation by Jacobi relaxation, as in NVIDIA's multi-GPU sample",
    .schema =
        {Key::integer("mesh.cells", "Values in x and y, boundary included")
             .list_of(2)
             .at_least(3)
             .at_most(longest_side),
         Key::choice("precision", {"single", "double"}, "Of the solution").by_default("single"),
         Key::integer("solver.max_iterations", "The run ends normally after so many")
             .at_least(1)
             .by_default(1000)
             .adjustable(),
         Key::real("solver.tolerance", "Or when the norm of the change is at most this")
             .at_least(0)
             .by_default(1e-8),
         Key::integer("solver.check_every", "Iterations between two tests of the norm")
             .at_least(1)
             .by_default(1),
         Key::choice("report", {"none", "sample", "csv"}, "Which of the sample's lines to print")
             .by_default("none")
             .adjustable(),
         sweep::depth_key()},
    .plan =
        [](const Parameters& parameters, const Communicator& /*comm*/) {
          return is_single(parameters) ? Jacobi<float>::plan(parameters)
                                       : Jacobi<double>::plan(parameters);
        },
    .create = [](const Parameters& parameters,
                 const Decomposition& mesh) -> std::unique_ptr<Simulation> {
      if (is_single(parameters)) return std::make_unique<Jacobi<float>>(parameters, mesh);
      return std::make_unique<Jacobi<double>>(parameters, mesh);
    },
    .enlarge =
        [](const Parameters& parameters, Index factor, Setting& keys) {
          keys.set("mesh.cells", enlarged(parameters.extent("mesh.cells"), factor));
        },
    .original_forms = {sample_form()},
});

}  // namespace
}  // namespace miniapp::jacobi
