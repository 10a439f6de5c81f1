#include "miniapp/detail/app/run/measuring.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/measures/cores.hpp"
#include "miniapp/detail/io/measures/kernel_timers.hpp"

namespace miniapp::app {
namespace {

#ifdef MINIAPP_CHECKED
constexpr bool checks_indices = true;
#else
constexpr bool checks_indices = false;
#endif

/// `lines` has one for each crowded node.
void warn_of_crowding(const std::string& lines) {
  const std::vector<std::string_view> nodes = split_words(lines, "\n");
  if (nodes.empty()) return;
  log::warn(fmt::format(
      "{}{}; start fewer ranks or threads, or have the launcher bind each to cores of its own",
      nodes.front(),
      nodes.size() > 1 ? fmt::format(", and likewise on {} more node(s)", nodes.size() - 1) : ""));
}

void warn_of_slow_build() {
  if (!io::kernels_are_optimised()) {
    log::warn("this build is not optimised; for timings, configure with CMAKE_BUILD_TYPE=Release");
  } else if (checks_indices) {
    log::warn("this build checks every index; for timings, configure with MINIAPP_CHECKED=OFF");
  }
}

}  // namespace

Schema measure_keys() {
  return {Key::flag("measure.kernels", "Time each kernel; on a GPU this slows the run")
              .by_default(false),
          Key::flag("measure.energy", "Read the energy of the steps from RAPL and NVML")
              .by_default(false)};
}

void inspect_machine(io::Summary& summary, const Communicator& comm) {
  const auto binding = io::NodeBinding::gather(comm.node());
  summary.binding = binding.text();
  summary.cores_on_node = binding.cores();
  const auto crowding = binding.crowding(device::is_gpu() ? 1 : summary.threads);
  const std::string& host = summary.placements.at(comm.rank()).host;
  const std::string lines =
      comm.gather(crowding ? fmt::format("{} on {}\n", *crowding, host) : std::string());
  const char* silence = std::getenv("MINIAPP_NO_SPEED_WARNINGS");
  if (silence != nullptr && std::string_view(silence) == "1") return;
  warn_of_crowding(lines);
  warn_of_slow_build();
}

JobEnergy::JobEnergy(const std::vector<Placement>& placements, Communicator comm)
    : comm_(std::move(comm)) {
  const std::string& uuid = placements.at(comm_.rank()).gpu_uuid;
  const auto first_on_gpu = std::ranges::find(placements, uuid, &Placement::gpu_uuid);
  const bool reads_gpu = first_on_gpu - placements.begin() == comm_.rank();
  // Starting NVML takes a while, which must not count.
  auto counters = reads_gpu ? io::nvml_counters(uuid) : std::vector<io::EnergyCounter>();
  comm_.barrier();
  if (comm_.node().is_root()) of_node_.emplace(io::rapl_counters("/sys/class/powercap"));
  if (reads_gpu) of_gpu_.emplace(std::move(counters));
  watch_ = {};
}

io::Energy JobEnergy::stop() {
  return {.seconds = watch_.seconds(), .cpu_joules = total(of_node_), .gpu_joules = total(of_gpu_)};
}

/// A sum that lacks a node or a GPU would mislead, so there is none then.
std::optional<double> JobEnergy::total(std::optional<io::EnergyMeter>& meter) const {
  const std::optional<double> joules = meter ? meter->stop() : 0.0;
  const double sum = comm_.sum(joules.value_or(0));
  return comm_.any(!joules) ? std::nullopt : std::optional(sum);
}

}  // namespace miniapp::app
