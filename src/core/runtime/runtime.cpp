#include "miniapp/detail/core/runtime/runtime.hpp"

#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/binding.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp {
namespace {

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

std::vector<std::string> all_gather_lines(const Communicator& comm, const std::string& line) {
  const std::string joined = comm.all_gather(line + "\n");
  const std::vector<std::string_view> lines = split_lines(joined);
  return {lines.begin(), lines.end()};
}

std::vector<Placement> gather_placements(const Communicator& comm, int gpu_number) {
  const device::Identity identity = device::identity();
  const auto hosts = all_gather_lines(comm, host_name());
  const auto names = all_gather_lines(comm, identity.name);
  const auto uuids = all_gather_lines(comm, identity.uuid);
  const auto numbers = comm.all_gather(std::vector{gpu_number});
  const auto sharing = ranks_on_same_device(device::is_gpu() ? uuids : hosts);
  std::vector<Placement> placements;
  placements.reserve(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    placements.push_back({hosts[rank], names[rank], uuids[rank], numbers[rank], sharing[rank]});
  }
  return placements;
}

/// Returns the GPU's number; 0 in a CPU build.
int bind_to_gpu(const LocalRank& local_rank) {
  if (!device::is_gpu()) return 0;
  const int number = device_for(local_rank, device::visible_gpus());
  device::select_gpu(number);
  return number;
}

/// The first thing that MPI_Finalize does is to delete the attributes of MPI_COMM_SELF.
void stop_kokkos_with_mpi() {
  const auto stop = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) -> int {
    if (device::kokkos_is_running()) device::stop_kokkos();
    return MPI_SUCCESS;
  };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  MPI_Comm_free_keyval(&key);
}

bool all_ranks_arrive(MPI_Comm comm, double patience) {
  MPI_Request arrival{};
  MPI_Ibarrier(comm, &arrival);
  for (const Stopwatch watch; watch.seconds() < patience;) {
    int arrived = 0;
    MPI_Test(&arrival, &arrived, MPI_STATUS_IGNORE);
    if (arrived != 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace

Devices start_devices(const Communicator& comm) {
  const LocalRank local_rank =
      local_rank_from(std::getenv).value_or(LocalRank{comm.node().rank(), "a shared-memory split"});
  const bool was_running = device::kokkos_is_running();
  comm.share_failure([&] {
    if (was_running) return;
    try {
      device::start_kokkos(bind_to_gpu(local_rank));
      stop_kokkos_with_mpi();
    } catch (const std::exception& error) {
      throw RunError(fmt::format("cannot start the {} back end on {}: {}", device::backend_name(),
                                 host_name(), error.what()));
    }
  });
  return {gather_placements(comm, device::gpu_number()),
          was_running ? "an earlier start of Kokkos" : local_rank.source};
}

Runtime::Runtime(int& argc, char**& argv) {
  // Some MPI libraries attach to whichever GPU is current when they start.
  try {
    if (const auto told = local_rank_from(std::getenv)) bind_to_gpu(*told);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // start_devices meets the same fault, once all ranks can be told of it.
  }
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  const Communicator world = Communicator::world();
  failures_ = world.duplicate();
  log::set_root(world.is_root());
}

Runtime::~Runtime() {
  failures_.reset();
  MPI_Finalize();
}

ExitStatus Runtime::fail(const std::exception& error) const {
  const Communicator world = Communicator::world();
  constexpr double patience_seconds = 3;
  if (!all_ranks_arrive(failures_->handle(), patience_seconds)) {
    fmt::print(stderr, "error: rank {} on {}: {}\n", world.rank(), host_name(), error.what());
    std::fflush(stderr);
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status_of(error)));
  }
  log::print_error(fmt::format("error: {}", error.what()));
  ExitStatus status = status_of(error);
  world.broadcast_value(status);
  return status;
}

}  // namespace miniapp
