#pragma once

#include <bit>
#include <cstdint>

#include <miniapp/approximate.hpp>
#include <miniapp/mesh.hpp>

namespace miniapp::easywave::coast {

/// Returns |u| / H^(4/3), the part of Manning's friction that depends on the flow.
KOKKOS_FORCEINLINE_FUNCTION float drag(float speed_squared, float depth) {
#ifdef MINIAPP_COMPILING_FOR_GPU
  return approximate::sqrt(speed_squared) * approximate::exp2(-4.0F / 3 * approximate::log2(depth));
#else
  // A library's power would not vectorise. The bits of a float are nearly its logarithm, which
  // gives y ≈ H^(−1/3) such that c = H·y³ lies between 0.87 and 1.07. The power is y⁴·c^(−4/3), and
  // a parabola through three Chebyshev nodes gives the last factor to 0.05 %.
  constexpr float offset = 0x54A00000;
  const auto logarithm = static_cast<float>(std::bit_cast<std::int32_t>(depth));
  const auto y =
      std::bit_cast<float>(static_cast<std::int32_t>(multiply_add(logarithm, -1.0F / 3, offset)));
  const float square = y * y;
  const float c = depth * y * square;
  const float correction = multiply_add(multiply_add(1.7296962F, c, -4.8009323F), c, 4.0708988F);
  return math::sqrt(speed_squared) * (square * square * correction);
#endif
}

}  // namespace miniapp::easywave::coast
