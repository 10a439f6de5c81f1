#pragma once

// Everything that differs between Kokkos versions and between back ends.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <string>
#include <vector>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define MINIAPP_GPU 1
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define MINIAPP_COMPILING_FOR_GPU 1
#define MINIAPP_UNROLL _Pragma("unroll")
#define MINIAPP_UNROLL_BY_4 _Pragma("unroll 4")
#else
#define MINIAPP_UNROLL_BY_4
#define MINIAPP_UNROLL
#endif

namespace miniapp {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;

/// The stream for all of this run's kernels and copies. It is Kokkos's default instance, unless the
/// run was given one of its own.
ExecutionSpace run_stream();

#ifdef MINIAPP_GPU
inline constexpr bool on_gpu = true;
/// Host memory that kernels can read and write.
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
inline constexpr bool on_gpu = false;
using PinnedSpace = Kokkos::HostSpace;
#endif

#ifdef KOKKOS_ENABLE_HIP
inline constexpr bool on_amd_gpu = true;
#else
inline constexpr bool on_amd_gpu = false;
#endif

/// sqrt, exp and the like, for kernels.
#if KOKKOS_VERSION >= 40000
namespace math = Kokkos;
#else
namespace math = Kokkos::Experimental;
#endif

/// a·b + c, fused where the hardware can. The compiler is not allowed to fuse by itself: it
/// would do so differently from loop to loop, and results would depend on the rank count.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real multiply_add(Real a, Real b, Real c) {
#if defined(MINIAPP_COMPILING_FOR_GPU) || defined(__FMA__) || defined(__FP_FAST_FMA)
  return std::fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// One instruction each, on a CPU and on a GPU. If `a` is NaN they give `b`, which must not be.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real larger(Real a, Real b) {
#ifdef MINIAPP_COMPILING_FOR_GPU
  return std::fmax(a, b);
#else
  return a > b ? a : b;
#endif
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real smaller(Real a, Real b) {
#ifdef MINIAPP_COMPILING_FOR_GPU
  return std::fmin(a, b);
#else
  return a < b ? a : b;
#endif
}

/// Asks for memory that will be read soon.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#elif !defined(MINIAPP_COMPILING_FOR_GPU)
  __builtin_prefetch(address, /*rw=*/0, /*locality=*/2);
  // Without this, GCC drops the calls of a function that does nothing but prefetch.
  asm volatile("");
#endif
}

/// The GPU threads that run in step and can read each other's registers.
struct Warp {
#ifdef KOKKOS_ENABLE_HIP
  static constexpr int lanes = Kokkos::Impl::HIPTraits::WarpSize;
#else
  static constexpr int lanes = 32;
#endif

  /// The value that another lane passes. All lanes must call it together.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_lane(const T& value, [[maybe_unused]] int lane) {
#ifdef MINIAPP_COMPILING_FOR_GPU
    return Kokkos::shfl(value, lane, int{lanes});
#else
    return value;
#endif
  }
};

/// The warps to keep on a multiprocessor, of a kernel that was tuned for so many on NVIDIA's GPUs.
/// The same code needs more registers on AMD's, so each of the four SIMDs gets one wavefront less.
constexpr int resident_warps(int tuned) { return on_amd_gpu && tuned > 4 ? tuned - 4 : tuned; }

/// Launch bounds that leave registers for so many teams on a multiprocessor at once. HIP counts the
/// wavefronts on each of a compute unit's four SIMDs instead.
template <int Threads, int ResidentTeams>
#ifdef KOKKOS_ENABLE_HIP
using RoomFor =
    Kokkos::LaunchBounds<Threads, (Threads * ResidentTeams - 1) / (4 * Warp::lanes) + 1>;
#else
using RoomFor = Kokkos::LaunchBounds<Threads, ResidentTeams>;
#endif

/// The launch bounds of a plain loop. Without any, HIP compiles for teams of 1024 threads, each of
/// which gets too few registers for a long body.
using LoopBounds = Kokkos::LaunchBounds<on_amd_gpu ? 256 : 0>;

/// Streams on the device whose work may overlap. A CPU runs them one after the other.
inline std::vector<ExecutionSpace> make_instances(int count) {
#ifdef MINIAPP_GPU
  return Kokkos::Experimental::partition_space(ExecutionSpace(), std::vector<int>(count, 1));
#else
  return std::vector<ExecutionSpace>(count);
#endif
}

/// Passes a kernel's functor as launch arguments, whatever its size. Kokkos would copy a large
/// one to constant memory, and wait for the kernel before it to do so.
template <class Policy>
auto without_waiting(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// A copy in device memory.
template <class T>
Kokkos::View<T*, MemorySpace> to_device(const std::string& name, const std::vector<T>& values) {
  const Kokkos::View<T*, MemorySpace> copy(Kokkos::view_alloc(Kokkos::WithoutInitializing, name),
                                           values.size());
  Kokkos::deep_copy(copy, Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(
                              values.data(), values.size()));
  return copy;
}

/// A copy in host memory.
template <class T>
std::vector<T> to_host(const Kokkos::View<T*, MemorySpace>& values) {
  std::vector<T> copy(values.size());
  Kokkos::deep_copy(
      Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(copy.data(), copy.size()),
      values);
  return copy;
}

}  // namespace miniapp
