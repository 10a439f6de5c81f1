#pragma once

// The lattice on which a source is worked out, and the way from it to the grid's nodes.

#include <cmath>
#include <vector>

#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"
#include "easywave/source/fault.hpp"

namespace miniapp::easywave {

/// Refuses a source with too many nodes.
void require_few_nodes(double columns, double rows, const Origin& origin);

/// The limits of an area, in degrees.
struct Region {
  double west;
  double east;
  double south;
  double north;
};

/// Around all that the faults move.
Region region_around(const std::vector<Fault>& faults);
/// The grid's own nodes, continued as far as it takes to surround the region.
io::Lattice aligned_lattice(const Region& region, const io::Lattice& grid, const Origin& origin);
/// easyWave's choice: the grid's spacing, from the nearest whole degrees outside the region.
io::Lattice whole_degree_lattice(const Region& region, const io::Lattice& grid,
                                 const Origin& origin);

/// A position along one axis of a lattice.
struct Between {
  /// Only the nodes from `first` to before `end` count.
  Between(double position, Index first, Index end)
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
double bilinear(const Between& column, const Between& row, const Value& value) {
  if (!column.is_inside || !row.is_inside) return 0;
  const auto along_row = [&](Index y) {
    return std::lerp(double{value(column.cell, y)}, double{value(column.cell + 1, y)},
                     column.fraction);
  };
  return std::lerp(along_row(row.cell), along_row(row.cell + 1), row.fraction);
}

/// From the `moved` nodes of a source's lattice to those `wanted` nodes of the grid that lie there.
class Interpolation {
public:
  Interpolation(const io::Lattice& lattice, const Box& moved, const io::Lattice& grid,
                const Box& wanted);

  /// The grid's nodes that get a value.
  [[nodiscard]] const Box& targets() const { return targets_; }
  /// The lattice's nodes that they need.
  [[nodiscard]] Box sources() const;

  template <class Value>
  [[nodiscard]] Patch operator()(const Value& value, double scale = 1) const {
    Patch patch{targets_, {}};
    patch.values.reserve(targets_.cells());
    for (const Between& row : rows_) {
      for (const Between& column : columns_) {
        patch.values.push_back(static_cast<float>(scale * bilinear(column, row, value)));
      }
    }
    return patch;
  }

private:
  std::vector<Between> columns_;
  std::vector<Between> rows_;
  Box targets_;
};

}  // namespace miniapp::easywave
