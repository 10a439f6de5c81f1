#include "miniapp/detail/app/run/case.hpp"

#include <algorithm>

#include "miniapp/detail/app/ensemble/keys.hpp"
#include "miniapp/detail/app/ensemble/scheduler.hpp"
#include "miniapp/detail/app/output/formats.hpp"
#include "miniapp/detail/app/run/benchmark.hpp"
#include "miniapp/detail/app/run/measuring.hpp"
#include "miniapp/detail/app/run/parallel.hpp"
#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

std::vector<std::string> plugin_names() {
  std::vector<std::string> names;
  for (const Plugin& plugin : plugins()) names.push_back(plugin.name);
  return names;
}

Schema common_keys() {
  return {
      Key::integer("output.every", "Steps between snapshots; 0 for none").at_least(0).by_default(0),
      Key::flag("output.result", "Write result.h5 at the end").by_default(true),
      Key::real("output.interval", "Simulated time between snapshots; 0 for none")
          .at_least(0)
          .by_default(0),
      Key::flag("output.quiet", "Print no banner, progress or closing lines").by_default(false),
      Key::integer("checkpoint.every", "Steps between checkpoints; 0 for none")
          .at_least(0)
          .by_default(0),
      Key::integer("checkpoint.keep", "How many of the newest checkpoints stay")
          .at_least(1)
          .by_default(2),
      Key::integer("run.stop_after", "Stop with a checkpoint after this step")
          .at_least(1)
          .optional(),
      Key::real("run.wall_limit", "Stop with a checkpoint before this much time has passed")
          .in("s")
          .above(0)
          .optional(),
  };
}

bool selects(const OriginalForm& form, const std::string& first_argument) {
  if (std::ranges::count(form.flags, plain_punctuation(first_argument)) > 0) return true;
  return form.selector.starts_with('.') ? lower_case(first_argument).ends_with(form.selector)
                                        : first_argument == form.selector;
}

/// Both are null if the arguments are not in an original program's form.
std::pair<const Plugin*, const OriginalForm*> find_form(const std::vector<std::string>& arguments) {
  for (const Plugin& plugin : plugins()) {
    for (const OriginalForm& form : plugin.original_forms) {
      if (!arguments.empty() && selects(form, arguments.front())) return {&plugin, &form};
    }
  }
  return {};
}

/// What an original program would read when it is started with no argument.
std::string default_input(const Communicator& comm) {
  for (const Plugin& plugin : plugins()) {
    for (const OriginalForm& form : plugin.original_forms) {
      if (comm.any(comm.is_root() && std::filesystem::exists(form.default_input)))
        return form.default_input;
    }
  }
  throw InputError({}, "no case given; see miniapp --help");
}

/// Nothing if the arguments are not in an original program's form.
std::optional<Setting> translate(const std::vector<std::string>& arguments,
                                 const Communicator& comm) {
  const auto [plugin, form] = find_form(arguments);
  if (form == nullptr) return std::nullopt;
  Setting written = form->translate(arguments, comm);
  written.set("physics", plugin->name, written.origin);
  return written;
}

Setting read_case_file(const std::vector<std::string>& arguments, const Communicator& comm) {
  Setting written = parse_yaml(read_text(comm, arguments.front()), arguments.front());
  if (arguments.size() > 1) {
    throw InputError({}, fmt::format("unexpected '{}' after the case file; to change a key, use "
                                     "--set KEY=VALUE",
                                     arguments[1]));
  }
  return written;
}

void assign(Setting& written, const std::string& assignment) {
  const Origin origin{"--set " + assignment};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(origin, "expected KEY=VALUE");
  written.set(assignment.substr(0, equals),
              parse_yaml_value(assignment.substr(equals + 1), origin));
}

const Plugin& plugin_of(const Setting& written) {
  const Setting* physics = written.find("physics");
  if (physics == nullptr) {
    throw InputError(written.origin,
                     fmt::format("the key 'physics' is missing (one of {})", join(plugin_names())));
  }
  return find_plugin(physics->text, physics->origin);
}

}  // namespace

const Plugin& find_plugin(const std::string& name, const Origin& origin) {
  for (const Plugin& plugin : plugins()) {
    if (plugin.name == lower_case(name)) return plugin;
  }
  throw InputError(origin, fmt::format("physics must be one of {}, not '{}'; the nearest is '{}'",
                                       join(plugin_names()), name, nearest(name, plugin_names())));
}

