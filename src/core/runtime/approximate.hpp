#pragma once

// Single-precision functions that are one instruction each on an NVIDIA GPU, where the exact ones
// are subroutines that stall a kernel. There they are within about 2⁻²² of the result, and take
// subnormal numbers for zero. Other processors compute them in the usual way.

#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::approximate {

#ifdef __CUDA_ARCH__
#define MINIAPP_APPROXIMATE(instruction, otherwise)                   \
  float result;                                                       \
  asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x)); \
  return result
#else
#define MINIAPP_APPROXIMATE(instruction, otherwise) return otherwise
#endif

KOKKOS_FORCEINLINE_FUNCTION float reciprocal(float x) { MINIAPP_APPROXIMATE("rcp", 1 / x); }
KOKKOS_FORCEINLINE_FUNCTION float sqrt(float x) { MINIAPP_APPROXIMATE("sqrt", math::sqrt(x)); }
KOKKOS_FORCEINLINE_FUNCTION float log2(float x) { MINIAPP_APPROXIMATE("lg2", math::log2(x)); }
KOKKOS_FORCEINLINE_FUNCTION float exp2(float x) { MINIAPP_APPROXIMATE("ex2", math::exp2(x)); }

#undef MINIAPP_APPROXIMATE

}  // namespace miniapp::approximate
