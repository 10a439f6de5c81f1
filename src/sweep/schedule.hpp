#pragma once

// A pass marches through a tile row by row, or in 3-D plane by plane. Each level, which is one
// stage of one sweep, lags behind the levels before it by as many of those as it needs, and
// overlaps the neighbouring tiles by as many cells as the levels after it need.

#include <algorithm>
#include <array>
#include <type_traits>

#include "miniapp/detail/sweep/kernel.hpp"

namespace miniapp::sweep {

template <class Kernel>
concept HasMaxima = requires {
  std::integral_constant<int, Kernel::maxima>();
};

template <class Kernel>
constexpr int maxima_of() {
  if constexpr (HasMaxima<Kernel>) {
    return Kernel::maxima;
  } else {
    return 0;
  }
}

template <class Kernel>
concept HasDimensions = requires {
  std::integral_constant<int, Kernel::dimensions>();
};

template <class Kernel>
constexpr int dimensions_of() {
  if constexpr (HasDimensions<Kernel>) {
    return Kernel::dimensions;
  } else {
    return 2;
  }
}

template <class Kernel>
constexpr int radius_of() {
  int radius = 0;
  for (const Stage& stage : Kernel::stages) {
    for (const Stencil& stencil : stage.reach) radius = std::max(radius, stencil.radius());
  }
  return radius;
}

/// Answers questions about a kernel's declarations.
template <class Kernel>
struct Traits {
  static constexpr int dimensions = dimensions_of<Kernel>();
  static constexpr int fields = Kernel::roles.size();
  static constexpr int stages = Kernel::stages.size();
  static constexpr int sums = Kernel::sums;
  static constexpr int maxima = maxima_of<Kernel>();
  static constexpr int reductions = sums + maxima;
  /// It is at least 1, so that every cell has its nearest neighbours.
  static constexpr int radius = std::max(radius_of<Kernel>(), 1);
  static constexpr int side = 2 * radius + 1;

  static constexpr bool is(int field, Role role) { return Kernel::roles[field] == role; }
  static constexpr int count(Role role) {
    return static_cast<int>(std::count(Kernel::roles.begin(), Kernel::roles.end(), role));
  }
  static constexpr Widths reach(int stage, int field) {
    return Kernel::stages[stage].reach[field].widths();
  }
  /// The rows, or in 3-D the planes, that the stage needs ahead of its own and behind it.
  static constexpr int ahead(int stage, int field) {
    return dimensions == 3 ? Kernel::stages[stage].reach[field].lead() : reach(stage, field).north;
  }
  static constexpr int behind(int stage, int field) {
    return dimensions == 3 ? reach(stage, field).below : reach(stage, field).south;
  }
  static constexpr bool reads(int stage, int field, int dx, int dy, int dz = 0) {
    return (dx == 0 && dy == 0 && dz == 0) ||
           Kernel::stages[stage].reach[field].contains(dx, dy, dz);
  }
  static constexpr bool writes(int stage, int field) {
    return (Kernel::stages[stage].written >> field & 1U) != 0;
  }
  /// The field that this one remembers in the stage, or −1.
  static constexpr int source(int stage, int field) {
    return Kernel::stages[stage].sources[field] - 1;
  }
  static constexpr bool adds_to(int stage, int sum) {
    return (Kernel::stages[stage].added >> sum & 1U) != 0;
  }
  static constexpr bool maximises(int stage, int maximum) {
    return (Kernel::stages[stage].maximised >> maximum & 1U) != 0;
  }
  static constexpr bool is_maximum(int reduction) { return maxima > 0 && reduction >= sums; }
};

/// One state of a field within a pass.
struct Version {
  int number = 0;   ///< The pass's input is number 0.
  int writer = -1;  ///< The level that makes it.
  int lag = 0;      ///< The lag of that level.
  int buffer = 0;   ///< Which of two holds it on a CPU, in 2-D.
};

template <class Kernel, int MostDepth>
struct Schedule {
  using Is = Traits<Kernel>;

  struct Level {
    int lag = 0;
    Widths overlap;
    std::array<Version, Is::fields> inputs{};
    std::array<Version, Is::fields> outputs{};
  };

  constexpr explicit Schedule(int depth) : level_count(depth * Is::stages) {
    find_lags();
    find_overlaps();
  }

  int level_count;
  std::array<Level, MostDepth * Is::stages> levels{};
  std::array<Version, Is::fields> outputs{};
  /// The lag of the last level.
  int lag = 0;
  /// What the pass reads around a tile.
  Widths halo;

private:
  constexpr void find_lags() {
    // On a CPU a row is overwritten only when its readers have passed. Where that allows, a field
    // is updated in place, which spares the cache; elsewhere two buffers take turns.
    std::array<std::array<int, 2>, Is::fields> free_from{};
    for (int level = 0; level < level_count; ++level) {
      const int stage = level % Is::stages;
      for (int f = 0; f < Is::fields; ++f) {
        lag = std::max(lag, outputs[f].lag + Is::ahead(stage, f));
        if (Is::writes(stage, f)) lag = std::max(lag, free_from[f][1 - outputs[f].buffer]);
      }
      levels[level].lag = lag;
      levels[level].inputs = outputs;
      for (int f = 0; f < Is::fields; ++f) {
        const Version old = outputs[f];
        int& free = free_from[f][old.buffer];
        if (old.number > 0) free = std::max(free, lag + Is::behind(stage, f));
        if (!Is::writes(stage, f)) continue;
        const bool in_place = Kernel::stages[stage].reach[f].empty() && free <= lag;
        outputs[f] = {old.number + 1, level, lag, in_place ? old.buffer : 1 - old.buffer};
      }
      levels[level].outputs = outputs;
    }
  }

  constexpr void find_overlaps() {
    std::array<Widths, Is::fields> needed{};
    Widths overlap;
    for (int level = level_count - 1; level >= 0; --level) {
      const int stage = level % Is::stages;
      for (int f = 0; f < Is::fields; ++f) {
        if (Is::writes(stage, f)) overlap.cover(needed[f]);
      }
      levels[level].overlap = overlap;
      for (int f = 0; f < Is::fields; ++f) {
        needed[f].cover(overlap + Is::reach(stage, f));
        halo.cover(needed[f]);
      }
    }
  }
};

}  // namespace miniapp::sweep
