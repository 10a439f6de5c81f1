#include "miniapp/detail/solve/multigrid/coarsening.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <vector>

#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::solve {
namespace {

/// Merges each `group` of consecutive intervals into its first, and leaves the others empty.
std::vector<Index> merged(const std::vector<Index>& cuts, std::size_t group) {
  std::vector<Index> ends(cuts.size());
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    ends[k] = cuts[std::min((k + group - 1) / group * group, cuts.size() - 1)];
  }
  return ends;
}

bool has_thin_interval(const std::vector<Index>& cuts) {
  const auto is_thin = [](Index from, Index to) { return to - from == 1; };
  return cuts.back() > 1 && std::adjacent_find(cuts.begin(), cuts.end(), is_thin) != cuts.end();
}

template <int D>
bool is_too_small(const PartitionOf<D>& partition, Index fewest_cells) {
  for (int axis = 0; axis < D; ++axis) {
    if (has_thin_interval(partition.cuts(axis))) return true;
  }
  const ExtentOf<D> largest = partition.largest_box();
  return largest != partition.cells() && largest.count() < fewest_cells;
}

/// With fewer cells than this on a rank, a level's messages cost more than its arithmetic. On a
/// CPU, a halo of 12 cells around 32² already holds twice as many as the box; a GPU needs far more
/// cells to outlast a launch.
Index fewest_cells_on_rank() { return device::is_gpu() ? 256 * 256 : 32 * 32; }

}  // namespace

template <int D>
LevelShape<D> coarsened(const LevelShape<D>& shape, Spacing spacing) {
  const auto side = [&](int axis) {
    return spacing[axis] * static_cast<double>(shape[axis].width);
  };
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < D; ++axis) {
    if (shape[axis].cells > 1) shortest = std::min(shortest, side(axis));
  }
  LevelShape<D> coarse = shape;
  for (int axis = 0; axis < D; ++axis) {
    if (shape[axis].cells == 1 || side(axis) > std::numbers::sqrt2 * shortest) continue;
    coarse.axes[axis].cells = ceil_divide<Index>(shape[axis].cells, 2);
    coarse.axes[axis].width *= 2;
  }
  return coarse;
}

template <int D>
double coarse_cells_per_cell(const ExtentOf<D>& cells, Spacing spacing) {
  // The count of a mesh that is too large to run may not fit an integer.
  const auto count = [](const LevelShape<D>& shape) {
    double product = 1;
    for (const LevelAxis& axis : shape.axes) product *= static_cast<double>(axis.cells);
    return product;
  };
  const LevelShape<D> finest(cells);
  double total = 0;
  for (LevelShape<D> shape = finest; count(shape) > 1; total += count(shape)) {
    shape = coarsened(shape, spacing);
  }
  return total / count(finest);
}

template <int D>
PartitionOf<D> coarsened(const PartitionOf<D>& fine, const ExtentOf<D>& factor) {
  std::array<std::vector<Index>, D> cuts;
  for (int axis = 0; axis < D; ++axis) {
    for (const Index cut : fine.cuts(axis)) cuts[axis].push_back(ceil_divide(cut, factor[axis]));
  }
  return PartitionOf<D>::from_cuts(cuts);
}

template <int D>
PartitionOf<D> agglomerated(const PartitionOf<D>& partition, Index fewest_cells) {
  // Merging four ranks along each axis makes up for two levels of coarsening, so only every second
  // level has to move its cells.
  constexpr std::size_t growth = 4;
  PartitionOf<D> result = partition;
  for (std::size_t group = growth; is_too_small(result, fewest_cells); group *= growth) {
    std::array<std::vector<Index>, D> cuts;
    for (int axis = 0; axis < D; ++axis) cuts[axis] = merged(partition.cuts(axis), group);
    result = PartitionOf<D>::from_cuts(cuts);
  }
  return result;
}

template <int D>
DecompositionOf<D> working_mesh(const DecompositionOf<D>& outer) {
  DecompositionOf<D> mesh = outer;
  mesh.partition = agglomerated(outer.partition, fewest_cells_on_rank());
  // Under loopback, the lone rank stands for the one of several that takes over a small level.
  mesh.options.loopback &= outer.owned().cells() >= fewest_cells_on_rank();
  return mesh;
}

template LevelShape<2> coarsened(const LevelShape<2>&, Spacing);
template LevelShape<3> coarsened(const LevelShape<3>&, Spacing);
template double coarse_cells_per_cell(const Extent&, Spacing);
template double coarse_cells_per_cell(const Extent3&, Spacing);
template Partition coarsened(const Partition&, const Extent&);
template Partition3 coarsened(const Partition3&, const Extent3&);
template Partition agglomerated(const Partition&, Index);
template Partition3 agglomerated(const Partition3&, Index);
template Decomposition working_mesh(const Decomposition&);
template Decomposition3 working_mesh(const Decomposition3&);

}  // namespace miniapp::solve
