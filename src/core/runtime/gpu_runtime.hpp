#pragma once

// Calls of the CUDA or HIP runtime, which spell them alike.

#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#define MINIAPP_GPU_API(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define MINIAPP_GPU_API(name) hip##name
#endif

#ifdef MINIAPP_GPU
namespace miniapp::device {

inline void check(MINIAPP_GPU_API(Error_t) code) {
  if (code != MINIAPP_GPU_API(Success)) {
    throw RunError(fmt::format("GPU runtime: {}", MINIAPP_GPU_API(GetErrorString)(code)));
  }
}

inline MINIAPP_GPU_API(Stream_t) native_stream(const ExecutionSpace& stream) {
#ifdef KOKKOS_ENABLE_CUDA
  return stream.cuda_stream();
#else
  return stream.hip_stream();
#endif
}

}  // namespace miniapp::device
#endif
