#include "tealeaf/multigrid/coarsening.hpp"

#include <algorithm>
#include <numbers>

namespace miniapp::tealeaf {
namespace {

std::vector<Index> divided(std::vector<Index> cuts, Index factor) {
  for (Index& cut : cuts) cut = ceil_divide(cut, factor);
  return cuts;
}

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

bool is_too_small(const Partition& partition, Index fewest_cells) {
  const Extent largest = partition.largest_box();
  return has_thin_interval(partition.x_cuts()) || has_thin_interval(partition.y_cuts()) ||
         (largest != partition.cells() && largest.x * largest.y < fewest_cells);
}

}  // namespace

LevelShape coarsened(const LevelShape& shape, double aspect) {
  const double ratio =
      aspect * static_cast<double>(shape.x.width) / static_cast<double>(shape.y.width);
  const Extent cells = shape.cells();
  LevelShape coarse = shape;
  if (cells.x > 1 && (cells.y == 1 || ratio <= std::numbers::sqrt2)) coarse.x.width *= 2;
  if (cells.y > 1 && (cells.x == 1 || 1 / ratio <= std::numbers::sqrt2)) coarse.y.width *= 2;
  return coarse;
}

Partition coarsened(const Partition& fine, const Extent& factor) {
  return {divided(fine.x_cuts(), factor.x), divided(fine.y_cuts(), factor.y)};
}

Partition agglomerated(const Partition& partition, Index fewest_cells) {
  // Merging 4 × 4 ranks at a time makes up for two levels of coarsening, so only every second level
  // has to move its cells.
  constexpr std::size_t growth = 4;
  Partition result = partition;
  for (std::size_t group = growth; is_too_small(result, fewest_cells); group *= growth) {
    result = {merged(partition.x_cuts(), group), merged(partition.y_cuts(), group)};
  }
  return result;
}

}  // namespace miniapp::tealeaf
