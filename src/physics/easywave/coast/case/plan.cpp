#include "easywave/coast/case/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>

#include <miniapp/device.hpp>

#include "easywave/balance/balancing.hpp"
#include "easywave/coast/earthquake.hpp"
#include "easywave/coast/simulation.hpp"
#include "easywave/keys.hpp"
#include "easywave/nests/plan.hpp"
#include "easywave/relief/load_balance.hpp"

namespace miniapp::easywave::coast {
namespace {

void refuse_poles(const Parameters& parameters, const io::Lattice& grid) {
  if (is_cartesian(parameters) || std::max(-grid.south, grid.north()) + grid.lat_step / 2 < 90)
    return;
  throw InputError({parameters.text("grid.file")},
                   "the nonlinear model cannot reach a pole; crop the grid with grid.latitudes");
}

/// Returns the memory of all gauges' series, which the root gathers.
double series_bytes(const Inputs& inputs) {
  const Parameters& parameters = inputs.parameters();
  const double interval = parameters.real("pois.interval");
  if (interval == 0) return 0;
  const double values = series_per_gauge * static_cast<double>(inputs.pois().size()) *
                        (simulated_seconds(parameters) / interval + 1);
  // This many floats take 4 GiB.
  constexpr Index most_values = Index{1} << 30;
  if (values > most_values) {
    parameters.refuse("pois.interval",
                      fmt::format("makes more than the limit of {} values", most_values));
  }
  return values * sizeof(float);
}

/// In the worst case, one rank owns the whole source and the rupture has its shortest interval.
void add_source(Plan& plan, Inputs& inputs, const Communicator& comm) {
  const Source::Size source = Source::size(inputs, comm);
  const double cells = static_cast<double>(box_of(plan.cells).cells()) / comm.size();
  const auto phases = static_cast<double>(Earthquake(inputs, 0).phases());
  plan.bytes_per_rank +=
      phases * sizeof(float) * std::min(static_cast<double>(source.moved), cells);
  // Without rebalancing, the lattice is freed before the fields are made.
  const bool is_freed = !device::is_gpu() && !may_rebalance(inputs.parameters(), comm);
  plan.host_bytes_per_rank = std::max(plan.host_bytes_per_rank,
                                      Source::bytes_per_node * static_cast<double>(source.lattice) -
                                          (is_freed ? plan.bytes_per_cell * cells : 0));
}

/// Reads the grids a band at a time, and makes the checks of a run's set-up.
std::vector<std::string> dry_run(Inputs& inputs, const Communicator& comm) {
  const Parameters& parameters = inputs.parameters();
  const io::Lattice& grid = inputs.grid();
  const Boundaries boundaries = read_boundaries(parameters, comm);
  // One core reads this many nodes in about 20 s, and a dry run should not take longer.
  constexpr Index most_nodes = Index{1} << 30;
  if (box_of(grid.nodes).cells() > most_nodes) {
    return {
        fmt::format("the step and the source are not checked on more than {} nodes", most_nodes)};
  }
  const Model model(parameters);
  std::optional<Source> source;
  if (has_source(parameters)) source.emplace(inputs, comm, Processor::host);
  double step = std::numeric_limits<double>::infinity();
  const Box mine = Partition(grid.nodes, {1, comm.size()}).box(comm.rank());
  comm.share_failure([&] {
    for (const Box& band : bands_of(mine)) {
      const Patch bed = inputs.relief().read_around(band, 0);
      step = std::min(step, still_water_step(model, grid, bed, band));
      if (source) source->detect_effect(still_depth(model, bed), band);
    }
  });
  step = comm.min(step);
  check_start(parameters, step, boundaries, rehearse_layers(parameters, grid, mine, comm));
  if (source) source->check_effect();
  if (std::isinf(step)) return {};
  return {fmt::format("any step below {:.4g} s is stable in the sea at rest", step / wave_courant)};
}

}  // namespace

Plan plan(const Parameters& parameters, const Communicator& comm,
          const std::shared_ptr<SharedInputs>& shared) {
  const Model model(parameters);
  const auto inputs = std::make_shared<Inputs>(parameters, comm, shared);
  refuse_poles(parameters, inputs->grid());
  const Extent nodes = inputs->grid().nodes;
  Plan plan{.cells = nodes,
            .halo = model.halo(),
            .bytes_per_cell = model.bytes_per_cell(),
            .stride = steps_across_block()};
  plan.periodic.x = inputs->relief().window().circles_globe();
  plan.host_bytes_per_rank = series_bytes(*inputs);
  plan.bytes_per_rank = plan.host_bytes_per_rank / comm.size();
  if (has_source(parameters)) add_source(plan, *inputs, comm);
  nests::add_to_plan(plan, *inputs, has_source(parameters) ? Earthquake(*inputs, 0).phases() : 0);
  if (may_rebalance(parameters, comm)) plan.host_bytes_per_cell = sizeof(float);
  plan.partition = [=](const Split& split) { return split_by_sea(*inputs, nodes, split, comm); };
  plan.rehearse = [=] { return dry_run(*inputs, comm); };
  plan.create = [=, stride = plan.stride, bytes = plan.bytes_per_cell](const Decomposition& mesh) {
    return create_balanced(inputs, mesh, stride, bytes, create_inundation);
  };
  return plan;
}

}  // namespace miniapp::easywave::coast
