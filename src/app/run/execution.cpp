#include "miniapp/detail/app/run/execution.hpp"

#include <utility>

#include "miniapp/detail/app/output/resume.hpp"
#include "miniapp/detail/app/program/banner.hpp"
#include "miniapp/detail/app/run/benchmark.hpp"
#include "miniapp/detail/core/plugin/check_axes.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"
#include "miniapp/detail/io/measures/kernel_timers.hpp"

namespace miniapp::app {

Execution::Execution(const CommandLine& command, RunOptions options)
    : comm_(this_run().comm),
      options_(std::move(options)),
      case_(load_case(command, comm_)),
      mesh_(place_on_ranks()),
      inputs_(case_, comm_),
      output_(case_, comm_, summary_, inputs_) {
  auto checkpoint = find_starting_point(case_, comm_);
  if (checkpoint) summary_.resumed_from = summary_.steps = checkpoint->step();
  try {
    set_up(std::move(checkpoint));
    output_.begin(*simulation_);
    stepper_.emplace(*simulation_, case_.plan.stride,
                     StopRule(case_.parameters, options_, summary_.steps), output_, comm_);
    if (case_.parameters.flag("measure.energy")) energy_.emplace(summary_.placements, comm_);
  } catch (const std::exception& error) {
    record_failure(error);
    throw;
  }
}

/// Splits the mesh, starts the devices and connects the ranks, and notes all that in the summary.
Decomposition3 Execution::place_on_ranks() {
  const Layout layout = lay_out(case_, comm_.size());
  const Devices devices = start_devices(comm_);
  if (options_.own_stream) this_run().stream = device::make_stream();
  const halo::Connection connection = connect_ranks(case_, layout.partition, devices, comm_);
  require_memory(case_, layout, devices, comm_);
  print_banner(case_, layout, devices, connection);
  summary_ = {.physics = case_.plugin.name,
              .dimensions = case_.dimensions,
              .cells = case_.plan.cells,
              .periodic = case_.plan.periodic,
              .halo = case_.plan.halo,
              .split = layout.partition.split(),
              .options = connection.options,
              .placements = devices.placements,
              .threads = device::concurrency(),
              .planned_bytes_per_rank = layout.bytes_per_rank};
  inspect_machine(summary_, comm_);
  return {comm_, layout.partition, case_.plan.periodic, connection.options};
}

void Execution::set_up(std::unique_ptr<io::Checkpoint> checkpoint) {
  const Timed timed("setup");
  inputs_.watch([&] { simulation_ = create_simulation(case_, mesh_); });
  if (checkpoint) {
    inputs_.refuse_changes(checkpoint->fingerprint());
    simulation_->restore(*checkpoint);
  }
  // What the plug-in moves to offer its variables for this check is no part of the case's work.
  const Traffic before = traffic();
  check_axes(simulation_->variables(), case_.plan.cells, comm_);
  traffic() = before;
  device::fence();
  comm_.barrier();
}

Index Execution::advance(Index steps) {
  if (finished()) return 0;
  const Index first = summary_.steps;
  std::optional<io::KernelTimers> kernel_timers;
  if (case_.parameters.flag("measure.kernels")) kernel_timers.emplace();
  summary_.stopped_by = stepper_->advance(steps, summary_.steps);
  return summary_.steps - first;
}

void Execution::conclude() {
  if (summary_.measured) return;
  if (energy_) summary_.energy = energy_->stop();
  if (!summary_.stopped_by) {
    const Timed timed("io");
    summary_.results = simulation_->conclude();
    output_.write_result(*simulation_);
  }
  summary_.error = summary_.results.failed_check;
  if (summary_.error.empty() && !summary_.stopped_by) {
    summary_.error = unmet_expectation(case_.parameters, summary_.results);
  }
  comm_.broadcast(summary_.error);
  summary_.status = summary_.error.empty() ? "done" : "check_failed";
  if (summary_.stopped_by) summary_.status = "stopped";
  for (const auto& [owner, report] : this_run().timers.unreported) report();
  summary_.measured = io::Measurements::gather(comm_, options_.since_start.seconds());
  comm_.on_root([&] {
    summary_.figure_of_merit = figure_of_merit(case_.parameters, summary_);
    output_.write_summary();
  });
  print_closing_lines(summary_, output_.has_files() ? case_.output_folder : "");
}

void Execution::record_failure(const std::exception& error) {
  // Once the run has been measured, it is the summary itself that could not be written.
  if (summary_.measured) return;
  summary_.status = "failed";
  summary_.error = error.what();
  try {
    output_.write_summary();
  } catch (const Error& unwritten) {
    // The first error is the one to end with.
    log::warn(unwritten.what());
  }
}

}  // namespace miniapp::app
