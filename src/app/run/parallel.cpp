#include "miniapp/detail/app/run/parallel.hpp"

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::app {
namespace {

Split3 loopback_split(const Case& loaded) {
  constexpr const char* key = "parallel.loopback_split";
  const Parameters& parameters = loaded.parameters;
  if (!parameters.has(key)) return {};
  if (!parameters.flag("parallel.loopback")) parameters.refuse(key, "needs parallel.loopback");
  const Extent3 ranks =
      loaded.dimensions == 3 ? parameters.extent<3>(key) : to_3d(parameters.extent(key));
  constexpr Index most_ranks = 1 << 24;
  if (ranks.x * ranks.y > most_ranks / ranks.z) {
    parameters.refuse(key, fmt::format("may have {} ranks at most", most_ranks));
  }
  return {static_cast<int>(ranks.x), static_cast<int>(ranks.y), static_cast<int>(ranks.z)};
}

}  // namespace

Schema parallel_keys() {
  return {
      Key::integer("parallel.ranks", "Ranks along each axis; by default, a split with little halo")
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
      Key::integer("parallel.loopback_split",
                   "In loopback, also count what the middle one of so many ranks would send")
          .list_of(2, 3)
          .at_least(1)
          .at_most(1 << 24)
          .optional(),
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
      .ranks_on_device = devices.placements.at(comm.rank()).ranks_on_device,
      .loopback_split = loopback_split(loaded)};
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
