#include <miniapp/device.hpp>

#include "bandwidth/teams.hpp"

namespace miniapp::bandwidth {

using Vector = Kokkos::View<double*, MemorySpace>;

/// Returns a vector whose element k is first + k·step.
Vector make_ramp(Index length, double first, double step) {
  const Vector ramp(Kokkos::view_alloc(Kokkos::WithoutInitializing, "bandwidth: vector"), length);
  if (!on_gpu) prefer_huge_pages(ramp.data(), length * sizeof(double));
  for_each_index(
      "bandwidth: fill", length, KOKKOS_LAMBDA(Index k) { ramp(k) = first + k * step; });
  return ramp;
}

/// Times body(k) for k in [first, end), with one team for each `block` of indices.
template <class Body>
struct Blocks {
  [[nodiscard]] Timing time(const char* name, const Bench& bench) const {
    const Teams teams = make_teams(bench, ceil_divide(end - first, block));
    return bench.time([&] { Kokkos::parallel_for(name, teams, *this); });
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index start = first + team.league_rank() * block;
    const auto count = static_cast<int>(std::min(block, end - start));
    const Body local = body;
    if constexpr (on_gpu) {
      for (int k = team.team_rank(); k < count; k += team.team_size()) local(start + k);
    } else {
      for_each_in_tile(team, count, 1, [&](int k, int /*row*/) { local(start + k); });
    }
  }

  Index first;
  Index end;
  Index block;
  Body body;
};

template <class Body>
Timing time_blocks(const char* name, const Bench& bench, Index first, Index end, const Body& body) {
  return Blocks<Body>{first, end, bench.parameters.integer("launch.block"), body}.time(name, bench);
}

Reading copy(const Bench& bench) {
  const Index length = bench.parameters.integer("copy.length");
  const Index offset = bench.parameters.integer("copy.offset");
  const Extent bounds = bench.parameters.extent("copy.skip");
  const Index skip_from = std::clamp(bounds.x + 1, offset, length);
  const Index skip_to = std::clamp(bounds.y, skip_from, length);
  const Vector source = make_ramp(length, 1, 1);
  const Vector target = make_ramp(length, 0, 0);
  const Timing timing = time_blocks(
      "bandwidth: copy", bench, offset, length, KOKKOS_LAMBDA(Index k) {
        if (k < skip_from || k >= skip_to) target(k) = source(k);
      });
  const Index wrong = count_wrong(
      length, KOKKOS_LAMBDA(Index k) {
        const bool is_left_out = k < offset || (k > bounds.x && k < bounds.y);
        return target(k) != (is_left_out ? 0.0 : k + 1.0);
      });
  return {2.0 * sizeof(double) * (length - offset - (skip_to - skip_from)), timing, wrong};
}

Reading triad(const Bench& bench, Index length) {
  const Vector a = make_ramp(length, 0, 0);
  const Vector b = make_ramp(length, 1, 1);
  const Vector c = make_ramp(length, 2, -1);
  const Timing timing = time_blocks(
      "bandwidth: triad", bench, 0, length, KOKKOS_LAMBDA(Index k) { a(k) = b(k) + 3 * c(k); });
  const Index wrong = count_wrong(
      length, KOKKOS_LAMBDA(Index k) { return a(k) != 7 - 2.0 * k; });
  return {3.0 * sizeof(double) * length, timing, wrong};
}

}  // namespace miniapp::bandwidth
