// The physics `heat` solves conduction problems in physical units, in 2-D and 3-D. model.hpp states
// the equation.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <optional>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>
#include <miniapp/series.hpp>

#include "heat/logbook.hpp"
#include "heat/model.hpp"

namespace miniapp::heat {
namespace {

template <int D>
std::vector<SamplePointOf<D>> sample_points(const Case& problem) {
  std::vector<SamplePointOf<D>> points;
  for (const Probe& probe : problem.probes) {
    const auto [x, y, z] = probe.cell;
    if constexpr (D == 3) {
      points.push_back({x, y, z});
    } else {
      points.push_back({x, y});
    }
  }
  return points;
}

template <int D>
class Heat : public Simulation {
public:
  Heat(std::shared_ptr<const Case> problem, const DecompositionOf<D>& mesh)
      : case_(std::move(problem)),
        mesh_(mesh),
        model_(*case_, mesh),
        logbook_(*case_),
        probes_(series_from(0, 0)) {
    record(0, 0, 0);
  }

  Index advance(Index most) override {
    Index made = 0;
    for (; made < most && !finished(); ++made) make_step();
    return made;
  }

  [[nodiscard]] bool finished() const override {
    return case_->clock.is_finished(logbook_.steps(), time());
  }
  [[nodiscard]] double fraction_done() const override {
    if (finished()) return 1;
    const auto steps = static_cast<double>(logbook_.steps());
    return std::max(steps / static_cast<double>(case_->clock.max_steps), time() / case_->clock.end);
  }
  [[nodiscard]] double time() const override { return logbook_.time(); }

  std::vector<Variable> variables() override {
    const std::vector<Axis> axes = case_->grid.output_axes("m");
    std::vector<Variable> all{{"temperature", "K", "Temperature", axes, model_.temperature().slab(),
                               Variable::output | Variable::checkpoint}};
    if (finished()) {
      settle();
      all.push_back({"conductivity", "W/(m K)", "Thermal conductivity", axes,
                     model_.right_hand_side().slab(), Variable::result});
    }
    std::ranges::move(logbook_.variables(mesh_.comm.is_root()), std::back_inserter(all));
    if (!case_->probes.empty()) all.push_back(probe_variable());
    return all;
  }

  void restore(const SavedState& saved) override {
    saved.read("temperature", model_.temperature().slab());
    logbook_.restore(saved);
    if (case_->clock.is_past_end(logbook_.steps(), time())) {
      throw InputError({}, fmt::format("time.end or time.max_steps ends the run before the {} "
                                       "steps already made",
                                       logbook_.steps()));
    }
    probes_ = series_from(logbook_.steps(), time());
    if (!case_->probes.empty()) probes_.restore(saved, "probe_temperature");
  }

  Results conclude() override {
    const Totals& totals = settle();
    Results results{.values = {{"min_temperature", totals.least_temperature},
                               {"max_temperature", totals.greatest_temperature},
                               {"mean_temperature", totals.mean_temperature},
                               {"heat_generated", totals.generated},
                               {"heat_lost_to_cooling", totals.cooled},
                               {"iterations", logbook_.iterations()},
                               {"residual", logbook_.residual()}},
                    .tables = {{"boundaries", boundary_table()}, {"probes", probe_table()}}};
    if (!case_->clock.is_steady) {
      results.values.emplace_back("time", time());
      results.values.emplace_back("stored_heat", totals.stored);
    }
    return results;
  }

private:
  [[nodiscard]] TimeSeries<double, D> series_from(Index steps, double now) const {
    const auto steps_left = static_cast<Index>(case_->clock.steps_left(steps, now));
    return {mesh_, sample_points<D>(*case_), 1 + steps + steps_left};
  }

  void make_step() {
    const Clock::Step step = case_->clock.step_from(time());
    const solve::Result result = model_.step(step.length);
    const solve::Convergence& solve = result.convergence;
    const auto failure = [&](const std::string& message) {
      return RunError(fmt::format("step {}: {}", logbook_.steps() + 1, message));
    };
    if (!std::isfinite(solve.error()) || !std::isfinite(result.residual)) {
      throw failure(
          fmt::format("the solve broke down with a NaN or an overflow after {} iterations{}",
                      solve.passes, hint()));
    }
    if (!solve.converged) {
      throw failure(fmt::format(
          "the solve has not converged after {} iterations (error {:.3g}, tolerance {:.3g}); raise "
          "solver.max_iterations{}",
          solve.passes, solve.relative(solve.error()), case_->tolerance, hint()));
    }
    record(step.end, solve.passes, solve.relative(result.residual));
    if (!case_->clock.is_steady) return;
    logbook_.add_course(solve);
    check_balance(solve.first_residual());
  }

  /// In a steady state, as much heat leaves as enters. CG can meet its tolerance without that, if
  /// rounding has parted its residual from the true one.
  void check_balance(double first_residual) {
    const Totals& totals = settle();
    double net = totals.generated - totals.cooled;
    double gross = totals.gross_generated + std::abs(totals.cooled);
    for (int side = 0; side < 2 * D; ++side) {
      net += logbook_.flow(side);
      gross += std::abs(logbook_.flow(side));
    }
    // The net is V Σ r, and |Σ r| ≤ √N ‖r‖.
    const UniformGrid& grid = case_->grid;
    const double within_tolerance =
        grid.cell_volume() * std::sqrt(grid.count()) * case_->tolerance * first_residual;
    constexpr double allowance = 1e-4;
    if (std::abs(net) <= allowance * gross + within_tolerance) return;
    log::warn(
        fmt::format("the temperatures may be wrong: the heat balance is off by {:.2g} %, "
                    "since the coefficients go beyond what double precision resolves",
                    100 * std::abs(net) / gross));
  }

