#pragma once

// These are constexpr, so that kernels and code compiled without Kokkos can both call them.

#include <bit>
#include <cstdint>

namespace miniapp::radiance {

/// By value, unlike std::clamp, so that a loop around it vectorises.
template <class T>
constexpr T limited(T value, T lowest, T highest) {
  const T raised = value < lowest ? lowest : value;
  return raised > highest ? highest : raised;
}

template <class Real>
constexpr Real blend(Real from, Real to, Real weight) {
  return from + weight * (to - from);
}

/// The i for which node(i) ≤ x < node(i + 1), on a rising grid of two or more nodes. The end
/// cells reach to infinity.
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

/// y(x) by straight lines between the nodes, continued beyond the ends.
template <class Xs, class Ys>
constexpr double interpolate(double x, int nodes, const Xs& xs, const Ys& ys) {
  const int i = cell_of(x, nodes, xs);
  return blend<double>(ys(i), ys(i + 1), (x - xs(i)) / (double{xs(i + 1)} - xs(i)));
}

/// e^x to a few units in the last place, with x held within ±700. It has no branch and makes no
/// call, so a CPU vectorises it and a GPU interleaves several.
constexpr double exponential(double x) {
  constexpr double rounder = 0x1.8p52;
  constexpr double ln2_head = 0x1.62e42feep-1;
  constexpr double ln2_tail = 0x1.a39ef35793c76p-33;
  x = limited(x, -700.0, 700.0);
  const double shifted = x * 0x1.71547652b82fep0 + rounder;
  const double twos = shifted - rounder;
  const double r = (x - twos * ln2_head) - twos * ln2_tail;
  // Taylor's series, in pairs of terms that need not wait for each other.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
  const double middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
  const double high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600);
  const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  return series * std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
}

}  // namespace miniapp::radiance
