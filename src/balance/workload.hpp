#pragma once

// The cost of a step over a mesh. It is kept on a coarse lattice of tiles, so that every rank can
// hold the whole.

#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::balance {

/// Gives the cost of any box of cells in constant time, from a summed-area table.
class CostMap {
public:
  /// Every cell has the same cost.
  CostMap(const Extent& cells, double cost);
  /// Square tiles of this side have the given costs, row by row. Those at the far edges are cut.
  CostMap(const Extent& cells, Index side, const std::vector<double>& costs);

  [[nodiscard]] const Extent& cells() const { return cells_; }
  /// Cells beyond the mesh cost nothing.
  [[nodiscard]] double of(const Box& box) const;

private:
  [[nodiscard]] double south_west_of(Index x, Index y) const;

  Extent cells_;
  Index side_;
  Index columns_;
  std::vector<double> sums_;
};

/// The cells that are computed now, and those to which the work can still spread.
class Workload {
public:
  enum class State { active, dormant };

  explicit Workload(const Extent& cells);

  /// Counts cells of this rank, in global indices, each at this cost for a step.
  void add(const Box& cells, double cost, State state);
  /// Adds the other ranks' cells. Collective.
  void add_up(const Communicator& comm);

  /// Returns the present cost of a step.
  [[nodiscard]] double active() const;
  /// Returns the mean cost of a step over a time in which `active()` rises steadily by `growth`.
  /// The dormant cells are taken to wake in the order of their distance from the active ones.
  /// Given an `earlier` workload, that distance is divided by how far the front there has come
  /// since.
  [[nodiscard]] CostMap forecast(double growth, const Workload* earlier = nullptr) const;

private:
  [[nodiscard]] std::vector<double> distances_from_active() const;

  Extent cells_;
  Index side_;
  Extent tiles_;
  std::vector<double> active_;
  std::vector<double> dormant_;
};

}  // namespace miniapp::balance
