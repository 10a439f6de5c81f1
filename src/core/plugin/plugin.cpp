#include "miniapp/detail/core/plugin/plugin.hpp"

#include <algorithm>
#include <utility>

namespace miniapp {
namespace {

std::vector<Plugin>& registry() {
  static std::vector<Plugin> registered;
  return registered;
}

}  // namespace

const std::vector<Plugin>& plugins() { return registry(); }

Registration::Registration(Plugin plugin) {
  const auto place = std::find_if(registry().begin(), registry().end(),
                                  [&](const Plugin& other) { return other.name > plugin.name; });
  registry().insert(place, std::move(plugin));
}

}  // namespace miniapp
