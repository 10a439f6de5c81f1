#include <algorithm>
#include <array>
#include <utility>

#include <miniapp/device.hpp>

#include "bandwidth/teams.hpp"

namespace miniapp::bandwidth {
namespace {

/// x ← a x + b on several values that stay in registers. With a = b = 1, which the compiler cannot
/// know, each counts the rounds exactly.
template <class Real>
struct MultiplyAdds {
  /// Eight independent chains cover the latency of two pipelines. On a CPU each is a 512-bit
  /// vector.
  static constexpr int chains = 8;
  static constexpr int lanes = on_gpu ? 1 : 64 / int{sizeof(Real)};
  static constexpr int rounds = 4096;

  KOKKOS_FUNCTION void operator()(Index k) const {
    std::array<Real, lanes> x{};
    for (int lane = 0; lane < lanes; ++lane) x[lane] = static_cast<Real>(lane);
    if constexpr (on_gpu) {
      x[0] = gain_from(x[0], std::make_index_sequence<chains>());
    } else {
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        x[lane] = gain_from(x[lane], std::make_index_sequence<chains>());
      }
    }
    Real sum = 0;
    for (int lane = 0; lane < lanes; ++lane) sum += x[lane];
    sums(k) = sum;
  }

  /// The chains start apart, since the compiler would merge equal ones.
  template <std::size_t... Chain>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real
  gain_from(Real start, std::index_sequence<Chain...> /*all*/) const {
    return gain((start + static_cast<Real>(Chain))...);
  }

  template <class... Reals>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real gain(Reals... x) const {
    const Real before = (x + ...);
    for (int round = 0; round < rounds; ++round) ((x = multiply_add(a, x, b)), ...);
    return (x + ...) - before;
  }

  Real a;
  Real b;
  Kokkos::View<Real*, MemorySpace> sums;
};

}  // namespace

template <class Real>
Reading multiply_adds(const Bench& bench) {
  using Kernel = MultiplyAdds<Real>;
  const Index items = Index{device::concurrency()} * (on_gpu ? 4 : 512);
  const Kokkos::View<Real*, MemorySpace> sums("bandwidth: sums", items);
  const auto one = static_cast<Real>(std::min<Index>(items, 1));
  const Kernel kernel{one, one, sums};
  const Timing timing =
      bench.time([&] { for_each_index("bandwidth: multiply-add", items, kernel); });
  constexpr int each = Kernel::chains * Kernel::lanes * Kernel::rounds;
  const Index wrong = count_wrong(
      items, KOKKOS_LAMBDA(Index k) { return sums(k) != static_cast<Real>(each); });
  return {2.0 * each * static_cast<double>(items), timing, wrong};
}

template Reading multiply_adds<float>(const Bench& bench);
template Reading multiply_adds<double>(const Bench& bench);

}  // namespace miniapp::bandwidth
