#include "app/parallel.hpp"

#include "core/device.hpp"
#include "halo/transport.hpp"

namespace miniapp::app {

Schema parallel_keys() {
  return {
      Key::integer("parallel.ranks", "Ranks along x and y; by default, the split with least halo")
          .list_of(2)
          .at_least(1)
          .at_most(1 << 24)
          .optional(),
      Key::choice("parallel.transport", {"auto", "device", "host"}, "Where halo messages are kept")
          .by_default("auto"),
      // On a CPU, the narrow strips along the borders cost more than the exchange that is hidden.
      Key::flag("parallel.overlap",
                "Compute the interior during the halo exchange; a GPU build does by default")
          .by_default(device::is_gpu()),
      Key::flag("parallel.reproducible", "Give sums the same bits on any number of ranks")
          .by_default(false),
      Key::flag("parallel.poison_ghosts", "To test a plug-in: ghost cells are NaN until filled")
          .by_default(false),
  };
}

Parallelism choose_parallelism(const Parameters& parameters, const Runtime& /*runtime*/,
                               const Communicator& comm) {
  const halo::GpuAwareness mpi = halo::ask_mpi(comm);
  const std::string requested = parameters.text("parallel.transport");
  return {{halo::choose_transport(requested, mpi, parameters.origin("parallel.transport")),
           parameters.flag("parallel.overlap"), parameters.flag("parallel.reproducible"),
           parameters.flag("parallel.poison_ghosts")},
          requested == "auto" ? mpi.reason : "set by parallel.transport"};
}

}  // namespace miniapp::app
