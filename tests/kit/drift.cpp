// A field that moves one cell a step along every axis of a periodic mesh, and so through the
// corners of the halo. It is written once for 2-D and 3-D. A cell starts as x + 100 y + 10000 z.

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>
#include <miniapp/series.hpp>

namespace miniapp::test {

template <int D>
void label_cells(const Field<double, D>& u, const DecompositionOf<D>& mesh) {
  const Box3 owned = to_3d(mesh.owned());
  for_each_cell(
      "drift: start", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        u(i, j, k) =
            static_cast<double>(owned.x0 + i + 100 * (owned.y0 + j) + 10000 * (owned.z0 + k));
      });
}

template <int D>
void drift(const Field<double, D>& from, const Field<double, D>& to, const BoxOf<D>& local) {
  for_each_cell(
      "drift: move", local,
      KOKKOS_LAMBDA(int i, int j, int k) { to(i, j, k) = from(i - 1, j - 1, k - 1); });
}

template <int D>
double total_of(const Field<double, D>& u, const DecompositionOf<D>& mesh) {
  return sum_over_cells<1>(
      "drift: total", mesh, KOKKOS_LAMBDA(int i, int j, int k) { return Terms<1>{u(i, j, k)}; })[0];
}

template <int D>
class Drift : public Simulation {
public:
  Drift(const Parameters& parameters, const DecompositionOf<D>& mesh)
      : steps_(parameters.integer("steps")),
        mesh_(mesh),
        u_("u", mesh, 1),
        exchange_(mesh, 1, halo::Corners::with),
        probe_(mesh, {SamplePointOf<D>{}}, steps_) {
    label_cells(u_.current, mesh);
  }

  Index advance(Index /*most*/) override {
    exchange_({u_.current});
    drift(u_.current, u_.spare, mesh_.local());
    u_.swap();
    probe_.record(done_++, u_.current);
    return 1;
  }

  [[nodiscard]] bool finished() const override { return done_ == steps_; }
  [[nodiscard]] double fraction_done() const override {
    return time() / static_cast<double>(steps_);
  }
  [[nodiscard]] double time() const override { return static_cast<double>(done_); }
  Results conclude() override { return {.values = {{"total", total_of(u_.current, mesh_)}}}; }

  std::vector<Variable> variables() override {
    // Each axis has its own start and spacing, so that a reader cannot mistake one for another.
    std::vector<Axis> axes;
    for (int axis = D - 1; axis >= 0; --axis) {
      axes.push_back(Axis::uniform(std::string(1, "xyz"[axis]), "m", mesh_.cells()[axis], -axis,
                                   0.5 * (axis + 1)));
    }
    return {{"u", "1", "Where each cell started", axes, u_.current.slab(),
             Variable::output | Variable::checkpoint},
            probe_.variable("probe", "1", "The first cell", Axis::counting("time", done_),
                            Axis::counting("point", 1))};
  }

  void restore(const SavedState& saved) override {
    saved.read("u", u_.current.slab());
    probe_.restore(saved, "probe");
    done_ = saved.step();
  }

private:
  Index steps_;
  DecompositionOf<D> mesh_;
  DoubleBuffer<double, D> u_;
  halo::Exchange<double, D> exchange_;
  TimeSeries<double, D> probe_;
  Index done_ = 0;
};

namespace {

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& /*comm*/) {
  return {.cells = parameters.extent<D>("mesh.cells"),
          .periodic = from_3d<D>(Periodicity3{true, true, true}),
          .halo = 1,
          .bytes_per_cell = 2 * sizeof(double),
          .split_rows_only = parameters.flag("layers")};
}

void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  if (parameters.dimensions() == 3) {
    keys.set("mesh.cells", enlarged(parameters.extent<3>("mesh.cells"), factor));
  } else {
    keys.set("mesh.cells", enlarged(parameters.extent<2>("mesh.cells"), factor));
  }
}

const Registration registration({
    .name = "drift",
    .summary = "Moves a field along the diagonal",
    .schema = {Key::integer("mesh.cells", "Cells along each axis").list_of(2, 3).at_least(1),
               Key::integer("steps", "Number of steps").at_least(1),
               Key::flag("layers", "Split the mesh along its last axis alone").by_default(false)},
    .plan = plan<2>,
    .create = std::make_unique<Drift<2>, const Parameters&, const Decomposition&>,
    .enlarge = enlarge,
    .plan3 = plan<3>,
    .create3 = std::make_unique<Drift<3>, const Parameters&, const Decomposition3&>,
});

}  // namespace
}  // namespace miniapp::test