  [[nodiscard]] const char* hint() const {
    return case_->clock.is_steady
               ? "; a heated part that conducts to no boundary has no steady state"
               : "";
  }

  void record(double now, Index iterations, double residual) {
    logbook_.add(now, iterations, residual, model_.boundary_flows());
    probes_.record(logbook_.steps(), model_.temperature());
  }

  /// Works out the final figures and the conductivity, once the solver's fields are free.
  const Totals& settle() {
    if (!totals_) {
      totals_ = model_.totals();
      model_.load_conductivity();
    }
    return *totals_;
  }

  Variable probe_variable() {
    std::vector<std::string> names(case_->probes.size());
    std::ranges::transform(case_->probes, names.begin(), &Probe::name);
    Variable series = probes_.variable("probe_temperature", "K", "Temperature at each probe",
                                       logbook_.time_axis(), Axis::labelled("probe", names));
    series.uses = logbook_.uses_of_series();
    return series;
  }

  [[nodiscard]] std::vector<Results::Record> boundary_table() const {
    const UniformGrid& grid = case_->grid;
    std::vector<Results::Record> table;
    for (int side = 0; side < 2 * D; ++side) {
      const int axis = side / 2;
      if (case_->is_periodic(axis)) continue;
      const double length = grid.axes.at(axis).width * static_cast<double>(grid.cells[axis]);
      const double area = grid.cell_volume() * grid.count() / length;
      table.push_back({{"side", side_names.at(side)},
                       {"heat_flow", logbook_.flow(side)},
                       {"mean_flux", logbook_.flow(side) / area}});
      if (!case_->clock.is_steady) table.back().emplace_back("heat", logbook_.heat(side));
    }
    return table;
  }

  [[nodiscard]] std::vector<Results::Record> probe_table() {
    const std::span<double> samples = probes_.gathered(logbook_.steps() + 1);
    std::vector<Results::Record> table;
    if (!mesh_.comm.is_root()) return table;
    for (const double temperature : samples.last(case_->probes.size())) {
      const Probe& probe = case_->probes[table.size()];
      std::vector<double> centre(D);
      for (int axis = 0; axis < D; ++axis) {
        centre[axis] = case_->grid.axes.at(axis).centre(probe.cell.at(axis));
      }
      table.push_back({{"name", probe.name}, {"at", centre}, {"temperature", temperature}});
    }
    return table;
  }

  std::shared_ptr<const Case> case_;
  DecompositionOf<D> mesh_;
  Model<D> model_;
  Logbook logbook_;
  TimeSeries<double, D> probes_;
  std::optional<Totals> totals_;
};

/// Reads every value of the files once, with the planes or rows shared among the ranks.
template <int D>
std::vector<std::string> check_files(const Case& problem, const Communicator& comm) {
  const Box3 all = box_of(problem.grid.cells);
  const std::vector<Index> cuts = even_cuts(all.size(D - 1), comm.size());
  const Box3 share = all.with(D - 1, cuts[comm.rank()], cuts[comm.rank() + 1]);
  comm.share_failure([&] {
    for (const Distribution& distribution : problem.distributions) {
      if (!distribution.file) continue;
      for (const Box3& band : bands_of(share)) std::ignore = distribution.file->read(band);
    }
  });
  return {};
}

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& comm) {
  std::shared_ptr<const Case> problem;
  comm.share_failure([&] { problem = std::make_shared<Case>(parameters); });
  PeriodicityOf<D> periodic{};
  for (int axis = 0; axis < D; ++axis) periodic[axis] = problem->is_periodic(axis);
  const double rows = 1 + problem->clock.steps_left(0, 0);
  const double samples = rows * static_cast<double>(sizeof(double) * problem->probes.size());
  return {.cells = from_3d<D>(problem->grid.cells),
          .periodic = periodic,
          .halo = Model<D>::halo,
          .bytes_per_cell = Model<D>::bytes_per_cell(*problem),
          .bytes_per_rank = samples,
          .rehearse = [problem, comm] { return check_files<D>(*problem, comm); },
          .host_bytes_per_rank = samples + rows * Logbook::bytes_per_row(*problem),
          .create =
              [problem](const DecompositionOf<D>& mesh) {
                return std::make_unique<Heat<D>>(problem, mesh);
              }};
}

/// Adds cells of the same size. The states and probes stay where they are.
void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  if (factor == 1) return;
  if (parameters.has("files")) {
    parameters.refuse("files", "fix the size of the mesh, so this case cannot be enlarged");
  }
  UniformGrid(parameters, 1).enlarge(factor, keys);
}

const Registration registration({
    .name = "heat",
    .summary = "Steady and transient heat conduction, with sources and boundary conditions",
    .schema = schema(),
    .plan = plan<2>,
    .enlarge = enlarge,
    .plan3 = plan<3>,
});

}  // namespace
}  // namespace miniapp::heat
