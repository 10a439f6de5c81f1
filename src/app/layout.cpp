#include "app/layout.hpp"

#include "core/device.hpp"
#include "core/field_layout.hpp"
#include "core/text.hpp"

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
  return {partition, plan.bytes_per_rank + plan.bytes_per_cell * static_cast<double>(stored)};
}

void require_memory(const Case& loaded, const Layout& layout, const Runtime& runtime,
                    const Communicator& comm) {
  comm.share_failure([&] {
    const Placement& mine = runtime.placements().at(comm.rank());
    const double needed = layout.bytes_per_rank * mine.ranks_on_device;
    const double free = device::free_memory();
    if (needed <= free) return;
    throw InputError(
        loaded.parameters.origin(),
        fmt::format("the case does not fit in memory: it needs {} on {} ({}, {} rank(s)), where "
                    "{} is free. Use more {}; --dry-run --ranks N shows what each rank would need",
                    format_bytes(needed), mine.host, mine.device_name, mine.ranks_on_device,
                    format_bytes(free), device::is_gpu() ? "GPUs" : "nodes"));
  });
}

}  // namespace miniapp::app
