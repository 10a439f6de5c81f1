#pragma once

// Chooses the lattice on which a source is computed, and interpolates from it to the grid.

#include <cmath>
#include <vector>

#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"
#include "easywave/source/fault.hpp"

namespace miniapp::easywave {

/// Refuses a source with too many nodes in all its frames.
void require_few_nodes(double columns, double rows, const Origin& origin, std::size_t frames = 1);

/// The limits of an area, in degrees.
struct Region {
  double west;
  double east;
  double south;
  double north;

  [[nodiscard]] constexpr bool contains(double lon, double lat) const {
    return lon >= west && lon <= east && lat >= south && lat <= north;
  }
};

/// Returns a region that holds all the significant uplift of the faults, and `margin` metres more.
Region region_around(const std::vector<Fault>& faults, double margin = 0);
/// Returns the grid's own nodes, continued as far as it takes to surround the region.
io::Lattice aligned_lattice(const Region& region, const io::Lattice& grid, const Origin& origin);

/// A position along one axis of a lattice.
struct AxisPosition {
  /// Only the nodes from `first` to before `end` count.
  AxisPosition(double position, Index first, Index end)
      : is_inside(position > static_cast<double>(first) - 1e-9 &&
                  position < static_cast<double>(end - 1)),
        cell(is_inside ? std::max(static_cast<Index>(position), first) : first),
        fraction(position - static_cast<double>(cell)) {}

  bool is_inside;
  Index cell;
  double fraction;
};

/// Interpolates value(x, y) bilinearly; it is 0 outside the lattice.
template <class Value>
double bilinear(const AxisPosition& column, const AxisPosition& row, const Value& value) {
  if (!column.is_inside || !row.is_inside) return 0;
  const auto along_row = [&](Index y) {
    return std::lerp(double{value(column.cell, y)}, double{value(column.cell + 1, y)},
                     column.fraction);
  };
  return std::lerp(along_row(row.cell), along_row(row.cell + 1), row.fraction);
}

/// Interpolates bilinearly from the `moved` nodes of a source's lattice to the `wanted` nodes of
/// the grid that lie among them.
class Interpolation {
public:
  Interpolation(const io::Lattice& lattice, const Box& moved, const io::Lattice& grid,
                const Box& wanted);

  /// The grid's nodes that get a value.
  [[nodiscard]] const Box& targets() const { return targets_; }
  /// The lattice's nodes that the interpolation reads.
  [[nodiscard]] Box sources() const;

  template <class Value>
  [[nodiscard]] Patch operator()(const Value& value, double scale = 1) const {
    Patch patch{targets_, {}};
    patch.values.reserve(targets_.cells());
    for (const AxisPosition& row : rows_) {
      for (const AxisPosition& column : columns_) {
        patch.values.push_back(static_cast<float>(scale * bilinear(column, row, value)));
      }
    }
    return patch;
  }

private:
  std::vector<AxisPosition> columns_;
  std::vector<AxisPosition> rows_;
  Box targets_;
};

}  // namespace miniapp::easywave
