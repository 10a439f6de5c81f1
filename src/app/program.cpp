#include "app/program.hpp"

#include "app/banner.hpp"
#include "app/case.hpp"
#include "app/command_line.hpp"
#include "app/run.hpp"
#include "app/stopping.hpp"
#include "core/log.hpp"
#include "core/runtime.hpp"
#include "core/timers.hpp"
#include "core/yaml.hpp"
#include "io/provenance.hpp"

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

ExitStatus obey(const CommandLine& command, Runtime& runtime, const Stopwatch& since_start) {
  const Communicator world = Communicator::world();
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
    log::print(to_yaml(load_case(command, world).parameters.tree()));
  } else if (command.dry_run) {
    make_dry_run(load_case(command, world), command.ranks.value_or(world.size()));
  } else {
    return load_and_run(command, runtime, since_start);
  }
  return ExitStatus::done;
}

}  // namespace

int run_program(int argc, char** argv) {
  const Stopwatch since_start;
  handle_signals();
  Runtime runtime(argc, argv);
  try {
    const ExitStatus status = obey(parse_command_line(argc, argv), runtime, since_start);
    Communicator::world().on_root(log::require_written);
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    return static_cast<int>(runtime.fail(error));
  }
}

}  // namespace miniapp::app
