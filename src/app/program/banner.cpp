#include "miniapp/detail/app/program/banner.hpp"

#include <algorithm>
#include <set>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/mesh/axes_text.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/build_info.hpp"

namespace miniapp::app {
namespace {

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("  {:16} {}", label, text);
}

std::string layout_rows(const Case& loaded, const Layout& layout) {
  const auto text = [&](const Extent3& sizes) { return axes_text(sizes, loaded.dimensions); };
  const Split3 split = layout.partition.split();
  std::vector<std::string> rows{
      fmt::format("miniapp {}: {}", io::build_info().version, loaded.plugin.name),
      row("size", text(layout.partition.cells())),
      row("split", fmt::format("{} ranks, each with at most {}", text({split.x, split.y, split.z}),
                               text(layout.partition.largest_box())))};
  for (const FurtherMesh& mesh : loaded.plan.further_meshes) {
    rows.push_back(
        row(mesh.name, fmt::format("{} × {}; {}", mesh.cells.x, mesh.cells.y, mesh.description)));
  }
  rows.push_back(row("memory", fmt::format("{} a rank", format_bytes(layout.bytes_per_rank))));
  return join(rows, "\n");
}

std::string backend_text(const Devices& devices) {
  const std::string kokkos =
      fmt::format("Kokkos {} {}", device::kokkos_version(), device::backend_name());
  if (!device::is_gpu())
    return fmt::format("{}, {} thread(s) a rank", kokkos, device::concurrency());
  std::set<std::string> gpus;
  for (const Placement& placement : devices.placements) gpus.insert(placement.gpu_uuid);
  return fmt::format("{}, {} × {}, bound by {}", kokkos, gpus.size(),
                     devices.placements.front().device_name, devices.binding_source);
}

void warn_of_shared_gpus(const std::vector<Placement>& placements) {
  const auto busiest = std::max_element(
      placements.begin(), placements.end(),
      [](const auto& a, const auto& b) { return a.ranks_on_device < b.ranks_on_device; });
  if (!device::is_gpu() || busiest->ranks_on_device == 1) return;
  log::warn(fmt::format("{} ranks share GPU {} on {}; one rank to a GPU is faster",
                        busiest->ranks_on_device, busiest->gpu_number, busiest->host));
}

void print_results(const Results::Record& values) {
  for (const auto& [name, value] : values) {
    if (const auto* count = std::get_if<Index>(&value))
      log::info(row(name, std::to_string(*count)));
    if (const auto* real = std::get_if<double>(&value))
      log::info(row(name, fmt::format("{}", *real)));
    if (const auto* text = std::get_if<std::string>(&value)) log::info(row(name, *text));
  }
}

void print_straggler(const io::RankTimes& times, const std::vector<Placement>& placements) {
  const auto straggler = times.straggler();
  if (!straggler) return;
  const auto& [rank, work] = *straggler;
  std::string text = fmt::format("rank {} on {} computes {:.1f} times as long as the median", rank,
                                 placements.at(rank).host, work.seconds / times.median.seconds);
  // Then the partition is at fault, and not the hardware.
  if (times.median.modelled_bytes > 0 && work.modelled_bytes > 1.1 * times.median.modelled_bytes) {
    text += fmt::format(", with {:.1f} times the work",
                        work.modelled_bytes / times.median.modelled_bytes);
  }
  log::info(row("slowest", text));
}

void print_energy(const io::Energy& energy) {
  const auto text = [](const char* parts, const char* meter, const std::optional<double>& joules) {
    return joules ? fmt::format("{} {:.1f} J", parts, *joules)
                  : fmt::format("{} could not be read", meter);
  };
  const std::string gpus = device::is_gpu() ? "; " + text("GPUs", "NVML", energy.gpu_joules) : "";
  log::info(row("energy", text("CPUs and memory", "RAPL", energy.cpu_joules) + gpus));
}

}  // namespace

void print_dry_run(const Case& loaded, const Layout& layout) {
  log::print(layout_rows(loaded, layout));
}

void print_banner(const Case& loaded, const Layout& layout, const Devices& devices,
                  const halo::Connection& connection) {
  log::info(layout_rows(loaded, layout));
  log::info(row("back end", backend_text(devices)));
  const ParallelOptions& options = connection.options;
  log::info(
      row("transport", fmt::format("{}{} ({})", name_of(options.transport),
                                   options.loopback ? ", in loopback" : "", connection.reason)));
  warn_of_shared_gpus(devices.placements);
}

void print_closing_lines(const io::Summary& summary, const std::filesystem::path& folder) {
  const io::Measurements& measured = summary.measured.value();
  const io::Spread loop = measured.seconds("loop");
  log::info(fmt::format("{} after {} step(s)", summary.status, summary.steps));
  print_results(summary.results.values);
  log::info(row("seconds", fmt::format("{:.3f} in all; set-up {:.3f}, loop {:.3f}, output {:.3f}",
                                       measured.total_seconds, measured.seconds("setup").max,
                                       loop.max, measured.seconds("io").max)));
  if ((summary.placements.size() > 1 || summary.options.loopback) && loop.mean > 0) {
    const auto percent = [&](double seconds) { return 100 * seconds / loop.mean; };
    const io::Spread compute = measured.loop.compute;
    std::string text =
        fmt::format("{:.0f} % of the loop, {:.0f} % from imbalance",
                    percent(loop.mean - compute.mean), percent(compute.max - compute.mean));
    if (summary.options.overlap) {
      text += fmt::format("; {:.0f} % more was hidden", percent(measured.loop.hidden.mean));
    }
    log::info(row("communication", text));
  }
  print_straggler(measured.rank_times, summary.placements);
  if (summary.energy) print_energy(*summary.energy);
  if (!folder.empty()) log::info(row("files", folder.string()));
  if (summary.stopped_by) {
    log::info(row("stopped by", *summary.stopped_by + "; add --resume to go on"));
  }
  if (const auto& figure = summary.figure_of_merit) {
    log::print(
        fmt::format("figure of merit: {} {:.5g} {}", figure->name, figure->value, figure->unit));
  }
}

}  // namespace miniapp::app
