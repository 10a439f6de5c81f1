#include "app/run.hpp"

#include "app/banner.hpp"
#include "app/output.hpp"
#include "app/progress.hpp"
#include "core/device.hpp"
#include "core/log.hpp"

namespace miniapp::app {
namespace {

std::unique_ptr<Simulation> set_up(const Case& loaded, const Decomposition& decomposition) {
  const Timed timed("setup");
  auto simulation = loaded.plugin.create(loaded.parameters, decomposition);
  device::fence();
  decomposition.comm.barrier();
  return simulation;
}

void step_to_end(Simulation& simulation, Index stride, Output& output, const Communicator& comm,
                 Index& step) {
  // Steps come in batches: long enough to keep the device busy, short enough to show progress.
  constexpr double shortest_batch_seconds = 0.05;
  Index batch = stride;
  Progress progress(simulation.fraction_done());
  output.snapshot_if_due(simulation, step);
  while (!simulation.finished()) {
    {
      const Timed timed("loop");
      const Stopwatch watch;
      const Index made = simulation.advance(std::min(batch, output.steps_to_snapshot(step)));
      device::fence();
      step += made;
      if (made == batch && watch.seconds() < shortest_batch_seconds) batch *= 8;
      comm.broadcast_value(batch);
    }
    output.snapshot_if_due(simulation, step);
    progress.update(step, simulation.fraction_done());
  }
}

void record_failure(const Output& output, io::Summary summary, const std::exception& error) {
  summary.status = "failed";
  summary.error = error.what();
  try {
    output.write_summary(summary);
  } catch (const RunError& unwritten) {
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
  const halo::GpuAwareness mpi = halo::ask_mpi(world);
  const ParallelOptions options{halo::choose_transport(parameters.text("parallel.transport"), mpi,
                                                       parameters.origin("parallel.transport")),
                                parameters.flag("parallel.overlap"),
                                parameters.flag("parallel.reproducible")};
  require_memory(loaded, layout, runtime, world);
  print_banner(loaded, layout, runtime, options, mpi);

  io::Summary summary{.physics = loaded.plugin.name,
                      .cells = loaded.plan.cells,
                      .split = layout.partition.split(),
                      .options = options,
                      .placements = runtime.placements(),
                      .threads = device::concurrency(),
                      .planned_bytes_per_rank = layout.bytes_per_rank};
  Output output(loaded, world);
  world.on_root([&] { output.write_summary(summary); });
  try {
    const auto simulation =
        set_up(loaded, {world, layout.partition, loaded.plan.periodic, options});
    step_to_end(*simulation, loaded.plan.stride, output, world, summary.steps);
    const Timed timed("io");
    summary.results = simulation->conclude();
    output.write_result(*simulation, summary.steps);
  } catch (const std::exception& error) {
    record_failure(output, summary, error);
    throw;
  }

  summary.error = summary.results.failed_check;
  world.broadcast(summary.error);
  summary.status = summary.error.empty() ? "done" : "check_failed";
  summary.measured = io::Measurements::gather(world, since_start.seconds());
  world.on_root([&] { output.write_summary(summary); });
  print_closing_lines(loaded, summary);
  if (!summary.error.empty()) throw CheckError(summary.error);
  return ExitStatus::done;
}

}  // namespace miniapp::app
