#include "miniapp/detail/app/ensemble/keys.hpp"

#include <algorithm>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/case/yaml.hpp"

namespace miniapp::app {
namespace {

/// The key may lead into a list, as "states.1.energy" does.
const Key& varied_key(const Plugin& plugin, const Parameters& parameters) {
  const std::string& name = parameters.text("ensemble.key");
  std::vector<std::string> names;
  for (const Key& key : plugin.schema) {
    if (name == key.name || name.starts_with(key.name + ".")) return key;
    names.push_back(key.name);
  }
  parameters.refuse("ensemble.key",
                    fmt::format("must be a key of {}, not '{}'; the nearest is '{}'", plugin.name,
                                name, nearest(name, names)));
}

std::shared_ptr<Ensemble> over_values(const Plugin& plugin, const Parameters& parameters) {
  if (!parameters.has("ensemble.key")) parameters.refuse("ensemble.values", "needs ensemble.key");
  const Key& key = varied_key(plugin, parameters);
  const Setting* values = parameters.tree().find("ensemble.values");
  if (values == nullptr || values->children.empty()) {
    parameters.refuse("ensemble.key", "needs ensemble.values, with at least one value");
  }
  const bool may_be_list = key.length || key.type == Key::Type::records;
  auto ensemble = std::make_shared<Ensemble>(Ensemble{.section = "ensemble"});
  for (const Setting& value : values->children) {
    const Setting given = may_be_list ? parse_yaml_value(value.text, value.origin) : value;
    ensemble->members.push_back({value.text, {{parameters.text("ensemble.key"), given}}});
  }
  if (parameters.has("ensemble.fields") && !parameters.flag("ensemble.fields")) {
    ensemble->keeps = [](const Variable& /*variable*/) { return false; };
  }
  return ensemble;
}

void refuse_keys_of_single_runs(const Parameters& parameters) {
  for (const char* key : {"output.every", "output.interval"}) {
    if (!parameters.has(key) || parameters.real(key) == 0) continue;
    parameters.refuse(key, "does not apply, since an ensemble writes no snapshots");
  }
  if (parameters.has("parallel.ranks")) {
    parameters.refuse("parallel.ranks", "does not apply: each run of an ensemble has one rank");
  }
}

}  // namespace

Schema ensemble_keys() {
  return {
      Key::text("ensemble.key", "Run the case once for each of ensemble.values in this key")
          .optional(),
      Key::text("ensemble.values", "The values; one that is itself a list goes in quotation marks")
          .list_of()
          .optional(),
      Key::flag("ensemble.fields", "Write each member's result to a file of its own; on by default")
          .optional(),
      Key::integer("ensemble.at_once",
                   "The members that a rank runs together; by default, enough to fill its GPU")
          .at_least(1)
          .at_most(256)
          .optional()
          .adjustable(),
  };
}

std::shared_ptr<Ensemble> ensemble_of(const Plugin& plugin, const Parameters& parameters,
                                      const Communicator& comm) {
  std::shared_ptr<Ensemble> ensemble =
      plugin.ensemble ? plugin.ensemble(parameters, comm) : nullptr;
  for (const char* key : {"ensemble.key", "ensemble.values", "ensemble.fields"}) {
    if (!ensemble || !parameters.has(key)) continue;
    parameters.refuse(key, fmt::format("cannot be combined with '{}'", ensemble->section));
  }
  if (parameters.has("ensemble.key") || parameters.has("ensemble.values")) {
    ensemble = over_values(plugin, parameters);
  }
  if (ensemble) refuse_keys_of_single_runs(parameters);
  return ensemble;
}

}  // namespace miniapp::app
