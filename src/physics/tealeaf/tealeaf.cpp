// TeaLeaf solves linear heat conduction in 2-D or 3-D, with no flux through the boundary:
//
//     ∂u/∂t = ∇·(c ∇u),    u = ρe
//
// Each backward Euler step solves one linear system, which solvers/system.hpp states.

#include <memory>
#include <utility>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "tealeaf/history.hpp"
#include "tealeaf/legacy/deck_form.hpp"
#include "tealeaf/legacy/report.hpp"
#include "tealeaf/legacy/vtk_files.hpp"
#include "tealeaf/solvers/solver.hpp"
#include "tealeaf/warnings.hpp"

namespace miniapp::tealeaf {
namespace {

template <int D>
std::vector<Box3> subdomains_of(const DecompositionOf<D>& mesh) {
  return mesh.comm.all_gather(std::vector{to_3d(mesh.owned())});
}

template <int D>
class TeaLeaf : public Simulation {
public:
  TeaLeaf(Settings settings, const DecompositionOf<D>& mesh)
      : settings_(std::move(settings)),
        report_(settings_, mesh.comm),
        vtk_files_(settings_, mesh.comm, subdomains_of(mesh)),
        system_(settings_, mesh, Solver<D>::halo(settings_.solver)),
        solver_(settings_, system_) {}

  Index advance(Index most) override {
    open_report();
    if (step() == 0 && vtk_files_.is_wanted()) write_vtk_files();
    Index made = 0;
    for (; made < most && !finished(); ++made) make_step();
    return made;
  }

  [[nodiscard]] bool finished() const override { return ends_after(step()); }
  [[nodiscard]] double fraction_done() const override {
    const double by_steps = static_cast<double>(step()) / static_cast<double>(settings_.end_step);
    return step() == 0 ? 0 : std::min(std::max(by_steps, time_ / settings_.end_time), 1.0);
  }
  [[nodiscard]] double time() const override { return time_; }

  std::vector<Variable> variables() override {
    const std::vector<Axis> axes = settings_.grid.output_axes("1");
    std::vector<Variable> all{
        {"temperature", "1", "Density times specific energy", axes, system_.u.slab(),
         Variable::output | Variable::checkpoint},
        {"density", "1", "Density", axes, system_.density().slab()},
        {"energy", "1", "Specific energy", axes, system_.specific_energy().slab()}};
    const std::vector<Variable> lists = history_.variables(system_.mesh.comm.is_root());
    all.insert(all.end(), lists.begin(), lists.end());
    return all;
  }

  void restore(const SavedState& saved) override {
    saved.read("temperature", system_.u.slab());
    history_.restore(saved);
    solver_.restore(history_.spectrum());
    for (Index made = 0; made < step(); ++made) {
      if (ends_after(made)) {
        throw InputError({}, fmt::format("time.end or time.max_steps ends the run before the {} "
                                         "steps already made",
                                         step()));
      }
      time_ += settings_.time_step;
    }
    vtk_files_.resume(step());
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
                       {"inner_iterations", history_.inner_iterations()},
                       {"solver", name_of(method_that_ran())},
                       {"preconditioner", name_of(settings_.solver.preconditioning)}},
            .failed_check = check && !check->passes() ? check->complaint() : ""};
  }

private:
  /// This is TeaLeaf's own test to the letter, since it decides how many steps a deck makes.
  [[nodiscard]] bool ends_after(Index steps) const {
    return steps > 0 && (time_ + 1e-16 > settings_.end_time || steps >= settings_.end_step);
  }

  [[nodiscard]] Index step() const { return history_.steps(); }

  /// CG may finish every solve before Chebyshev or PPCG is due to take over.
  [[nodiscard]] Method method_that_ran() const {
    const Method method = settings_.solver.method;
    return method == Method::jacobi || history_.spectrum().is_known() ? method : Method::cg;
  }

  /// The constructor cannot do this, since it does not know whether the run is a resumed one.
  void open_report() {
    if (report_.needs_opening()) report_.open(step(), system_.summarise());
  }

  void make_step() {
    report_.begin_step(step() + 1, time_);
    const Outcome outcome = solver_.solve();
    history_.add(outcome.solve);
    count_flops(outcome.solve);
    time_ += settings_.time_step;
    report_.end_step(outcome.solve, outcome.audit.residual, outcome.predicted_passes);
    judge(outcome);
    if (report_.wants_summary(step())) report_.add_summary(step(), system_.summarise());
    if (vtk_files_.is_due(step()) || (vtk_files_.is_wanted() && finished())) write_vtk_files();
  }

