// Finds out whether MPI can take pointers to GPU memory.

#include <dlfcn.h>
#include <mpi.h>

#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/halo/transport/transport.hpp"

namespace miniapp::halo {
namespace {

GpuAwareness ask_this_rank() {
#ifdef CRAY_MPICH_VERSION
  if (const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED")) {
    return {std::string_view(enabled) == "1", fmt::format("MPICH_GPU_SUPPORT_ENABLED={}", enabled)};
  }
#endif
  // The query is looked up at run time, since the MPI library may not be the one of the build.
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

sigjmp_buf after_fault;

}  // namespace

GpuAwareness ask_mpi(const Communicator& comm) {
  if (!device::is_gpu()) return {false, "this build has no GPU back end"};
  GpuAwareness mine = ask_this_rank();
  if (comm.any(!mine.aware) && mine.aware) return {false, "some ranks' MPI is not GPU-aware"};
  return mine;
}

bool mpi_can_reach(double* two_words) {
  // The communicator is its own, so that a message left half done matches no later one.
  MPI_Comm alone{};
  MPI_Comm_dup(MPI_COMM_SELF, &alone);
  struct sigaction catcher {};
  struct sigaction earlier {};
  catcher.sa_handler = [](int /*signal*/) { siglongjmp(after_fault, 1); };
  sigaction(SIGSEGV, &catcher, &earlier);
  if (sigsetjmp(after_fault, /*savemask=*/1) != 0) {
    sigaction(SIGSEGV, &earlier, nullptr);
    return false;
  }
  MPI_Sendrecv(two_words, 1, MPI_DOUBLE, 0, 0, two_words + 1, 1, MPI_DOUBLE, 0, 0, alone,
               MPI_STATUS_IGNORE);
  sigaction(SIGSEGV, &earlier, nullptr);
  MPI_Comm_free(&alone);
  return true;
}

}  // namespace miniapp::halo
