#include "miniapp/detail/app/run/layout.hpp"

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/mesh/axes_text.hpp"
#include "miniapp/detail/core/mesh/field_layout.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"

namespace miniapp::app {
namespace {

template <int D>
SplitOf<D> split_of(const Case& loaded, int ranks) {
  const Plan3& plan = loaded.plan;
  SplitOf<D> in_layers;
  in_layers[D - 1] = ranks;
  if (!loaded.parameters.has("parallel.ranks")) {
    if (plan.split_rows_only) return in_layers;
    // Rows are short in 3-D, and a cut in x makes more of them. A CPU pays for the start of each
    // vectorised loop, and packs that halo from as many cache lines.
    const double x_weight = D == 3 && !device::is_gpu() ? 3 : 1;
    return best_split(from_3d<D>(plan.cells), ranks, from_3d<D>(plan.periodic), x_weight);
  }
  const ExtentOf<D> wanted = loaded.parameters.extent<D>("parallel.ranks");
  if (wanted.count() != ranks) {
    loaded.parameters.refuse("parallel.ranks",
                             fmt::format("asks for {} = {} ranks, but the job has {}",
                                         axes_text(to_3d(wanted), D), wanted.count(), ranks));
  }
  SplitOf<D> split;
  for (int axis = 0; axis < D; ++axis) split[axis] = static_cast<int>(wanted[axis]);
  if (plan.split_rows_only && split != in_layers) {
    loaded.parameters.refuse(
        "parallel.ranks",
        fmt::format("must be [{}, {}] for {}", D == 3 ? "1, 1" : "1", ranks, loaded.plugin.name));
  }
  return split;
}

/// The values in a field of doubles, with its ghost cells and padding.
Index field_elements(const Case& loaded, const Extent3& owned) {
  const int halo = loaded.plan.halo;
  if (halo == 0) return owned.count();
  return loaded.dimensions == 3 ? FieldLayout(owned, halo, sizeof(double)).elements
                                : FieldLayout(from_3d<2>(owned), halo, sizeof(double)).elements;
}

}  // namespace

Layout lay_out(const Case& loaded, int ranks) {
  const Plan3& plan = loaded.plan;
  const Split3 split =
      loaded.dimensions == 3 ? split_of<3>(loaded, ranks) : to_3d(split_of<2>(loaded, ranks));
  const Partition3 partition =
      plan.partition ? plan.partition(split) : Partition3(plan.cells, split);
  const Extent3 largest = partition.largest_box();
  const Index stored = field_elements(loaded, largest);
  double on_device = plan.bytes_per_rank + plan.optional_bytes_per_rank +
                     plan.bytes_per_cell * static_cast<double>(stored);
  for (const FurtherMesh& mesh : plan.further_meshes) {
    const Extent share = Partition(mesh.cells, best_split(mesh.cells, ranks)).largest_box();
    on_device += mesh.bytes_per_cell * static_cast<double>(field_elements(loaded, to_3d(share)));
  }
  const double on_host =
      plan.host_bytes_per_rank + plan.host_bytes_per_cell * static_cast<double>(largest.count());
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
