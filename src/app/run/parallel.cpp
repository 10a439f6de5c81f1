#include "miniapp/detail/app/run/parallel.hpp"

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::app {

Schema parallel_keys() {
  return {
      Key::integer("parallel.ranks", "Ranks along each axis; by default, the split with least halo")
          .list_of(2, 3)
          .at_least(1)
          .at_most(1 << 24)
          .optional(),
      Key::choice("parallel.transport", {"auto", "nccl", "device", "host"},
                  "How halos and sums travel between ranks")
          .by_default("auto"),
      Key::flag("parallel.loopback",
                "A lone rank sends its halos and sums to itself, as if it had neighbours")
          .by_default(false),
      Key::flag("parallel.overlap", "Compute the interior during the halo exchange")
          .or_auto()
          .by_default("auto"),
      Key::flag("parallel.reproducible", "Give sums the same bits on any number of ranks")
          .by_default(false),
      Key::flag("parallel.poison_ghosts", "To test a plug-in: ghost cells are NaN until filled")
          .by_default(false),
  };
}

halo::Connection connect_ranks(const Case& loaded, const Partition3& partition,
                               const Devices& devices, const Communicator& comm) {
  const Parameters& parameters = loaded.parameters;
  const ParallelOptions options{
      .overlap = parameters.flag("parallel.overlap"),
      .reproducible = parameters.flag("parallel.reproducible"),
      .poison_ghosts = parameters.flag("parallel.poison_ghosts"),
      .loopback = parameters.flag("parallel.loopback"),
      .ranks_on_device = devices.placements.at(comm.rank()).ranks_on_device};
  if (options.loopback && comm.size() > 1) {
    parameters.refuse("parallel.loopback",
                      fmt::format("is for a lone rank, but the job has {}", comm.size()));
  }
  const Timed timed("connect");
  halo::Connection connection =
      halo::connect(parameters.text("parallel.transport"), parameters.origin("parallel.transport"),
                    {comm, partition, {}, options});
  if (parameters.text("parallel.overlap") == "auto") {
    // The narrow strips along the borders pay only where a GPU would idle while its host calls MPI.
    connection.options.overlap =
        device::is_gpu() && connection.options.transport != Transport::nccl;
  }
  return connection;
}

}  // namespace miniapp::app
