#include "miniapp/run.hpp"

#include <limits>
#include <stdexcept>
#include <utility>

#include "miniapp/detail/app/output/gather.hpp"
#include "miniapp/detail/app/run/execution.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp {

struct Run::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    const ActiveRun active(context);
    execution.reset();
  }

  /// Every call reaches the plug-in through here, so that it finds this run's context.
  template <class Work>
  auto use(const Work& work) {
    if (!execution) throw std::logic_error("the run has failed, and cannot be used any more");
    const ActiveRun active(context);
    return work(*execution);
  }

  /// The same, for work whose failure ends the run.
  template <class Work>
  auto use_or_end(const Work& work) {
    return use([&](app::Execution& running) {
      try {
        return work(running);
      } catch (const std::exception& error) {
        running.record_failure(error);
        // It dies while the exception is in flight, which tells its parts to wait for no peer.
        const std::unique_ptr<app::Execution> failed = std::move(execution);
        throw;
      }
    });
  }

  RunContext context;
  std::unique_ptr<app::Execution> execution;
};

Run::Run(const Communicator& comm, const std::vector<std::string>& arguments, RunOptions options)
    : state_(std::make_unique<State>()) {
  RunContext& context = state_->context;
  context.comm = comm.duplicate();
  context.console.is_root = context.comm.is_root();
  const ActiveRun active(context);
  const app::CommandLine command = app::parse_command_line(arguments);
  if (!command.asks_for_a_run()) {
    throw InputError({}, "a Run takes no option that asks for information, such as --dry-run");
  }
  state_->execution = std::make_unique<app::Execution>(command, std::move(options));
}

Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

Index Run::advance(Index steps) {
  return state_->use_or_end([&](app::Execution& execution) { return execution.advance(steps); });
}

Results Run::finish() {
  advance(std::numeric_limits<Index>::max());
  state_->use_or_end([](app::Execution& execution) { execution.conclude(); });
  return state_->use([&](const app::Execution& execution) {
    const io::Summary& summary = execution.summary();
    if (!summary.error.empty()) throw CheckError(summary.error);
    state_->context.comm.on_root(log::require_written);
    return summary.results;
  });
}

bool Run::finished() const {
  return state_->use([](const app::Execution& execution) { return execution.finished(); });
}

std::optional<std::string> Run::stopped_by() const {
  return state_->use(
      [](const app::Execution& execution) { return execution.summary().stopped_by; });
}

Index Run::step() const {
  return state_->use([](const app::Execution& execution) { return execution.summary().steps; });
}

double Run::time() const {
  return state_->use([](app::Execution& execution) { return execution.simulation().time(); });
}

std::filesystem::path Run::folder() const {
  return state_->use([](const app::Execution& execution) { return execution.folder(); });
}

std::vector<Variable> Run::variables() {
  return state_->use([](app::Execution& execution) {
    std::vector<Variable> variables = execution.simulation().variables();
    device::fence();
    return variables;
  });
}

GatheredVariable Run::gather(const std::string& name) {
  const ActiveRun active(state_->context);
  return app::gather_variable(variables(), name, state_->context.comm);
}

}  // namespace miniapp
