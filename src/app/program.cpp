#include "app/program.hpp"

#include <cstdlib>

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

ExitStatus obey(const CommandLine& command, Runtime& runtime, const Stopwatch& since_start) {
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
  } else {
    const Communicator world = Communicator::world();
    const Case loaded = load_case(command, world);
    if (command.print_case) {
      log::print(to_yaml(loaded.parameters.tree()));
    } else if (command.dry_run) {
      print_dry_run(loaded, lay_out(loaded, command.ranks.value_or(world.size())));
    } else {
      return run_case(loaded, runtime, since_start);
    }
  }
  return ExitStatus::done;
}

}  // namespace

int run_program(int argc, char** argv) {
  const Stopwatch since_start;
  handle_signals();
  // Open MPI's default takes a semaphore named after each file. A rank killed while holding it
  // would make every later write of that name on the node wait for ever.
  setenv("OMPI_MCA_sharedfp", "^sm", /*replace=*/0);
  // It would also rewrite the gaps between a rank's pieces, undoing other ranks' writes.
  setenv("OMPI_MCA_fbtl_posix_write_datasieving", "0", /*replace=*/0);
  Runtime runtime(argc, argv);
  try {
    return static_cast<int>(obey(parse_command_line(argc, argv), runtime, since_start));
  } catch (const std::exception& error) {
    return static_cast<int>(runtime.fail(error));
  }
}

}  // namespace miniapp::app
