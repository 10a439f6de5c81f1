#pragma once

// These are constexpr, so that kernels and code compiled without Kokkos can both call them.

#include <bit>
#include <cstdint>

namespace miniapp::radiance {

/// This takes its arguments by value, unlike std::clamp, so that a loop around it vectorises.
template <class T>
constexpr T clamped(T value, T lowest, T highest) {
  const T raised = value < lowest ? lowest : value;
  return raised > highest ? highest : raised;
}

template <class Real>
constexpr Real lerp(Real from, Real to, Real weight) {
  return from + weight * (to - from);
}

/// Returns the i for which node(i) ≤ x < node(i + 1), on a rising grid of two or more nodes. The
/// end cells reach to infinity.
template <class Nodes>
constexpr int cell_of(double x, int nodes, const Nodes& node) {
  int low = 0;
  for (int high = nodes - 1; high - low > 1;) {
    const int middle = low + (high - low) / 2;
    const bool is_below = node(middle) <= x;
    low = is_below ? middle : low;
    high = is_below ? high : middle;
  }
  return low;
}

/// Interpolates y(x) linearly between the nodes, and extrapolates beyond the ends.
template <class Xs, class Ys>
constexpr double interpolate(double x, int nodes, const Xs& xs, const Ys& ys) {
  const int i = cell_of(x, nodes, xs);
  return lerp<double>(ys(i), ys(i + 1), (x - xs(i)) / (double{xs(i + 1)} - xs(i)));
}

/// e^x to a few units in the last place, with x held within ±700. It has no branch and makes no
/// call, so a CPU vectorises it and a GPU interleaves several.
constexpr double exponential(double x) {
  // Cody and Waite's reduction gives x = k ln 2 + r. Adding 1.5 · 2⁵² rounds k to an integer, and
  // leaves it in the low bits of the sum.
  constexpr double rounder = 0x1.8p52;
  constexpr double ln2_head = 0x1.62e42feep-1;
  constexpr double ln2_tail = 0x1.a39ef35793c76p-33;
  x = clamped(x, -700.0, 700.0);
  const double shifted = x * 0x1.71547652b82fep0 + rounder;
  const double twos = shifted - rounder;
  const double r = (x - twos * ln2_head) - twos * ln2_tail;
  // Taylor's series for e^r is summed by Estrin's scheme, whose terms need not wait for each other.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
  const double middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
  const double high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600);
  const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  return series * std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
}

}  // namespace miniapp::radiance
