#include "halo/transport.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

#include "core/device.hpp"

namespace miniapp::halo {
namespace {

GpuAwareness ask_this_rank() {
#ifdef CRAY_MPICH_VERSION
  if (const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED")) {
    return {std::string_view(enabled) == "1", fmt::format("MPICH_GPU_SUPPORT_ENABLED={}", enabled)};
  }
#endif
  // Looked up now, since the MPI that we run with need not be the one that we were built with.
  const std::vector<const char*> queries =
      device::backend_name() == "Cuda"
          ? std::vector{"MPIX_Query_cuda_support"}
          : std::vector{"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
  for (const char* query : queries) {
    if (void* function = dlsym(RTLD_DEFAULT, query)) {
      const bool aware = reinterpret_cast<int (*)()>(function)() != 0;
      return {aware, fmt::format("{} says {}", query, aware ? "yes" : "no")};
    }
  }
  return {false, "this MPI does not say that it is GPU-aware"};
}

}  // namespace

GpuAwareness ask_mpi(const Communicator& comm) {
  if (!device::is_gpu()) return {false, "this build has no GPU back end"};
  GpuAwareness mine = ask_this_rank();
  if (comm.any(!mine.aware) && mine.aware) return {false, "some ranks' MPI is not GPU-aware"};
  return mine;
}

Transport choose_transport(const std::string& requested, const GpuAwareness& mpi,
                           const Origin& origin) {
  if (requested == "device" && !mpi.aware) {
    throw InputError(origin, fmt::format("parallel.transport 'device' needs a GPU-aware MPI, but "
                                         "{}; use 'auto' or 'host'",
                                         mpi.reason));
  }
  return requested != "host" && mpi.aware ? Transport::device : Transport::host;
}

}  // namespace miniapp::halo
