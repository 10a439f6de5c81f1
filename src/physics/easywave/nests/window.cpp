#include "easywave/nests/window.hpp"

#include <utility>
#include <vector>

namespace miniapp::easywave::nests {
namespace {

/// The ring goes to the ranks at the nest's boundary.
std::vector<Index> coarse_cuts(std::vector<Index> cuts, Index ratio) {
  const Index last = cuts.back();
  for (Index& cut : cuts) cut = cut / ratio + (cut > 0 ? 1 : 0) + (cut == last ? 1 : 0);
  return cuts;
}

}  // namespace

Window::Window(const Parent& parent, const Place& place, const Decomposition& nest, int nest_halo,
               bool is_whole)
    : footprint_(place.footprint),
      is_linear_(parent.is_linear),
      mesh_{nest.comm,
            {coarse_cuts(nest.partition.x_cuts(), place.ratio),
             coarse_cuts(nest.partition.y_cuts(), place.ratio)},
            {},
            nest.options},
      rows_(to_device("nests: rows", std::vector(parent.rows.begin() + footprint_.y0 - 1,
                                                 parent.rows.begin() + footprint_.y1 + 1))) {
  if (!nest.is_distributed()) return;
  // A boundary face reads the parent's cells up to one beyond its own.
  const int halo = ceil_divide(nest_halo, place.ratio) + 1;
  const Box all = box_of(mesh_.cells());
  const Box under = footprint_.grown(1);
  const std::vector<Box> regions =
      is_whole || all.grown(-2).empty() ? std::vector{all} : shell_between(all.grown(-2), all);
  const Partition& outer = parent.mesh.partition;
  const int rank = nest.comm.rank();
  const auto field = [&] { return Field<float>("nests: window", mesh_, halo); };
  const halo::Routes inward =
      halo::offset_routes(outer, mesh_.partition, rank, {under.x0, under.y0}, regions, halo);
  copy_.emplace(
      Copy{{field(), field(), field(), field()}, {parent.mesh, mesh_, inward, 4, halo}, {}});
  if (!is_whole) return;
  copy_->outward.emplace(
      mesh_, parent.mesh,
      halo::offset_routes(mesh_.partition, outer, rank, {-under.x0, -under.y0}, {under}), 1);
}

WindowView Window::open(const Sea& parent) {
  const Sea& sea = copy_ ? copy_->sea : parent;
  if (copy_) {
    copy_->inward({parent.surface, parent.floor, parent.east, parent.north},
                  {sea.surface, sea.floor, sea.east, sea.north});
  }
  const Index pitch = sea.surface.pitch();
  const Index first =
      copy_ ? -owned().y0 * pitch - owned().x0 : footprint_.y0 * pitch + footprint_.x0;
  return {
      sea.surface.origin(), sea.floor.origin(), sea.east.origin(), sea.north.origin(), first, pitch,
      rows_.data() + 1,     is_linear_};
}

void Window::write_back(const Sea& parent) {
  if (copy_ && copy_->outward) (*copy_->outward)({copy_->sea.surface}, {parent.surface});
}

}  // namespace miniapp::easywave::nests
