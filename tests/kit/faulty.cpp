// A field that moves one cell a step, in a plug-in that can make the usual mistakes.

#include <csignal>
#include <limits>
#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::test {

constexpr Index steps = 4;

void number_cells(const Field<double>& u, const Box& local, const Box& numbers) {
  for_each_cell(
      "faulty: start", local,
      KOKKOS_LAMBDA(int i, int j) { u(i, j) = numbers.x0 + i + 100.0 * (numbers.y0 + j); });
}

void move(const DoubleBuffer<double>& u, const Field<double>& source, const Box& local) {
  const Field<double> from = u.current;
  const Field<double> to = u.spare;
  for_each_cell(
      "faulty: move", local,
      KOKKOS_LAMBDA(int i, int j) { to(i, j) = from(i, j - 1) + source(i, j - 1); });
}

class Faulty : public Simulation {
public:
  Faulty(const Parameters& parameters, const Decomposition& mesh)
      : fault_(parameters.text("fault")),
        mesh_(mesh),
        u_("u", mesh, 1),
        source_("source", mesh, 1),
        exchange_(mesh, 1, halo::Corners::without) {
    number_cells(u_.current, mesh.local(), fault_ == "uses_local_index" ? Box{} : mesh.owned());
    // The source is zero, so only poison shows whether its ghost cells were filled.
    if (fault_ != "reads_unfilled_ghosts") exchange_({source_});
    if (fault_ == "gives_nan") source_.fill(std::numeric_limits<double>::quiet_NaN());
  }

  Index advance(Index /*most*/) override {
    if (done_ == 1 && mesh_.comm.rank() == mesh_.comm.size() - 1) fail_alone();
    exchange_.start({u_.current});
    if (fault_ != "hurries_overlap" || !mesh_.options.overlap) exchange_.finish();
    move(u_, source_, mesh_.local());
    exchange_.finish();
    u_.swap();
    ++done_;
    return 1;
  }

  [[nodiscard]] bool finished() const override { return done_ == steps; }
  [[nodiscard]] double fraction_done() const override { return time() / steps; }
  [[nodiscard]] double time() const override { return done_; }
  Results conclude() override { return {.values = {{"moves", done_ - forgotten_}}}; }

  std::vector<Variable> variables() override {
    const std::vector axes{Axis::counting("y", mesh_.cells().y),
                           Axis::counting("x", mesh_.cells().x)};
    return {{"u", "1", "", axes, u_.current.slab(), Variable::result | Variable::checkpoint}};
  }

  void restore(const SavedState& saved) override {
    if (fault_ != "forgets_state") saved.read("u", u_.current.slab());
    done_ = saved.step();
    if (fault_ == "forgets_results") forgotten_ = done_;
  }

private:
  void fail_alone() const {
    if (fault_ == "throws") throw RunError("this rank gives up");
    if (fault_ == "runs_out_of_memory") throw std::bad_alloc();
    if (fault_ == "dies") std::raise(SIGKILL);
  }

  std::string fault_;
  Decomposition mesh_;
  DoubleBuffer<double> u_;
  Field<double> source_;
  halo::Exchange<double> exchange_;
  Index done_ = 0;
  Index forgotten_ = 0;
};

const Registration registration({
    .name = "faulty",
    .summary = "Goes wrong on request",
    .schema = {Key::text("fault", "What goes wrong")},
    .plan = [](const Parameters& /*parameters*/, const Communicator& /*comm*/) -> Plan {
      return {.cells = {12, 12}, .periodic = {.x = true}, .halo = 1};
    },
    .create = std::make_unique<Faulty, const Parameters&, const Decomposition&>,
});

}  // namespace miniapp::test
