#include "miniapp/detail/app/program/program.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "miniapp/detail/app/program/banner.hpp"
#include "miniapp/detail/app/program/command_line.hpp"
#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/core/runtime/launcher.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/io/provenance.hpp"
#include "miniapp/run.hpp"

namespace miniapp::app {
namespace {

/// A signal goes to a process and not to a run, so the flag is the program's.
std::atomic<bool> signalled{false};

/// From here on SIGUSR1 asks for a stop, and a file-size limit is a failed write. Either would
/// otherwise kill the rank.
void handle_signals() {
  std::signal(SIGUSR1, [](int /*signal*/) { signalled = true; });
  std::signal(SIGXFSZ, SIG_IGN);
}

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
ExitStatus run_case(const std::vector<std::string>& arguments, const Stopwatch& since_start) try {
  Run run(Communicator::world(), arguments,
          {.should_stop = [] { return signalled.load(); },
           .stop_reason = "SIGUSR1",
           .since_start = since_start});
  run.finish();
  return run.stopped_by() ? ExitStatus::stopped : ExitStatus::done;
} catch (const std::exception& error) {
  const OriginalForm* form = original_form_of(parse_command_line(arguments).arguments);
  if (form != nullptr && form->report_failure && Communicator::world().is_root()) {
    form->report_failure(error);
  }
  throw;
}

/// It needs neither MPI nor a GPU, which a login node may lack.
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

}  // namespace

int run_program(int argc, char** argv) {
  const Stopwatch since_start;
  handle_signals();
  const LaunchedTask task = launched_task(std::getenv);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  try {
    const CommandLine command = parse_command_line(arguments);
    if (!command.asks_for_a_run()) {
      if (task.rank == 0) answer_query(command, task);
      return 0;
    }
  } catch (const std::exception& error) {
    // If another task failed too, the launcher might kill the first before it has said why.
    if (task.rank != 0) return 0;
    log::print_error(fmt::format("error: {}", error.what()));
    return static_cast<int>(status_of(error));
  }
  const Runtime runtime(argc, argv);
  try {
    refuse_singleton(task, Communicator::world().size());
    return static_cast<int>(run_case(arguments, since_start));
  } catch (const std::exception& error) {
    return static_cast<int>(runtime.fail(error));
  }
}

}  // namespace miniapp::app
