#pragma once

#include <filesystem>
#include <string>

#include "miniapp/detail/app/program/command_line.hpp"
#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp::app {

/// A checked case, whichever form it was given in.
struct Case {
  const Plugin& plugin;
  Parameters parameters;
  /// How many files had been read before `plan`, such as the case itself.
  std::size_t reads_before_plan = 0;
  int dimensions = 2;
  /// That of a 2-D case has a single plane.
  Plan3 plan;
  std::filesystem::path output_folder;
  /// False for an original program's form without --output or snapshots.
  bool writes_fields = true;
  Start start = Start::fresh;
};

const Plugin& find_plugin(const std::string& name, const Origin& origin);
/// The plug-in's keys, with those that every case has.
Schema full_schema(const Plugin& plugin);

/// The original program's form that these arguments are in; null if none.
const OriginalForm* original_form_of(const std::vector<std::string>& arguments);

/// It is 3 if the plug-in runs this case through `plan3`, and otherwise 2.
int dimensions_of(const Plugin& plugin, const Parameters& parameters);

// These are collective.
Plan3 plan_of(const Plugin& plugin, const Parameters& parameters, const Communicator& comm);
std::unique_ptr<Simulation> create_simulation(const Case& loaded, const Decomposition3& mesh);
Case load_case(const CommandLine& command, const Communicator& comm);

}  // namespace miniapp::app
