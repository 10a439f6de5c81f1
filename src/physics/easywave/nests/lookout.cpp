#include "easywave/nests/lookout.hpp"

#include <algorithm>
#include <vector>

namespace miniapp::easywave::nests {
namespace {

/// The flow crosses at most half a cell in a step, and a front is smeared over another two.
Box within_reach(const Place& place, Index parent_steps) {
  return place.footprint.grown(ceil_divide<Index>(parent_steps, 2) + 2);
}

std::vector<Index> cuts_within(std::vector<Index> cuts, Index first, Index end) {
  for (Index& cut : cuts) cut = std::clamp(cut, first, end) - first;
  return cuts;
}

}  // namespace

Lookout::Lookout(const coast::Grid& parent, const Place& place, Index parent_steps)
    : parent_(&parent),
      in_sight_(within_reach(place, parent_steps).clipped_to(box_of(parent.mesh().cells()))),
      sees_boundary_(in_sight_ != within_reach(place, parent_steps)),
      mesh_{parent.mesh().comm,
            {cuts_within(parent.mesh().partition.x_cuts(), in_sight_.x0, in_sight_.x1),
             cuts_within(parent.mesh().partition.y_cuts(), in_sight_.y0, in_sight_.y1)}} {}

/// It is the Riemann invariant, measured from the sea at rest, whose depth is h₀:
///
///     S = |u| + 2·(√(gh) − √(gh₀))
double Lookout::flood_speed() const {
  const coast::GridView flow = parent_->view();
  const Box owned = parent_->mesh().owned();
  const auto x0 = static_cast<int>(std::max<Index>(in_sight_.x0 - owned.x0, 0));
  const auto y0 = static_cast<int>(std::max<Index>(in_sight_.y0 - owned.y0, 0));
  const auto g = static_cast<float>(gravity);
  return max_over_cells(
      "nests: look out", mesh_, KOKKOS_LAMBDA(int column, int row) {
        const int i = x0 + column;
        const int j = y0 + row;
        const float rise = math::sqrt(g * larger(flow.depth(i, j), 0.0F)) -
                           math::sqrt(g * larger(-flow.bed(i, j), 0.0F));
        return larger(math::fabs(flow.u(i, j)), math::fabs(flow.v(i, j))) + 2 * larger(rise, 0.0F);
      });
}

}  // namespace miniapp::easywave::nests
