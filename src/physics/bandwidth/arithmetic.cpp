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
  static constexpr int chains = 8 * (on_gpu ? 1 : 64 / int{sizeof(Real)});
  static constexpr int rounds = 4096;

  KOKKOS_FUNCTION void operator()(Index k) const {
    std::array<Real, chains> x{};
    for (int c = 0; c < chains; ++c) x[c] = static_cast<Real>(c);
    for (int round = 0; round < rounds; ++round) advance(x, std::make_index_sequence<8>());
    Real sum = 0;
    for (int c = 0; c < chains; ++c) sum += x[c] - static_cast<Real>(c);
    sums(k) = sum;
  }

  template <std::size_t... Vector>
  KOKKOS_FORCEINLINE_FUNCTION void advance(std::array<Real, chains>& x,
                                           std::index_sequence<Vector...> /*all*/) const {
    (advance(x.data() + Vector * (chains / 8)), ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Real* x) const {
    for (int lane = 0; lane < chains / 8; ++lane) x[lane] = multiply_add(a, x[lane], b);
  }

  Real a;
  Real b;
  Kokkos::View<Real*, MemorySpace> sums;
};

}  // namespace

template <class Real>
Reading multiply_adds(const Bench& bench) {
  using Kernel = MultiplyAdds<Real>;
  const Index items = Index{device::concurrency()} * (on_gpu ? 4 : 256);
  const Kokkos::View<Real*, MemorySpace> sums("bandwidth: sums", items);
  const auto one = static_cast<Real>(std::min<Index>(items, 1));
  const Kernel kernel{one, one, sums};
  const Timing timing =
      bench.time([&] { for_each_index("bandwidth: multiply-add", items, kernel); });
  constexpr int each = Kernel::chains * Kernel::rounds;
  const Index wrong = count_wrong(
      items, KOKKOS_LAMBDA(Index k) { return sums(k) != static_cast<Real>(each); });
  return {2.0 * each * static_cast<double>(items), timing, wrong};
}

template Reading multiply_adds<float>(const Bench& bench);
template Reading multiply_adds<double>(const Bench& bench);

}  // namespace miniapp::bandwidth
