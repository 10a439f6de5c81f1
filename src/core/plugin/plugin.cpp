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

Plan3 to_3d(const Plan& plan) {
  Plan3 lifted{.cells = to_3d(plan.cells),
               .periodic = to_3d(plan.periodic),
               .halo = plan.halo,
               .bytes_per_cell = plan.bytes_per_cell,
               .bytes_per_rank = plan.bytes_per_rank,
               .split_rows_only = plan.split_rows_only,
               .stride = plan.stride,
               .rehearse = plan.rehearse,
               .host_bytes_per_cell = plan.host_bytes_per_cell,
               .host_bytes_per_rank = plan.host_bytes_per_rank,
               .optional_bytes_per_rank = plan.optional_bytes_per_rank,
               .further_meshes = plan.further_meshes};
  if (plan.partition) {
    lifted.partition = [cut = plan.partition](const Split3& split) {
      return to_3d(cut(from_3d<2>(split)));
    };
  }
  if (plan.create) {
    lifted.create = [create = plan.create](const Decomposition3& mesh) {
      return create(from_3d<2>(mesh));
    };
  }
  return lifted;
}

const std::vector<Plugin>& plugins() { return registry(); }

Registration::Registration(Plugin plugin) {
  const auto place = std::find_if(registry().begin(), registry().end(),
                                  [&](const Plugin& other) { return other.name > plugin.name; });
  registry().insert(place, std::move(plugin));
}

}  // namespace miniapp
