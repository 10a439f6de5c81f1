#pragma once

// The partial results of a sweep's sums and maxima, which travel together.

#include <limits>
#include <type_traits>

#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/sweep/schedule.hpp"

namespace miniapp::sweep {

/// Returns NaN if either number is NaN.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real larger_or_nan(Real a, Real b) {
  return b > a || math::isnan(b) ? b : a;
}

/// A partial result in a kernel that has maxima. Each reduction uses one member only, but a single
/// type lets one all-reduce serve them all.
template <class Sum>
struct SumAndMaximum {
  KOKKOS_FORCEINLINE_FUNCTION SumAndMaximum& operator+=(const SumAndMaximum& other) {
    sum += other.sum;
    maximum = larger_or_nan(maximum, other.maximum);
    return *this;
  }

  Sum sum{};
  double maximum = -std::numeric_limits<double>::infinity();
};

template <class Kernel, class Sum>
using PartialOf = std::conditional_t<(Traits<Kernel>::maxima > 0), SumAndMaximum<Sum>, Sum>;

template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION Sum& sum_in(Sum& partial) {
  return partial;
}
template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION Sum& sum_in(SumAndMaximum<Sum>& partial) {
  return partial.sum;
}

template <class Partial>
using SumIn = std::remove_reference_t<decltype(sum_in(std::declval<Partial&>()))>;

/// The value of a reduction over no cells.
template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION typename Kernel::Real identity_of(int reduction) {
  using Real = typename Kernel::Real;
  return Traits<Kernel>::is_maximum(reduction) ? -std::numeric_limits<Real>::infinity() : Real{0};
}

template <class Kernel, class Partial>
KOKKOS_FORCEINLINE_FUNCTION double result_of(Partial total, [[maybe_unused]] int reduction) {
  if constexpr (Traits<Kernel>::maxima > 0) {
    if (Traits<Kernel>::is_maximum(reduction)) {
      // Which zero and which NaN a maximum keeps would depend on the order of its terms.
      if (math::isnan(total.maximum)) return std::numeric_limits<double>::quiet_NaN();
      return total.maximum == 0 ? 0 : total.maximum;
    }
  }
  return static_cast<double>(sum_in(total));
}

}  // namespace miniapp::sweep
