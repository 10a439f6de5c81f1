// The Gray-Scott reaction U + 2V → 3V, with diffusion, on a periodic mesh of unit cells.

#include <miniapp/plugin.hpp>
#include <miniapp/sweep.hpp>

namespace gray_scott {

using namespace miniapp;

/// One explicit step of unit length.
struct Reaction {
  using Real = double;
  enum Fields { u, v };
  static constexpr int sums = 0;
  static constexpr std::array roles{sweep::Role::evolving, sweep::Role::evolving};
  static constexpr std::array stages{
      sweep::Stage().reads(u, sweep::cross).reads(v, sweep::cross).writes(u).writes(v)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 3, .cpu_depth = 8, .gpu_warps = 12};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const auto laplacian = [&](int f) {
      return cell.west(f) + cell.east(f) + cell.south(f) + cell.north(f) - 4 * cell(f);
    };
    const double rate = cell(u) * cell(v) * cell(v);
    cell.set(u, cell(u) + 0.16 * laplacian(u) - rate + feed * (1 - cell(u)));
    cell.set(v, cell(v) + 0.08 * laplacian(v) + rate - (feed + kill) * cell(v));
  }

  double feed;
  double kill;
};

using Sweep = sweep::Sweep<Reaction>;

int depth(const Parameters& parameters) { return parameters.integer("sweep.depth"); }

void seed(const Field<double>& u, const Field<double>& v, const Decomposition& mesh) {
  const Box square = Box{-8, 8, -6, 6}.shifted(mesh.cells().x / 2, mesh.cells().y / 2);
  const Box local = square.relative_to(mesh.owned());
  for_each_cell(
      "gray-scott: seed", mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        u(i, j) = local.contains(i, j) ? 0.5 : 1.0;
        v(i, j) = local.contains(i, j) ? 0.25 : 0.0;
      });
}

double mean(const Field<double>& field, const Decomposition& mesh) {
  const Terms<1> total = sum_over_cells<1>(
      "gray-scott: mean", mesh, KOKKOS_LAMBDA(int i, int j) { return Terms<1>{field(i, j)}; });
  return total[0] / box_of(mesh.cells()).cells();
}

class GrayScott : public Simulation {
public:
  GrayScott(const Parameters& parameters, const Decomposition& mesh)
      : mesh_(mesh),
        steps_(parameters.integer("steps")),
        reaction_{parameters.real("feed"), parameters.real("kill")},
        u_("u", mesh, Sweep::halo(depth(parameters))),
        v_("v", mesh, Sweep::halo(depth(parameters))),
        sweep_("gray-scott: react", mesh, depth(parameters)) {
    seed(u_.current, v_.current, mesh);
  }

  Index advance(Index most) override {
    const Index made = sweep_.advance(reaction_, {u_, v_}, std::min(most, steps_ - done_)).sweeps;
    done_ += made;
    return made;
  }

  [[nodiscard]] bool finished() const override { return done_ >= steps_; }
  [[nodiscard]] double fraction_done() const override { return time() / steps_; }
  [[nodiscard]] double time() const override { return done_; }

  std::vector<Variable> variables() override {
    const std::vector axes{Axis::uniform("y", "1", mesh_.cells().y, 0, 1),
                           Axis::uniform("x", "1", mesh_.cells().x, 0, 1)};
    const unsigned uses = Variable::output | Variable::checkpoint;
    return {{"u", "1", "Concentration of U", axes, u_.current.slab(), uses},
            {"v", "1", "Concentration of V", axes, v_.current.slab(), uses}};
  }

  void restore(const SavedState& saved) override {
    saved.read("u", u_.current.slab());
    saved.read("v", v_.current.slab());
    done_ = saved.step();
  }

  Results conclude() override { return {.values = {{"mean_v", mean(v_.current, mesh_)}}}; }

private:
  Decomposition mesh_;
  Index steps_;
  Index done_ = 0;
  Reaction reaction_;
  DoubleBuffer<double> u_;
  DoubleBuffer<double> v_;
  Sweep sweep_;
};

const Registration registration({
    .name = "gray_scott",
    .summary = "Gray-Scott reaction and diffusion",
    .schema =
        {Key::integer("mesh.cells", "In x and y").list_of(2).at_least(1).at_most(longest_side),
         Key::integer("steps", "Of unit length").at_least(1).adjustable(),
         Key::real("feed", "Supply of U").at_least(0).at_most(0.1).by_default(0.035),
         Key::real("kill", "Removal of V").at_least(0).at_most(0.1).by_default(0.062),
         sweep::depth_key()},
    .plan = [](const Parameters& parameters, const Communicator& /*comm*/) -> Plan {
      return {.cells = parameters.extent("mesh.cells"),
              .periodic = {.x = true, .y = true},
              .halo = Sweep::halo(depth(parameters)),
              .bytes_per_cell = 4 * sizeof(double),
              .stride = Sweep::depth(depth(parameters))};
    },
    .create = std::make_unique<GrayScott, const Parameters&, const Decomposition&>,
    .enlarge =
        [](const Parameters& parameters, Index factor, Setting& keys) {
          keys.set("mesh.cells", enlarged(parameters.extent("mesh.cells"), factor));
        },
});

}  // namespace gray_scott
