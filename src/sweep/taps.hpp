#pragma once

// The list of the values that a stage reads.

#include <array>

#include "miniapp/detail/sweep/schedule.hpp"

namespace miniapp::sweep {

/// One value that a stage reads.
struct Tap {
  int field = 0;
  int dx = 0;
  int dy = 0;
  int dz = 0;

  constexpr bool operator==(const Tap&) const = default;
};

/// Calls visit(tap) for each field in the cell itself, and then for each declared neighbour.
template <class Kernel, class Visit>
constexpr void visit_taps(int stage, const Visit& visit) {
  for (int f = 0; f < Traits<Kernel>::fields; ++f) visit(Tap{f});
  for (int f = 0; f < Traits<Kernel>::fields; ++f) {
    const Stencil& stencil = Kernel::stages[stage].reach[f];
    const Widths reach = stencil.widths();
    for (int dz = -reach.below; dz <= reach.above; ++dz) {
      for (int dy = -reach.south; dy <= reach.north; ++dy) {
        for (int dx = -reach.west; dx <= reach.east; ++dx) {
          if (stencil.contains(dx, dy, dz)) visit(Tap{f, dx, dy, dz});
        }
      }
    }
  }
}

template <class Kernel>
constexpr int tap_count(int stage) {
  int count = 0;
  visit_taps<Kernel>(stage, [&](const Tap& /*tap*/) { ++count; });
  return count;
}

template <class Kernel, int StageNumber>
constexpr auto taps_of() {
  std::array<Tap, tap_count<Kernel>(StageNumber)> taps{};
  int count = 0;
  visit_taps<Kernel>(StageNumber, [&](const Tap& tap) { taps[count++] = tap; });
  return taps;
}

}  // namespace miniapp::sweep