Schema full_schema(const Plugin& plugin) {
  Schema schema{Key::choice("physics", {plugin.name}, "The plug-in that runs the case")};
  schema.insert(schema.end(), plugin.schema.begin(), plugin.schema.end());
  for (const Key& key : ensemble_keys()) schema.push_back(key);
  for (const Schema& keys :
       {parallel_keys(), common_keys(), Formats::keys(), measure_keys(), benchmark_keys()}) {
    for (Key key : keys) schema.push_back(key.adjustable());
  }
  return schema;
}

const OriginalForm* original_form_of(const std::vector<std::string>& arguments) {
  return find_form(arguments).second;
}

int dimensions_of(const Plugin& plugin, const Parameters& parameters) {
  return plugin.plan3 && (parameters.dimensions() == 3 || !plugin.plan) ? 3 : 2;
}

Plan3 plan_of(const Plugin& plugin, const Parameters& parameters, const Communicator& comm) {
  return dimensions_of(plugin, parameters) == 3 ? plugin.plan3(parameters, comm)
                                                : to_3d(plugin.plan(parameters, comm));
}

std::unique_ptr<Simulation> create_simulation(const Case& loaded, const Decomposition3& mesh) {
  if (loaded.plan.create) return loaded.plan.create(mesh);
  const Plugin& plugin = loaded.plugin;
  const bool is_3d = loaded.dimensions == 3;
  if (is_3d && plugin.create3) return plugin.create3(loaded.parameters, mesh);
  if (!is_3d && plugin.create) return plugin.create(loaded.parameters, from_3d<2>(mesh));
  throw RunError(fmt::format("the plug-in '{0}' sets neither Plugin::create{1} nor Plan{1}::create",
                             plugin.name, is_3d ? "3" : ""));
}

Case load_case(const CommandLine& command, const Communicator& comm) {
  std::vector<std::string> arguments = command.arguments;
  if (arguments.empty()) arguments.push_back(default_input(comm));
  const std::optional<Setting> translated = translate(arguments, comm);
  Setting written = translated ? *translated : read_case_file(arguments, comm);
  // A form that a flag has selected is named after the file that it has read.
  const std::filesystem::path first = plain_punctuation(arguments.front()).starts_with('-')
                                          ? written.origin.source
                                          : arguments.front();
  for (const std::string& assignment : command.assignments) assign(written, assignment);

  const Plugin& plugin = plugin_of(written);
  const Schema schema = full_schema(plugin);
  const std::filesystem::path case_file = translated ? "" : first;
  const auto check = [&] { return check_case(schema, written, case_file); };
  Parameters parameters = check();
  if (command.enlarge) {
    if (!plugin.enlarge) throw InputError({"--enlarge"}, plugin.name + " has no size to enlarge");
    plugin.enlarge(parameters, *command.enlarge, written);
    enlarge_expectations(parameters, *command.enlarge, written);
    parameters = check();
  }

  Formats::check(parameters);

  // A plan may tell what it has read, which must not end up in a printed case.
  log::set_quiet(command.print_case || parameters.flag("output.quiet"));
  const std::size_t reads_before_plan = files_read().size();
  const std::filesystem::path folder = command.output.value_or("out" / first.stem());
  const auto plan = [&] {
    const std::shared_ptr<Ensemble> ensemble = ensemble_of(plugin, parameters, comm);
    if (!ensemble) return plan_of(plugin, parameters, comm);
    if (translated) {
      throw InputError({},
                       "an ensemble needs a YAML case, since the runs of an original "
                       "program's form would all write the same files");
    }
    const auto roster = std::make_shared<Roster>(plugin, parameters, case_file, ensemble);
    return plan_ensemble(roster, parameters, folder, comm);
  };
  return {.plugin = plugin,
          .parameters = parameters,
          .reads_before_plan = reads_before_plan,
          .dimensions = dimensions_of(plugin, parameters),
          .plan = plan(),
          .output_folder = folder,
          .writes_fields = command.output || !translated ||
                           parameters.integer("output.every") > 0 ||
                           parameters.real("output.interval") > 0,
          .start = command.start};
}

}  // namespace miniapp::app
