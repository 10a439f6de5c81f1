#include "miniapp/detail/app/program/program.hpp"

#include <cstdlib>

#include "miniapp/detail/app/program/banner.hpp"
#include "miniapp/detail/app/program/command_line.hpp"
#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/app/run/run.hpp"
#include "miniapp/detail/app/run/stopping.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/core/runtime/launcher.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/io/provenance.hpp"

namespace miniapp::app {
namespace {

void print_versions() {
  Attributes versions = io::versions();
  log::print("miniapp " + versions.extract("version").mapped());
  for (const auto& [name, version] : versions) log::print(fmt::format("  {:9} {}", name, version));
}

void make_dry_run(const Case& loaded, int ranks) {
  const Layout layout = lay_out(loaded, ranks);
  const auto notes = loaded.plan.rehearse ? loaded.plan.rehearse() : std::vector<std::string>{};
  print_dry_run(loaded, layout);
  for (const std::string& line : notes) log::print(line);
}

/// An original program's form may also report a failure in that program's way.
ExitStatus load_and_run(const CommandLine& command, Runtime& runtime,
                        const Stopwatch& since_start) try {
  return run_case(load_case(command, Communicator::world()), runtime, since_start);
} catch (const std::exception& error) {
  const OriginalForm* form = original_form_of(command.arguments);
  if (form != nullptr && form->report_failure && Communicator::world().is_root()) {
    form->report_failure(error);
  }
  throw;
}

bool asks_for_a_run(const CommandLine& command) {
  return !(command.help || command.version || command.list || command.describe ||
           command.print_case || command.dry_run);
}

/// Needs neither MPI nor a GPU, which a login node may lack.
void answer_query(const CommandLine& command, const LaunchedTask& task) {
  const Communicator alone = Communicator::self();
  if (command.help) {
    log::print(*command.help);
  } else if (command.version) {
    print_versions();
  } else if (command.list) {
    for (const Plugin& plugin : plugins()) {
      log::print(fmt::format("{:10} {}", plugin.name, plugin.summary));
    }
  } else if (command.describe) {
    const Plugin& plugin = find_plugin(*command.describe, {"--describe"});
    log::print(
        fmt::format("{}: {}\n\n{}", plugin.name, plugin.summary, describe(full_schema(plugin))));
  } else if (command.print_case) {
    log::print(to_yaml(load_case(command, alone).parameters.tree()));
  } else {
    make_dry_run(load_case(command, alone), command.ranks.value_or(task.tasks));
  }
  log::require_written();
}

ExitStatus run_with_mpi(const CommandLine& command, const LaunchedTask& task, Runtime& runtime,
                        const Stopwatch& since_start) try {
  const Communicator world = Communicator::world();
  refuse_singleton(task, world.size());
  const ExitStatus status = load_and_run(command, runtime, since_start);
  world.on_root(log::require_written);
  return status;
} catch (const std::exception& error) {
  return runtime.fail(error);
}

}  // namespace

int run_program(int argc, char** argv) {
  const Stopwatch since_start;
  handle_signals();
  const LaunchedTask task = launched_task(std::getenv);
  CommandLine command;
  try {
    command = parse_command_line(argc, argv);
    if (!asks_for_a_run(command)) {
      if (task.rank == 0) answer_query(command, task);
      return 0;
    }
  } catch (const std::exception& error) {
    // If another task failed too, the launcher might kill the first before it has said why.
    if (task.rank != 0) return 0;
    log::print_error(fmt::format("error: {}", error.what()));
    return static_cast<int>(status_of(error));
  }
  Runtime runtime(argc, argv);
  return static_cast<int>(run_with_mpi(command, task, runtime, since_start));
}

}  // namespace miniapp::app
