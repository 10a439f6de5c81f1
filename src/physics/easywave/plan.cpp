#include "easywave/plan.hpp"

#include <algorithm>
#include <memory>

#include <miniapp/device.hpp>

#include "easywave/balance/balancing.hpp"
#include "easywave/keys.hpp"
#include "easywave/legacy/original_files.hpp"
#include "easywave/nests/plan.hpp"
#include "easywave/ocean/time_step.hpp"
#include "easywave/relief/load_balance.hpp"
#include "easywave/source/source.hpp"
#include "easywave/tsunami.hpp"

namespace miniapp::easywave {
namespace {

/// Estimates the time step from a few rows of the grid. Only the memory estimate depends on it, so
/// a sample of at most 2 million nodes is enough.
double likely_step(const Parameters& parameters, const Relief& relief) {
  const io::Lattice& grid = relief.lattice();
  StepLimits limits(parameters, grid);
  constexpr Index rows_sampled = 32;
  constexpr Index most_columns = Index{1} << 16;
  for (Index y = 0; y < grid.nodes.y; y += ceil_divide(grid.nodes.y, rows_sampled)) {
    const Box row{0, std::min(grid.nodes.x, most_columns), y, y + 1};
    limits.include(depth_of({row, relief.window().read(row)}, parameters), row);
  }
  return limits.wanted();
}

/// Adds the memory for the uplifts and the time series. In the worst case one rank owns the whole
/// source, and the root always gathers every point's series.
void add_source_and_series(Plan& plan, Inputs& inputs, const Timetable& timetable,
                           const Communicator& comm) {
  const Source::Size source = Source::size(inputs, comm);
  const auto phases = static_cast<double>(Rupture(inputs.timings(), timetable).phases().size());
  const double cells = static_cast<double>(box_of(plan.cells).cells()) / comm.size();
  const double series = Records::series_bytes(inputs, timetable);
  plan.bytes_per_rank = phases * sizeof(float) * std::min<double>(source.moved, cells);
  plan.bytes_per_rank += series / comm.size();
  // Without rebalancing, the lattice is freed before the fields are made.
  const double lattice = Source::bytes_per_node * static_cast<double>(source.lattice);
  const double fields = device::is_gpu() || may_rebalance(inputs.parameters(), comm)
                            ? 0
                            : plan.bytes_per_cell * cells;
  plan.host_bytes_per_rank = std::max(lattice - fields, series);
}

/// Reads the grid a band at a time, to choose the step and to see that the source moves the sea.
std::vector<std::string> dry_run(Inputs& inputs, const Communicator& comm) {
  const Parameters& parameters = inputs.parameters();
  const io::Lattice& grid = inputs.grid();
  // One core reads this many nodes in about 20 s, and a dry run should not take longer.
  constexpr Index most_nodes = Index{1} << 30;
  if (box_of(grid.nodes).cells() > most_nodes) {
    return {
        fmt::format("the step and the source are not checked on more than {} nodes", most_nodes)};
  }
  Source source(inputs, comm, Processor::host);
  StepLimits limits(parameters, grid);
  comm.share_failure([&] {
    const Relief& relief = inputs.relief();
    for (const Box& band : bands_of(Partition(grid.nodes, {1, comm.size()}).box(comm.rank()))) {
      const Patch depth = depth_of(relief.read_around(band, 1), parameters);
      limits.include(depth, band);
      source.detect_effect(depth, band);
    }
  });
  limits.reduce(comm);
  const Timetable timetable(parameters, limits.checked());
  source.check_effect();
  return {
      fmt::format("{} steps of {:g} s, where any below {:.4g} s is stable; the ground moves by "
                  "up to {:.3g} m",
                  timetable.steps, timetable.time_step, limits.stable(), source.greatest())};
}

}  // namespace

Plan plan(const Parameters& parameters, const Communicator& comm,
          const std::shared_ptr<SharedInputs>& shared) {
  const bool rotates = parameters.flag("model.coriolis");
  const auto sweep_depth = static_cast<int>(parameters.integer("sweep.depth"));
  Plan plan{.halo = Ocean::halo(rotates, sweep_depth),
            .bytes_per_cell = Ocean::bytes_per_node(rotates),
            .stride = Ocean::stride(rotates, sweep_depth)};
  const auto inputs = std::make_shared<Inputs>(parameters, comm, shared);
  const Extent nodes = inputs->grid().nodes;
  plan.cells = nodes;
  plan.periodic.x = inputs->relief().window().circles_globe();
  double step = 0;
  const auto estimate = [&] { return likely_step(parameters, inputs->relief()); };
  comm.on_root([&] { step = inputs->same_for_all_sources("likely step", estimate); });
  comm.broadcast_value(step);
  if (stands_in_for_easywave(parameters)) OriginalFiles::require_small_grid(parameters, nodes);
  const Timetable timetable(parameters, step);
  add_source_and_series(plan, *inputs, timetable, comm);
  nests::add_to_plan(plan, *inputs, std::ssize(Rupture(inputs->timings(), timetable).phases()));
  if (may_rebalance(parameters, comm)) plan.host_bytes_per_cell = sizeof(float);
  plan.partition = [=](const Split& split) { return split_by_sea(*inputs, nodes, split, comm); };
  plan.rehearse = [=] { return dry_run(*inputs, comm); };
  plan.create = [=, stride = plan.stride, bytes = plan.bytes_per_cell](const Decomposition& mesh) {
    return create_balanced(inputs, mesh, stride, bytes, create_tsunami);
  };
  return plan;
}

}  // namespace miniapp::easywave
