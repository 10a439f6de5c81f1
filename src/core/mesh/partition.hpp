#pragma once

#include <span>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

struct Periodicity {
  bool x = false;
  bool y = false;
};

/// Ranks along x and along y.
struct Split {
  int x = 1;
  int y = 1;
  bool operator==(const Split&) const = default;
};

/// The split that keeps the most ranks busy and, among those, has the least halo.
Split best_split(const Extent& cells, int ranks, Periodicity periodic = {});

/// A mesh with `factor` times the cells, grown as evenly in x and y as whole multiples allow.
Extent enlarged(const Extent& cells, Index factor);

/// The ends of `parts` runs whose lengths differ by at most one, from 0 to `cells`.
std::vector<Index> even_cuts(Index cells, int parts);
/// The ends of `parts` runs of about equal cost.
std::vector<Index> weighted_cuts(std::span<const double> costs, int parts);

/// A mesh cut into a grid of boxes, numbered along x first. Boxes may be empty.
class Partition {
public:
  Partition(const Extent& cells, const Split& split);
  Partition(std::vector<Index> x_cuts, std::vector<Index> y_cuts);

  [[nodiscard]] Extent cells() const { return {x_cuts_.back(), y_cuts_.back()}; }
  [[nodiscard]] Split split() const;
  [[nodiscard]] const std::vector<Index>& x_cuts() const { return x_cuts_; }
  [[nodiscard]] const std::vector<Index>& y_cuts() const { return y_cuts_; }

  /// The box is empty for ranks past the last one.
  [[nodiscard]] Box box(int rank) const;
  [[nodiscard]] Extent largest_box() const;
  /// The ranks that own cells of the region, in rising order.
  [[nodiscard]] std::vector<int> owners(const Box& region) const;

private:
  std::vector<Index> x_cuts_;
  std::vector<Index> y_cuts_;
};

}  // namespace miniapp