  /// Only plain CG has an agreed count: the stencil's 2D + 1 products and their sum, two dot
  /// products and three vector updates.
  void count_flops(const Solve& solve) const {
    const SolverSettings& solver = settings_.solver;
    if (solver.method != Method::cg || solver.preconditioning != Preconditioning::none) return;
    const int each = 4 * settings_.grid.dimensions + 1 + 2 * 2 + 3 * 2;
    traffic().flops += each * static_cast<double>(solve.passes) *
                       static_cast<double>(system_.mesh.owned().cells());
  }

  void write_vtk_files() {
    vtk_files_.write(
        step(), {system_.density().slab(), system_.specific_energy().slab(), system_.u.slab()});
  }

  void judge(const Outcome& outcome) {
    const Solve& solve = outcome.solve;
    if (!std::isfinite(solve.error()) || !std::isfinite(outcome.audit.residual)) {
      throw RunError(at_step(fmt::format(
          "the solve broke down with a NaN or an overflow after {} iterations", solve.passes)));
    }
    if (!solve.converged) {
      complain_of_limit(outcome);
    } else if (!outcome.is_accepted) {
      complain_of_audit(outcome);
    } else if (outcome.added_passes > 0 && !std::exchange(has_restarted_, true)) {
      log::info(at_step(fmt::format(
          "the tolerance was met too early, so the solve went on for {} iterations; later steps "
          "may too",
          outcome.added_passes)));
    }
  }

  void complain_of_limit(const Outcome& outcome) {
    const Solve& solve = outcome.solve;
    const double steps_left = settings_.steps() - static_cast<double>(step());
    const std::string message = at_step(fmt::format(
        "the solve has not converged after {} iterations (error {:.3g}, tolerance {:.3g}); {}",
        solve.passes, solve.relative(solve.error()), settings_.solver.tolerance,
        solver_.auditor().advice_at_limit(solve, outcome.audit, steps_left)));
    if (settings_.solver.fails_at_limit) throw RunError(message + go_on_advice);
    report_.warn(message);
  }

  void complain_of_audit(const Outcome& outcome) {
    const SolverSettings& solver = settings_.solver;
    const std::string message =
        at_step(Auditor::complaint(outcome.audit, outcome.solve.first_residual()));
    if (!solver.restarts) {
      report_.warn(message +
                   "; lower the tolerance, or add --set solver.at_false_convergence=restart");
    } else if (outcome.solve.passes < solver.max_iterations) {
      throw RunError(message +
                     "; restarts did not mend it, so shorten time.step or use another solver");
    } else if (solver.fails_at_limit) {
      throw RunError(message + "; raise solver.max_iterations" + go_on_advice);
    } else {
      report_.warn(message + "; raise solver.max_iterations");
    }
  }

  [[nodiscard]] std::string at_step(const std::string& message) const {
    return fmt::format("step {}: {}", step(), message);
  }

  static constexpr const char* go_on_advice = "; with solver.at_limit set to warn, the run goes on";

  Settings settings_;
  /// The report comes before the fields, so that a log that cannot be written is found at once.
  Report report_;
  VtkFiles vtk_files_;
  System<D> system_;
  Solver<D> solver_;
  History history_;
  double time_ = 0;
  bool has_restarted_ = false;
};

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& comm) {
  const Settings settings(parameters);
  if (settings.report.is_wanted) comm.on_root([&] { require_not_an_input(settings.report.file); });
  warn_of_unused_keys(parameters, settings);
  return {.cells = from_3d<D>(settings.grid.cells),
          .halo = Solver<D>::halo(settings.solver),
          .bytes_per_cell =
              System<D>::bytes_per_cell(settings.solver) + Solver<D>::bytes_per_cell(settings),
          .host_bytes_per_rank = History::bytes(settings),
          .create = [settings](const DecompositionOf<D>& mesh) {
            return std::make_unique<TeaLeaf<D>>(settings, mesh);
          }};
}

const Registration registration({
    .name = "tealeaf",
    .summary = "Implicit heat conduction, as in TeaLeaf",
    .schema = schema(),
    .plan = plan<2>,
    .enlarge = enlarge,
    .original_forms = {deck_form()},
    .plan3 = plan<3>,
});

}  // namespace
}  // namespace miniapp::tealeaf
