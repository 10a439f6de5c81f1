#include "sweep/tiles.hpp"

#include <algorithm>

namespace miniapp::sweep {
namespace {

/// The cells that are at least `halo` away from any ghost cell that is exchanged.
Box interior_of(const Decomposition& decomposition, Index halo) {
  Box box = decomposition.local();
  // Under loopback, every side is exchanged.
  const Tile walls =
      decomposition.options.loopback ? tile_of(box.grown(1)) : walls_of(decomposition);
  if (walls.x0 < box.x0) box.x0 = round_up<Index>(halo, tile_alignment);
  if (walls.x1 > box.x1) box.x1 = round_down<Index>(box.x1 - halo, tile_alignment);
  if (walls.y0 < box.y0) box.y0 += halo;
  if (walls.y1 > box.y1) box.y1 -= halo;
  return box;
}

}  // namespace

Tiling tile_subdomain(const Decomposition& decomposition, int margin, int border,
                      const std::function<Cut(const Box&)>& cut_of) {
  Tiling tiling;
  const auto add = [&](const Box& region) {
    if (region.empty()) return;
    const Cut cut = cut_of(region);
    const auto first = std::ssize(tiling.tiles);
    const std::vector<Index> rows = even_cuts(
        region.height(), static_cast<int>(std::clamp<Index>(cut.bands, 1, region.height())));
    for (std::size_t band = 1; band < rows.size(); ++band) {
      for (Index x = region.x0; x < region.x1; x += cut.columns) {
        Box box{x, std::min(x + cut.columns, region.x1), region.y0 + rows[band - 1],
                region.y0 + rows[band]};
        if (cut.halves_rim && box.height() > 1 && box.clipped_to(region.grown(-1)) != box) {
          const Index middle = box.y0 + box.height() / 2;
          tiling.tiles.push_back(tile_of({box.x0, box.x1, box.y0, middle}));
          box.y0 = middle;
        }
        tiling.tiles.push_back(tile_of(box));
      }
    }
    if (!cut.rim_first) return;
    std::stable_partition(tiling.tiles.begin() + first, tiling.tiles.end(), [&](const Tile& tile) {
      return tile.x0 == region.x0 || tile.x1 == region.x1 || tile.y0 == region.y0 ||
             tile.y1 == region.y1;
    });
  };
  if (decomposition.owned().empty()) return tiling;
  const Tile walls = walls_of(decomposition);
  Box all = decomposition.local().grown(margin);
  // Loopback does an interior rank's work. Cells beyond the boundary keep their values.
  if (!decomposition.options.loopback)
    all = all.clipped_to({walls.x0, walls.x1, walls.y0, walls.y1});
  const Box inner = interior_of(decomposition, border);
  if (border == 0 || inner.empty()) {
    add(all);
    return tiling;
  }
  add(inner);
  tiling.early = static_cast<int>(tiling.tiles.size());
  add({all.x0, all.x1, all.y0, inner.y0});
  add({all.x0, inner.x0, inner.y0, inner.y1});
  add({inner.x1, all.x1, inner.y0, inner.y1});
  add({all.x0, all.x1, inner.y1, all.y1});
  return tiling;
}

Tile walls_of(const Decomposition& decomposition) {
  constexpr Index far = Index{1} << 30;
  Box walls = box_of(decomposition.cells()).relative_to(decomposition.owned());
  if (decomposition.periodic.x) walls = {-far, far, walls.y0, walls.y1};
  if (decomposition.periodic.y) walls = {walls.x0, walls.x1, -far, far};
  return tile_of(walls);
}

}  // namespace miniapp::sweep
