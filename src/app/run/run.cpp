#include "miniapp/detail/app/run/run.hpp"

#include "miniapp/detail/app/output/output.hpp"
#include "miniapp/detail/app/output/resume.hpp"
#include "miniapp/detail/app/program/banner.hpp"
#include "miniapp/detail/app/run/stepping.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

std::unique_ptr<Simulation> set_up(const Case& loaded, const Decomposition& decomposition,
                                   std::unique_ptr<io::Checkpoint> checkpoint, Inputs& inputs) {
  const Timed timed("setup");
  std::unique_ptr<Simulation> simulation;
  inputs.watch([&] {
    simulation = loaded.plan.create ? loaded.plan.create(decomposition)
                                    : loaded.plugin.create(loaded.parameters, decomposition);
  });
  if (checkpoint) {
    inputs.refuse_changes(checkpoint->fingerprint());
    simulation->restore(*checkpoint);
  }
  device::fence();
  decomposition.comm.barrier();
  return simulation;
}

void record_failure(const Output& output, io::Summary& summary, const std::exception& error) {
  summary.status = "failed";
  summary.error = error.what();
  try {
    output.write_summary();
  } catch (const Error& unwritten) {
    // The first error is the one to end with.
    log::warn(unwritten.what());
  }
}

}  // namespace

ExitStatus run_case(const Case& loaded, Runtime& runtime, const Stopwatch& since_start) {
  const Communicator world = Communicator::world();
  const Parameters& parameters = loaded.parameters;
  log::set_quiet(parameters.flag("output.quiet"));
  const Layout layout = lay_out(loaded, world.size());
  runtime.start_kokkos();
  const halo::Connection connection = connect_ranks(loaded, layout.partition, runtime, world);
  const ParallelOptions& options = connection.options;
  require_memory(loaded, layout, runtime, world);
  print_banner(loaded, layout, runtime, connection);

  io::Summary summary{.physics = loaded.plugin.name,
                      .cells = loaded.plan.cells,
                      .periodic = loaded.plan.periodic,
                      .halo = loaded.plan.halo,
                      .split = layout.partition.split(),
                      .options = options,
                      .placements = runtime.placements(),
                      .threads = device::concurrency(),
                      .planned_bytes_per_rank = layout.bytes_per_rank};
  Inputs inputs(loaded, world);
  Output output(loaded, world, summary, inputs);
  auto checkpoint = find_starting_point(loaded, world);
  if (checkpoint) summary.resumed_from = summary.steps = checkpoint->step();
  try {
    const auto simulation = set_up(loaded, {world, layout.partition, loaded.plan.periodic, options},
                                   std::move(checkpoint), inputs);
    output.begin(*simulation);
    const StopRule rule(parameters, since_start, summary.steps);
    summary.stopped_by =
        make_steps(*simulation, loaded.plan.stride, rule, output, world, summary.steps);
    if (!summary.stopped_by) {
      const Timed timed("io");
      summary.results = simulation->conclude();
      output.write_result(*simulation);
    }
  } catch (const std::exception& error) {
    record_failure(output, summary, error);
    throw;
  }

  summary.error = summary.results.failed_check;
  world.broadcast(summary.error);
  summary.status = summary.error.empty() ? "done" : "check_failed";
  if (summary.stopped_by) summary.status = "stopped";
  summary.measured = io::Measurements::gather(world, since_start.seconds());
  world.on_root([&] { output.write_summary(); });
  print_closing_lines(summary, output.has_files() ? loaded.output_folder : "");
  if (!summary.error.empty()) throw CheckError(summary.error);
  return summary.stopped_by ? ExitStatus::stopped : ExitStatus::done;
}

}  // namespace miniapp::app
