#include "miniapp/detail/app/run/layout.hpp"

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/mesh/field_layout.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"

namespace miniapp::app {
namespace {

Split split_of(const Case& loaded, int ranks) {
  const Plan& plan = loaded.plan;
  if (!loaded.parameters.has("parallel.ranks")) {
    return plan.split_rows_only ? Split{1, ranks} : best_split(plan.cells, ranks, plan.periodic);
  }
  const Extent wanted = loaded.parameters.extent("parallel.ranks");
  if (wanted.x * wanted.y != ranks) {
    loaded.parameters.refuse(
        "parallel.ranks", fmt::format("asks for {} × {} = {} ranks, but the job has {}", wanted.x,
                                      wanted.y, wanted.x * wanted.y, ranks));
  }
  if (plan.split_rows_only && wanted.x != 1) {
    loaded.parameters.refuse("parallel.ranks",
                             fmt::format("must be [1, {}] for {}", ranks, loaded.plugin.name));
  }
  return {static_cast<int>(wanted.x), static_cast<int>(wanted.y)};
}

}  // namespace

Layout lay_out(const Case& loaded, int ranks) {
  const Plan& plan = loaded.plan;
  const Split split = split_of(loaded, ranks);
  const Partition partition = plan.partition ? plan.partition(split) : Partition(plan.cells, split);
  const Extent largest = partition.largest_box();
  const Index stored = plan.halo > 0 ? FieldLayout(largest, plan.halo, sizeof(double)).elements
                                     : largest.x * largest.y;
  const double on_device = plan.bytes_per_rank + plan.optional_bytes_per_rank +
                           plan.bytes_per_cell * static_cast<double>(stored);
  const double on_host = plan.host_bytes_per_rank +
                         plan.host_bytes_per_cell * static_cast<double>(largest.x * largest.y);
  if (device::is_gpu()) return {partition, on_device, plan.optional_bytes_per_rank, on_host};
  return {partition, on_device + on_host, plan.optional_bytes_per_rank};
}

void require_memory(const Case& loaded, const Layout& layout, const Devices& devices,
                    const Communicator& comm) {
  const int ranks_on_node = comm.node().size();
  const Placement& mine = devices.placements.at(comm.rank());
  const auto require = [&](double needed, double free, const std::string& where,
                           const char* remedy) {
    if (needed <= free) return;
    throw InputError(
        loaded.parameters.origin(),
        fmt::format("the case does not fit in memory: it needs {} on {} ({}), where {} "
                    "is free. {}; --dry-run --ranks N shows what each rank would need",
                    format_bytes(needed), mine.host, where, format_bytes(free), remedy));
  };
  comm.share_failure([&] {
    const double on_device = layout.bytes_per_rank - layout.optional_bytes_per_rank;
    require(on_device * mine.ranks_on_device, device::free_memory(),
            fmt::format("{}, {} rank(s)", mine.device_name, mine.ranks_on_device),
            device::is_gpu() ? "Use more GPUs" : "Use more nodes");
    require(layout.host_bytes_per_rank * ranks_on_node, available_host_memory(),
            fmt::format("host memory, {} rank(s)", ranks_on_node), "Use more nodes");
    require(device::is_gpu() ? layout.host_bytes_per_rank : on_device, available_process_memory(),
            "one rank, under its ulimit", "Raise ulimit -v and ulimit -d, or use more ranks");
  });
}

}  // namespace miniapp::app
