// Laplace's equation by Jacobi relaxation: fixed values at the two sides, and periodic in y or, in
// 3-D, zero on the other faces. The decomposition covers the interior, and the boundary lies in its
// ghost cells.

#include <numbers>

#include <miniapp/plugin.hpp>

#include "jacobi/eigenmode.hpp"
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
void set_sides(const Field3<Real>& u, const Decomposition3& mesh, Sides /*use*/) {
  const Box3 owned = mesh.owned();
  const Extent3 interior = mesh.cells();
  for (const Index x : {Index{-1}, interior.x}) {
    const Box3 side = box_of(interior).with(0, x, x + 1);
    for_each_cell(
        "jacobi: sides", side.clipped_to(owned.grown(u.halo())).relative_to(owned),
        KOKKOS_LAMBDA(int i, int j, int k) {
          const double y = 2 * std::numbers::pi * (owned.y0 + j + 1) / (interior.y + 1);
          const double z = 2 * std::numbers::pi * (owned.z0 + k + 1) / (interior.z + 1);
          u(i, j, k) = static_cast<Real>(math::sin(y) * math::sin(z));
        });
  }
}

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
    fill_sides(u_.spare, Sides::for_sweep);
  }

  Index advance(Index most) override {
    fill_sides(u_.current, Sides::for_sweep);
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
    fill_sides(u_.current, Sides::for_output);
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
    norms_ = saved.read_list<double>("norm");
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
  void fill_sides(const Field<Real, D>& u, Sides use) const {
    if (!is_eigenmode()) set_sides(u, mesh_, use);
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
  Sweep sweep_;
  std::vector<double> norms_;
  bool converged_ = false;
};

bool is_single(const Parameters& parameters) { return parameters.text("precision") == "single"; }

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& /*comm*/) {
  return is_single(parameters) ? Jacobi<float, D>::plan(parameters)
                               : Jacobi<double, D>::plan(parameters);
}

template <int D>
std::unique_ptr<Simulation> create(const Parameters& parameters, const DecompositionOf<D>& mesh) {
  if (is_single(parameters)) return std::make_unique<Jacobi<float, D>>(parameters, mesh);
  return std::make_unique<Jacobi<double, D>>(parameters, mesh);
}

void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  if (parameters.dimensions() == 3) {
    keys.set("mesh.cells", enlarged(parameters.extent<3>("mesh.cells"), factor));
  } else {
    keys.set("mesh.cells", enlarged(parameters.extent<2>("mesh.cells"), factor));
  }
}

const Registration registration({
    .name = "jacobi",
    .summary = "Laplace's equation by Jacobi relaxation, as in NVIDIA's multi-GPU sample",
    .schema =
        {Key::integer("mesh.cells", "Values in x, y and optionally z, boundary included")
             .list_of(2, 3)
             .at_least(3)
             .at_most(longest_side),
         Key::choice("problem", {"sides", "eigenmode"},
                     "A sine on the sides, or one that decays inside and is checked")
             .by_default("sides"),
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
    .plan = plan<2>,
    .create = create<2>,
    .enlarge = enlarge,
    .original_forms = {sample_form()},
    .plan3 = plan<3>,
    .create3 = create<3>,
});

}  // namespace
}  // namespace miniapp::jacobi
