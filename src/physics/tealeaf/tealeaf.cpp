// TeaLeaf: linear heat conduction in 2-D, with one implicit solve a step.

#include "core/log.hpp"
#include "core/plugin.hpp"
#include "physics/tealeaf/deck_form.hpp"
#include "physics/tealeaf/history.hpp"
#include "physics/tealeaf/report.hpp"
#include "physics/tealeaf/solver.hpp"

namespace miniapp::tealeaf {
namespace {

Plan plan(const Parameters& parameters, const Communicator& /*comm*/) {
  const Settings settings(parameters);
  return {.cells = settings.cells,
          .halo = Solver::halo(settings.solver),
          .bytes_per_cell = System::bytes_per_cell + Solver::bytes_per_cell(settings)};
}

class TeaLeaf : public Simulation {
public:
  TeaLeaf(const Parameters& parameters, const Decomposition& mesh)
      : settings_(parameters),
        system_(settings_, mesh, Solver::halo(settings_.solver)),
        solver_(settings_.solver, system_),
        report_(settings_, mesh.comm) {
    if (settings_.solver.method == Method::cg && parameters.text("solver.method") != "cg") {
      log::warn(parameters.origin("solver.preconditioner")
                    .say("multigrid runs inside CG, which takes the place of " +
                         parameters.text("solver.method")));
    }
  }

  Index advance(Index most) override {
    open_report();
    Index made = 0;
    for (; made < most && !finished(); ++made) make_step();
    return made;
  }

  /// TeaLeaf's own test, to the letter: it decides how many steps a deck makes.
  [[nodiscard]] bool finished() const override {
    return step() > 0 && (time_ + 1e-16 > settings_.end_time || step() >= settings_.end_step);
  }
  [[nodiscard]] double fraction_done() const override {
    const double by_steps = static_cast<double>(step()) / static_cast<double>(settings_.end_step);
    return step() == 0 ? 0 : std::min(std::max(by_steps, time_ / settings_.end_time), 1.0);
  }
  [[nodiscard]] double time() const override { return time_; }

  std::vector<Variable> variables() override {
    const std::vector<Axis> axes{
        Axis::uniform("y", "1", settings_.cells.y, settings_.y.first, settings_.y.width),
        Axis::uniform("x", "1", settings_.cells.x, settings_.x.first, settings_.x.width)};
    std::vector<Variable> all{
        {"temperature", "1", "Density times specific energy", axes, system_.u.slab(),
         Variable::output | Variable::checkpoint},
        {"density", "1", "Density", axes, system_.density.slab()},
        {"energy", "1", "Specific energy", axes, system_.specific_energy().slab()}};
    const std::vector<Variable> lists = history_.variables(system_.mesh.comm.is_root());
    all.insert(all.end(), lists.begin(), lists.end());
    return all;
  }

  void restore(const SavedState& saved) override {
    saved.read("temperature", system_.u.slab());
    history_.restore(saved);
    solver_.restore(history_.spectrum());
    for (Index made = 0; made < step(); ++made) time_ += settings_.time_step;
  }

  Results conclude() override {
    open_report();
    const FieldSummary sums = system_.summarise();
    std::optional<Check> check;
    if (settings_.expected_temperature) check = {sums.temperature, *settings_.expected_temperature};
    report_.close(step(), sums, check);
    return {.values = {{"volume", sums.volume},
                       {"mass", sums.mass},
                       {"internal_energy", sums.internal_energy},
                       {"temperature", sums.temperature},
                       {"iterations", history_.iterations()},
                       {"inner_iterations", history_.inner_iterations()}},
            .failed_check = check && !check->passes() ? check->complaint() : ""};
  }

private:
  [[nodiscard]] Index step() const { return history_.steps(); }

  /// Not in the constructor, which cannot know whether the run is a resumed one.
  void open_report() {
    if (report_.needs_opening()) report_.open(step(), system_.summarise());
  }

  void make_step() {
    report_.begin_step(step() + 1, time_);
    const Solve solve = solver_.solve();
    history_.add(solve);
    time_ += settings_.time_step;
    report_.end_step(solve);
    if (!solve.converged) complain_of(solve);
    if (report_.wants_summary(step())) report_.add_summary(step(), system_.summarise());
  }

  void complain_of(const Solve& solve) const {
    if (!std::isfinite(solve.error())) {
      throw RunError(
          fmt::format("step {}: the solve broke down with a NaN or an overflow after {} "
                      "iterations",
                      step(), solve.passes));
    }
    const std::string message = fmt::format(
        "step {}: the solve has not converged after {} iterations (error {:.3g}, tolerance {:.3g})",
        step(), solve.passes, solve.relative(solve.error()), settings_.solver.tolerance);
    if (settings_.solver.fails_at_limit) {
      throw RunError(message + "; raise solver.max_iterations, or set solver.at_limit to warn");
    }
    log::warn(message);
  }

  Settings settings_;
  System system_;
  Solver solver_;
  Report report_;
  History history_;
  double time_ = 0;
};

const Registration registration({
    .name = "tealeaf",
    .summary = "Implicit heat conduction, as in TeaLeaf",
    .schema = schema(),
    .plan = plan,
    .create = [](const Parameters& parameters, const Decomposition& mesh)
        -> std::unique_ptr<Simulation> { return std::make_unique<TeaLeaf>(parameters, mesh); },
    .enlarge = enlarge,
    .original_forms = {deck_form()},
});

}  // namespace
}  // namespace miniapp::tealeaf
