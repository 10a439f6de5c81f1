#include "miniapp/detail/app/ensemble/lane.hpp"

#include <utility>

#include "miniapp/detail/app/output/output.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/halo/transport/transport.hpp"

namespace miniapp::app {

Lane::Lane(const Roster& roster, ParallelOptions options, int lanes)
    : roster_(roster), options_(std::move(options)) {
  context_.stream = lanes > 1 ? device::make_stream() : this_run().stream;
  context_.concurrent_runs = lanes;
  context_.console.is_root = false;
  context_.console.warnings = &outcome_.warnings;
  const ActiveRun active(context_);
  const Decomposition3 alone{context_.comm, Partition3({1, 1, 1}, {1, 1, 1}), {}, options_};
  options_ = halo::connect("host", {}, alone).options;
}

void Lane::attempt(const std::function<void()>& work) {
  if (status_ != ExitStatus::done) return;
  const ActiveRun active(context_);
  try {
    work();
  } catch (const std::exception& error) {
    status_ = status_of(error);
    outcome_.error = error.what();
    // Kernels that it has queued may still use its memory.
    device::fence();
    simulation_.reset();
  }
}

void Lane::start(Index member, const Member::Keys& more) {
  outcome_ = {.member = member};
  status_ = ExitStatus::done;
  steps_ = 0;
  context_.files_read.clear();
  pool_.spare.splice(pool_.spare.end(), pool_.taken);
  context_.field_pool = &pool_;
  attempt([&] {
    const Parameters parameters = roster_.parameters(member, more);
    outcome_.checksum = roster_.checksum(member, parameters);
    const Plan3& plan = case_.emplace(roster_.plan(parameters)).plan;
    simulation_ = create_simulation(
        *case_, {context_.comm, Partition3(plan.cells, {1, 1, 1}), plan.periodic, options_});
  });
  context_.field_pool = nullptr;
}

bool Lane::advance(Index strides) {
  bool has_steps_left = false;
  attempt([&] {
    if (!simulation_->finished())
      steps_ += simulation_->advance(strides * case_.value().plan.stride);
    has_steps_left = !simulation_->finished();
  });
  return has_steps_left;
}

Outcome Lane::finish(const Harvest& harvest) {
  Results results;
  attempt([&] {
    results = simulation_->conclude();
    outcome_.values = results.values;
    outcome_.time = simulation_->time();
    if (!results.failed_check.empty()) throw CheckError(results.failed_check);
  });
  const ActiveRun active(context_);
  if (simulation_) harvest(simulation_->variables(), results);
  simulation_.reset();
  return outcome_;
}

io::FileHeader Lane::header() const {
  io::FileHeader header = file_header(case_.value(), steps_, simulation_->time());
  header.texts["name"] = roster_.ensemble().members[outcome_.member].name;
  return header;
}

std::vector<std::string> in_silence(const std::function<void()>& work) {
  std::vector<std::string> warnings;
  RunContext context;
  context.console.is_root = false;
  context.console.warnings = &warnings;
  const ActiveRun active(context);
  work();
  return warnings;
}

}  // namespace miniapp::app
