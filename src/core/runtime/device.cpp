#include "miniapp/detail/core/runtime/device.hpp"

#include <array>
#include <cstdlib>

#include "miniapp/detail/core/runtime/gpu_runtime.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp {

ExecutionSpace run_stream() {
  const auto* own = static_cast<const ExecutionSpace*>(this_run().stream.get());
  return own != nullptr ? *own : ExecutionSpace();
}

}  // namespace miniapp

namespace miniapp::device {
namespace {

template <class Byte, class Space>
using Bytes = Kokkos::View<Byte*, Space, Kokkos::MemoryUnmanaged>;

template <class ToSpace, class FromSpace>
void copy(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<char, ToSpace>(static_cast<char*>(to), bytes),
                    Bytes<const char, FromSpace>(static_cast<const char*>(from), bytes));
}

}  // namespace

#ifdef MINIAPP_GPU

namespace {

__global__ void empty_kernel() {}

const auto& properties() {
#if defined(KOKKOS_ENABLE_CUDA)
  static const auto of_device = ExecutionSpace().cuda_device_prop();
#else
  static const auto of_device = ExecutionSpace::hip_device_prop();
#endif
  return of_device;
}

}  // namespace

int visible_gpus() {
  // Otherwise each kernel is loaded at its first launch, which stalls the step loop.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*overwrite=*/0);
  int count = 0;
  check(MINIAPP_GPU_API(GetDeviceCount)(&count));
  if (count == 0) check(MINIAPP_GPU_API(ErrorNoDevice));
  return count;
}

void select_gpu(int number) {
  check(MINIAPP_GPU_API(SetDevice)(number));
  // Kokkos aborts on a GPU that is taken, full or of another architecture. Loading a kernel
  // meets the same faults, and returns them.
  MINIAPP_GPU_API(FuncAttributes) attributes{};
  check(MINIAPP_GPU_API(FuncGetAttributes)(&attributes,
                                           reinterpret_cast<const void*>(&empty_kernel)));
}

Identity identity() {
#if defined(KOKKOS_ENABLE_CUDA)
  const cudaUUID_t bytes = properties().uuid;
#else
  hipUUID bytes{};
  check(hipDeviceGetUuid(&bytes, ExecutionSpace().hip_device()));
#endif
  std::string uuid;
  for (const unsigned char byte : bytes.bytes) uuid += fmt::format("{:02x}", byte);
  return {properties().name, uuid};
}

int gpu_number() {
#if defined(KOKKOS_ENABLE_CUDA)
  return ExecutionSpace().cuda_device();
#else
  return ExecutionSpace().hip_device();
#endif
}

int multiprocessors() { return properties().multiProcessorCount; }

double free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(MINIAPP_GPU_API(MemGetInfo)(&free, &total));
  return static_cast<double>(free);
}

#else

int visible_gpus() { return 0; }
void select_gpu(int /*number*/) {}
Identity identity() { return {"CPU", ""}; }
int gpu_number() { return 0; }
int multiprocessors() { return 1; }
double free_memory() { return available_host_memory(); }

#endif

bool is_gpu() { return on_gpu; }
std::string backend_name() { return ExecutionSpace::name(); }

std::string kokkos_version() {
  return fmt::format("{}.{}.{}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100,
                     KOKKOS_VERSION % 100);
}

void start_kokkos(int gpu_number) {
  // Arguments are the one way to initialise that all versions of Kokkos share.
  std::string program = "miniapp";
  std::string gpu = fmt::format("--kokkos-device-id={}", gpu_number);
  std::array<char*, 3> arguments{program.data(), on_gpu ? gpu.data() : nullptr, nullptr};
  int count = on_gpu ? 2 : 1;
  Kokkos::initialize(count, arguments.data());
}

void stop_kokkos() { Kokkos::finalize(); }
bool kokkos_is_running() { return Kokkos::is_initialized(); }

std::shared_ptr<const void> make_stream() {
  return std::make_shared<ExecutionSpace>(make_instances(1).front());
}

int concurrent_runs() { return this_run().concurrent_runs; }
int concurrency() { return ExecutionSpace().concurrency(); }
void fence() { Kokkos::fence(); }

void copy_to_host(void* host, const void* device, std::size_t bytes) {
  copy<Kokkos::HostSpace, MemorySpace>(host, device, bytes);
}

void copy_from_host(void* device, const void* host, std::size_t bytes) {
  copy<MemorySpace, Kokkos::HostSpace>(device, host, bytes);
}

void push_region(const std::string& name) { Kokkos::Profiling::pushRegion(name); }
void pop_region() { Kokkos::Profiling::popRegion(); }

}  // namespace miniapp::device
