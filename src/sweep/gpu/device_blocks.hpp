#pragma once

// Launches thread blocks. Kokkos's teams would do, but for their limit of 48 KiB of shared memory.

#include <cstdint>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/gpu_runtime.hpp"
#include "miniapp/detail/sweep/gpu/fringe.hpp"

namespace miniapp::sweep {

#ifdef MINIAPP_GPU
template <int Warps, class Body>
__global__ __launch_bounds__(Warps* block_lanes, 1) void run_block(const Body body) {
  extern __shared__ double2 shared_memory[];
  body(static_cast<int>(blockIdx.x), static_cast<int>(threadIdx.y), static_cast<int>(threadIdx.x),
       shared_memory);
}

/// The thread blocks of a real GPU. Tests put emulated ones in their place.
struct DeviceBlocks {
  static constexpr int lanes = block_lanes;
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
  static constexpr int most_shared_bytes = 227 * 1024;
#elif defined(KOKKOS_ARCH_AMPERE80)
  static constexpr int most_shared_bytes = 163 * 1024;
#else
  static constexpr int most_shared_bytes = least_shared_bytes;
#endif

  static int multiprocessors() { return device::multiprocessors(); }

  /// The value that another lane of the warp passes. All its lanes must call this together.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_lane(const T& value, [[maybe_unused]] int lane) {
#ifdef MINIAPP_COMPILING_FOR_GPU
    return Kokkos::shfl(value, lane, int{lanes});
#else
    return value;
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {
#ifdef MINIAPP_COMPILING_FOR_GPU
    __syncthreads();
#endif
  }

  /// Calls body(block, warp, lane, shared memory) on every thread of so many blocks.
  template <int Warps, class Body>
  static void launch(const char* name, int blocks, int shared_bytes, const Body& body,
                     const ExecutionSpace& stream) {
    constexpr auto kernel = run_block<Warps, Body>;
    // A process keeps to one GPU, so once is enough.
    static const auto allowed = MINIAPP_GPU_API(FuncSetAttribute)(
        reinterpret_cast<const void*>(kernel),
        MINIAPP_GPU_API(FuncAttributeMaxDynamicSharedMemorySize), shared_bytes);
    device::check(allowed);
    const auto handle = device::native_stream(stream);
    std::uint64_t in_profile = 0;
    Kokkos::Tools::beginParallelFor(name, Kokkos::Tools::Experimental::device_id(stream),
                                    &in_profile);
    run_block<Warps, Body><<<blocks, dim3(lanes, Warps), shared_bytes, handle>>>(body);
    device::check(MINIAPP_GPU_API(GetLastError)());
    Kokkos::Tools::endParallelFor(in_profile);
  }
};
#else
struct DeviceBlocks;
#endif

}  // namespace miniapp::sweep
