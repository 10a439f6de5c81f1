#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

template <int D>
struct PeriodicityOf;

template <>
struct PeriodicityOf<2> {
  bool x = false;
  bool y = false;

  constexpr bool& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr bool operator[](int axis) const { return axis == 0 ? x : y; }
};

template <>
struct PeriodicityOf<3> {
  bool x = false;
  bool y = false;
  bool z = false;

  constexpr bool& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr bool operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Periodicity = PeriodicityOf<2>;
using Periodicity3 = PeriodicityOf<3>;

/// The ranks along each axis.
template <int D>
struct SplitOf;

template <>
struct SplitOf<2> {
  int x = 1;
  int y = 1;

  constexpr int& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr int operator[](int axis) const { return axis == 0 ? x : y; }
  [[nodiscard]] constexpr int count() const { return x * y; }
  bool operator==(const SplitOf&) const = default;
};

template <>
struct SplitOf<3> {
  int x = 1;
  int y = 1;
  int z = 1;

  constexpr int& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  [[nodiscard]] constexpr int count() const { return x * y * z; }
  bool operator==(const SplitOf&) const = default;
};

using Split = SplitOf<2>;
using Split3 = SplitOf<3>;

constexpr Periodicity3 to_3d(Periodicity periodic) { return {periodic.x, periodic.y, false}; }
constexpr Periodicity3 to_3d(Periodicity3 periodic) { return periodic; }
constexpr Split3 to_3d(const Split& split) { return {split.x, split.y, 1}; }
constexpr Split3 to_3d(const Split3& split) { return split; }

/// The split that keeps the most ranks busy and, among those, has the least halo. A cell beside a
/// cut in x counts `x_weight` times.
template <int D = 2>
SplitOf<D> best_split(const ExtentOf<D>& cells, int ranks, PeriodicityOf<D> periodic = {},
                      double x_weight = 1);

/// A mesh with `factor` times the cells, grown as evenly along its axes as whole multiples allow.
template <int D = 2>
ExtentOf<D> enlarged(const ExtentOf<D>& cells, Index factor);

/// The ends of `parts` runs whose lengths differ by at most one, from 0 to `cells`.
std::vector<Index> even_cuts(Index cells, int parts);
/// The ends of `parts` runs of about equal cost.
std::vector<Index> weighted_cuts(std::span<const double> costs, int parts);

/// A mesh cut into a grid of boxes, numbered along x first and along z last. Boxes may be empty.
template <int D>
class PartitionOf {
public:
  using Cuts = std::vector<Index>;

  PartitionOf(const ExtentOf<D>& cells, const SplitOf<D>& split);
  PartitionOf(Cuts x_cuts, Cuts y_cuts) requires(D == 2)
      : cuts_{std::move(x_cuts), std::move(y_cuts)} {}
  PartitionOf(Cuts x_cuts, Cuts y_cuts, Cuts z_cuts) requires(D == 3)
      : cuts_{std::move(x_cuts), std::move(y_cuts), std::move(z_cuts)} {}
  static PartitionOf from_cuts(std::array<Cuts, D> cuts);

  [[nodiscard]] ExtentOf<D> cells() const;
  [[nodiscard]] SplitOf<D> split() const;
  [[nodiscard]] const Cuts& cuts(int axis) const { return cuts_.at(axis); }
  [[nodiscard]] const Cuts& x_cuts() const { return cuts(0); }
  [[nodiscard]] const Cuts& y_cuts() const { return cuts(1); }
  [[nodiscard]] const Cuts& z_cuts() const requires(D == 3) { return cuts(2); }

  /// The box is empty for ranks past the last one.
  [[nodiscard]] BoxOf<D> box(int rank) const;
  [[nodiscard]] ExtentOf<D> largest_box() const;
  /// The ranks that own cells of the region, in rising order.
  [[nodiscard]] std::vector<int> owners(const BoxOf<D>& region) const;

private:
  struct Uncut {};
  explicit PartitionOf(Uncut /*tag*/) {}

  std::array<Cuts, D> cuts_;
};

using Partition = PartitionOf<2>;
using Partition3 = PartitionOf<3>;

inline Partition3 to_3d(const Partition& flat) { return {flat.x_cuts(), flat.y_cuts(), {0, 1}}; }
inline Partition3 to_3d(const Partition3& partition) { return partition; }

template <int D>
PartitionOf<D> from_3d(const Partition3& partition) {
  std::array<std::vector<Index>, D> cuts;
  for (int axis = 0; axis < D; ++axis) cuts[axis] = partition.cuts(axis);
  return PartitionOf<D>::from_cuts(std::move(cuts));
}

}  // namespace miniapp
