#pragma once

// The conditions on the four sides of a grid.

#include <array>
#include <optional>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::coast {

enum Side { west, east, south, north };
inline constexpr std::array sides{west, east, south, north};
inline constexpr std::array side_names{"west", "east", "south", "north"};

/// Heights above the sea level at rising times.
struct LevelSeries {
  /// Interpolates linearly, and returns nothing outside the series.
  [[nodiscard]] std::optional<double> at(double time) const;

  std::vector<double> times;
  std::vector<double> levels;
};

struct Boundary {
  /// A `wave` enters while others leave, whereas a `level` holds the edge cells at the series'
  /// heights. Both are open outside their series. A `nested` side follows its OuterFaces.
  enum class Kind { open, wall, wave, level, nested };

  [[nodiscard]] bool is_driven() const { return kind != Kind::open && kind != Kind::wall; }

  Kind kind = Kind::open;
  LevelSeries series{};
};

using Boundaries = std::array<Boundary, sides.size()>;

/// Reads the `boundary` keys and their files. Collective.
Boundaries read_boundaries(const Parameters& parameters, const Communicator& comm);

/// The outer face of one edge cell, with the terms of Flather's condition (see scheme/edges.hpp).
struct OuterFace {
  /// The given transport out of the grid, in m³/s.
  float transport = 0;
  /// The level outside, at the start and the end of the next call of `Grid::advance`.
  float level_before = 0;
  float level_after = 0;
  /// Waves leave at the speed of this depth or of the cell's own, whichever is less.
  float depth = 0;
  /// The volume that has left so far, in m³. Only the rank that owns the cell counts it.
  double outflow = 0;
};

/// A grid keeps all of its outer faces in one array, side after side.
constexpr Index first_face(Side side, const Extent& cells) {
  return side < south ? side * cells.y : 2 * cells.y + (side - south) * cells.x;
}

}  // namespace miniapp::easywave::coast
