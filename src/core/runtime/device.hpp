#pragma once

#include <cstddef>
#include <memory>
#include <string>

/// The processor that runs the kernels, for code that is compiled without Kokkos.
/// In a CPU build the device is the host.
namespace miniapp::device {

bool is_gpu();
/// For example "Cuda", or "OpenMP".
std::string backend_name();
std::string kokkos_version();

/// 0 in a CPU build. A GPU build finds at least one, or throws the GPU runtime's message.
int visible_gpus();
/// Makes a GPU current without starting Kokkos, so that MPI finds it when it starts.
/// Throws if the GPU cannot run this program's kernels.
void select_gpu(int number);

void start_kokkos(int gpu_number);
void stop_kokkos();
bool kokkos_is_running();

// The rest needs a started Kokkos.

struct Identity {
  std::string name;
  std::string uuid;  ///< Empty for a CPU.
};
Identity identity();
/// Threads of this rank on a CPU; threads that can be resident on a GPU.
int concurrency();
/// Streaming multiprocessors on an NVIDIA GPU, and compute units on an AMD one.
int multiprocessors();
/// The runs that share the multiprocessors with this one, and itself: an ensemble's lanes, or 1.
int concurrent_runs();
/// Bytes that are free now, for all the ranks that share the device.
double free_memory();

/// The number of the GPU that Kokkos uses; 0 in a CPU build.
int gpu_number();
/// A new stream, for `RunContext::stream`.
std::shared_ptr<const void> make_stream();

/// Waits for all kernels, in every stream.
void fence();
void copy_to_host(void* host, const void* device, std::size_t bytes);
void copy_from_host(void* device, const void* host, std::size_t bytes);

void push_region(const std::string& name);
void pop_region();

}  // namespace miniapp::device
