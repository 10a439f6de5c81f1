#pragma once

// The logarithm and the argument of a complex number, to double precision. Unlike the library's,
// they have no branch and no call, so a loop over them is vectorised.

#include <bit>
#include <cstdint>
#include <numbers>

#include <miniapp/mesh.hpp>

namespace miniapp::easywave {

/// Returns Σ zᵏ/(2k + 1) for k < Terms. Times t, this is atan t for z = −t², and artanh t for z =
/// t².
template <int Terms, int K = 0>
KOKKOS_FORCEINLINE_FUNCTION double gregory_series(double z) {
  constexpr double coefficient = 1.0 / (2 * K + 1);
  if constexpr (K + 1 < Terms) {
    return multiply_add(z, gregory_series<Terms, K + 1>(z), coefficient);
  }
  return coefficient;
}

/// Returns atan2(y, x), for a point other than the origin.
KOKKOS_FORCEINLINE_FUNCTION double argument(double x, double y) {
  constexpr double pi = std::numbers::pi;
  constexpr double tan_of_sixteenth_turn = std::numbers::sqrt2 - 1;
  const double low = smaller(math::fabs(x), math::fabs(y));
  const double high = larger(math::fabs(x), math::fabs(y));
  // A turn by 45° brings the tangent within ±0.42, where the 19th term is below 2⁻⁵².
  const bool is_turned = low > tan_of_sixteenth_turn * high;
  const double t = (is_turned ? low - high : low) / (is_turned ? low + high : high);
  const double in_octant = (is_turned ? pi / 4 : 0) + t * gregory_series<18>(-t * t);
  const double in_quadrant = math::fabs(y) > math::fabs(x) ? pi / 2 - in_octant : in_octant;
  const double in_half = x < 0 ? pi - in_quadrant : in_quadrant;
  return y < 0 ? -in_half : in_half;
}

/// Returns ln x, for a positive normal number.
KOKKOS_FORCEINLINE_FUNCTION double logarithm(double x) {
  constexpr std::uint64_t bits_of_one = 0x3FF0'0000'0000'0000;
  constexpr std::uint64_t bits_of_root_half = 0x3FE6'A09E'667F'3BCD;
  auto bits = std::bit_cast<std::uint64_t>(x);
  // With x = 2ⁿ·m and m between √½ and √2, ln m = 2 artanh((m − 1)/(m + 1)) needs ten terms.
  const std::uint64_t exponent = (bits + (bits_of_one - bits_of_root_half)) >> 52;
  bits += bits_of_one - (exponent << 52);
  const auto m = std::bit_cast<double>(bits);
  const double t = (m - 1) / (m + 1);
  constexpr double ln2 = std::numbers::ln2;
  return (static_cast<int>(exponent) - 1023) * ln2 + 2 * t * gregory_series<10>(t * t);
}

}  // namespace miniapp::easywave
