#pragma once

// A pass marches through a tile row by row. Each level, which is one stage of one sweep, trails
// the levels before it by as many rows as it needs, and covers a rim around the tile that is
// as wide as the levels after it need.

#include <algorithm>
#include <array>

#include "miniapp/detail/sweep/kernel.hpp"

namespace miniapp::sweep {

struct Rim {
  int west = 0;
  int east = 0;
  int south = 0;
  int north = 0;

  static constexpr Rim of(unsigned reach) {
    const auto any = [&](unsigned side) { return (reach & side) != 0 ? 1 : 0; };
    return {any(south_west | Reach::west | north_west), any(south_east | Reach::east | north_east),
            any(south_west | Reach::south | south_east),
            any(north_west | Reach::north | north_east)};
  }
  constexpr Rim operator+(const Rim& other) const {
    return {west + other.west, east + other.east, south + other.south, north + other.north};
  }
  constexpr void cover(const Rim& other) {
    *this = {std::max(west, other.west), std::max(east, other.east), std::max(south, other.south),
             std::max(north, other.north)};
  }
  [[nodiscard]] constexpr int widest() const { return std::max({west, east, south, north}); }
};

/// Questions about a kernel's declarations.
template <class Kernel>
struct Traits {
  static constexpr int fields = Kernel::roles.size();
  static constexpr int stages = Kernel::stages.size();
  static constexpr int sums = Kernel::sums;

  static constexpr bool is(int field, Role role) { return Kernel::roles[field] == role; }
  static constexpr int count(Role role) {
    return static_cast<int>(std::count(Kernel::roles.begin(), Kernel::roles.end(), role));
  }
  static constexpr Rim reach(int stage, int field) {
    return Rim::of(Kernel::stages[stage].reach[field]);
  }
  static constexpr bool reads(int stage, int field, int dx, int dy) {
    return (dx == 0 && dy == 0) ||
           (Kernel::stages[stage].reach[field] & neighbour_bit(dx, dy)) != 0;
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
};

/// One state of a field within a pass.
struct Version {
  int number = 0;   ///< 0 for the pass's input.
  int writer = -1;  ///< The level that makes it.
  int lag = 0;      ///< That level's.
  int buffer = 0;   ///< Which of two holds it on a CPU.
};

template <class Kernel, int MostDepth>
struct Schedule {
  using Is = Traits<Kernel>;

  struct Level {
    int lag = 0;
    Rim rim;
    std::array<Version, Is::fields> inputs{};
    std::array<Version, Is::fields> outputs{};
  };

  constexpr explicit Schedule(int depth) : level_count(depth * Is::stages) {
    find_lags();
    find_rims();
  }

  int level_count;
  std::array<Level, MostDepth * Is::stages> levels{};
  std::array<Version, Is::fields> outputs{};
  /// The last level's.
  int lag = 0;
  /// What the pass reads around a tile.
  Rim halo;

private:
  constexpr void find_lags() {
    // On a CPU a row is overwritten only when its readers have passed. Where that allows, a field
    // is updated in place, which spares the cache; elsewhere two buffers take turns.
    std::array<std::array<int, 2>, Is::fields> free_from{};
    for (int level = 0; level < level_count; ++level) {
      const int stage = level % Is::stages;
      for (int f = 0; f < Is::fields; ++f) {
        lag = std::max(lag, outputs[f].lag + Is::reach(stage, f).north);
        if (Is::writes(stage, f)) lag = std::max(lag, free_from[f][1 - outputs[f].buffer]);
      }
      levels[level].lag = lag;
      levels[level].inputs = outputs;
      for (int f = 0; f < Is::fields; ++f) {
        const Version old = outputs[f];
        int& free = free_from[f][old.buffer];
        if (old.number > 0) free = std::max(free, lag + Is::reach(stage, f).south);
        if (!Is::writes(stage, f)) continue;
        const bool in_place = Kernel::stages[stage].reach[f] == 0 && free <= lag;
        outputs[f] = {old.number + 1, level, lag, in_place ? old.buffer : 1 - old.buffer};
      }
      levels[level].outputs = outputs;
    }
  }

  constexpr void find_rims() {
    std::array<Rim, Is::fields> needed{};
    Rim rim;
    for (int level = level_count - 1; level >= 0; --level) {
      const int stage = level % Is::stages;
      for (int f = 0; f < Is::fields; ++f) {
        if (Is::writes(stage, f)) rim.cover(needed[f]);
      }
      levels[level].rim = rim;
      for (int f = 0; f < Is::fields; ++f) {
        needed[f].cover(rim + Is::reach(stage, f));
        halo.cover(needed[f]);
      }
    }
  }
};

}  // namespace miniapp::sweep
