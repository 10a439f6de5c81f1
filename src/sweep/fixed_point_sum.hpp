#pragma once

// A reproducible sum that is cheap enough for temporal blocking on a GPU. Each term is rounded to
// a whole number of units, and integers can be added in any order. The unit must be known before
// the pass, and yet depend on nothing but the sweep's own terms. So it is guessed from the sweep
// before, and the sum keeps its largest term, by which a wrong guess is found and made good.

#include <bit>
#include <cstdint>
#include <limits>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::sweep {

class FixedPointSum {
public:
  /// One lane's share. It holds 2¹⁵ terms.
  template <class Real>
  struct Share {
    /// `scale` is the reciprocal of the unit.
    KOKKOS_FORCEINLINE_FUNCTION void add(Real term, Real scale) {
      units += static_cast<std::uint64_t>(std::llrint(term * scale));
      largest = larger_magnitude(largest, leading_bits(term));
    }
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Share& other) {
      units += other.units;
      largest = larger_magnitude(largest, other.largest);
    }

    /// It is unsigned, so that it may wrap when the guess was wrong.
    std::uint64_t units = 0;
    std::int32_t largest = 0;
  };

  FixedPointSum() = default;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION explicit FixedPointSum(const Share<Real>& share)
      : low_(share.units),
        high_(static_cast<std::int64_t>(share.units) < 0 ? -1 : 0),
        largest_(share.largest) {}

  KOKKOS_FORCEINLINE_FUNCTION FixedPointSum& operator+=(const FixedPointSum& other) {
    low_ += other.low_;
    high_ += other.high_ + (low_ < other.low_ ? 1 : 0);
    largest_ = std::max(largest_, other.largest_);
    return *this;
  }

  /// The binary exponent of the scale that these terms call for: the largest then has 40 to 48
  /// bits. It is the guess if any scale would do.
  template <class Real>
  [[nodiscard]] KOKKOS_FUNCTION int right_exponent(int guess) const {
    if (largest_ == 0 || !is_finite<Real>()) return guess;
    constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
    const int ceiling = round_up((largest_ >> exponent_shift<Real>)-bias + 1, 8);
    return std::min(48 - ceiling, int{bias});
  }

  template <class Real>
  [[nodiscard]] KOKKOS_FUNCTION double value(int exponent) const {
    if (!is_finite<Real>()) return std::numeric_limits<double>::quiet_NaN();
    // With the low word signed, a small negative sum is not a difference of two large numbers.
    const auto low = static_cast<std::int64_t>(low_);
    const double high = high_ + (low < 0 ? 1 : 0);
    return std::ldexp(high * 0x1p64 + static_cast<double>(low), -exponent);
  }

private:
  /// Without the sign, they are in the order of the magnitudes, with NaN last.
  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t leading_bits(float term) {
    return std::bit_cast<std::int32_t>(term);
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t leading_bits(double term) {
    return static_cast<std::int32_t>(std::bit_cast<std::int64_t>(term) >> 32);
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t larger_magnitude(std::int32_t so_far,
                                                                   std::int32_t bits) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    // Taken as floats, they need one instruction in place of two.
    float result = 0;
    asm("max.NaN.f32 %0, %1, %2;"
        : "=f"(result)
        : "f"(__int_as_float(so_far)), "f"(fabsf(__int_as_float(bits))));
    return __float_as_int(result);
#else
    return std::max(so_far, bits & 0x7FFFFFFF);
#endif
  }

  template <class Real>
  static constexpr int exponent_shift = (std::numeric_limits<Real>::digits - 1) % 32;

  template <class Real>
  [[nodiscard]] KOKKOS_FUNCTION bool is_finite() const {
    return largest_ < leading_bits(std::numeric_limits<Real>::infinity());
  }

  std::uint64_t low_ = 0;
  std::int32_t high_ = 0;
  std::int32_t largest_ = 0;
};

}  // namespace miniapp::sweep
