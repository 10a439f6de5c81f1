#include "miniapp/detail/sweep/tiles.hpp"

#include <algorithm>
#include <array>

namespace miniapp::sweep {
namespace {

/// The cells that are at least `halo` away from any ghost cell that is exchanged.
Box interior_of(const Decomposition& decomposition, Index halo) {
  Box box = decomposition.local();
  // Under loopback, every side is exchanged.
  const Tile boundary =
      decomposition.options.loopback ? tile_of(box.grown(1)) : boundary_of(decomposition);
  if (boundary.x0 < box.x0) box.x0 = round_up<Index>(halo, tile_alignment);
  if (boundary.x1 > box.x1) box.x1 = round_down<Index>(box.x1 - halo, tile_alignment);
  if (boundary.y0 < box.y0) box.y0 += halo;
  if (boundary.y1 > box.y1) box.y1 -= halo;
  return box;
}

void add_grid(const Box& region, Index columns, Index bands, std::vector<Tile>& tiles) {
  if (region.empty()) return;
  const std::vector<Index> rows =
      even_cuts(region.height(), static_cast<int>(std::clamp<Index>(bands, 1, region.height())));
  for (std::size_t band = 1; band < rows.size(); ++band) {
    for (Index x = region.x0; x < region.x1; x += columns) {
      tiles.push_back(tile_of({x, std::min(x + columns, region.x1), region.y0 + rows[band - 1],
                               region.y0 + rows[band]}));
    }
  }
}

/// The four boxes around `inner`, which lies within `outer`.
std::array<Box, 4> frame_of(const Box& outer, const Box& inner) {
  return {{{outer.x0, outer.x1, outer.y0, inner.y0},
           {outer.x0, inner.x0, inner.y0, inner.y1},
           {inner.x1, outer.x1, inner.y0, inner.y1},
           {outer.x0, outer.x1, inner.y1, outer.y1}}};
}

/// The boundary tiles come first, so that they do not finish last.
std::vector<Tile> with_narrow_boundary(const Box& region, const Tile& boundary, const Cut& cut) {
  const Index multiple = cut.column_multiple;
  Box inner = region.clipped_to(
      {round_up<Index>(boundary.x0 + cut.clearance.x0, multiple),
       round_down(std::min<Index>(boundary.x1 - cut.clearance.x1, region.x1), multiple),
       boundary.y0 + cut.clearance.y0, boundary.y1 - cut.clearance.y1});
  // A strip that is needed may as well be full.
  if (inner.x0 > region.x0) inner.x0 = std::max(inner.x0, region.x0 + cut.boundary_columns);
  if (inner.x1 < region.x1) {
    inner.x1 = std::min(inner.x1, round_up(region.x1 - cut.boundary_columns, multiple));
  }
  if (inner.empty()) inner = {region.x0, region.x1, region.y1, region.y1};

  std::vector<Tile> tiles;
  const auto add = [&](const Box& part, Index columns) {
    add_grid(part, columns, ceil_divide(part.height() * cut.bands, region.height()), tiles);
  };
  for (const Box& side : frame_of(region, inner)) add(side, cut.boundary_columns);
  add(inner, cut.columns);
  return tiles;
}

std::vector<Tile> tiles_of(const Box& region, const Tile& boundary, const Cut& cut) {
  if (cut.boundary_columns > 0) return with_narrow_boundary(region, boundary, cut);
  std::vector<Tile> grid;
  add_grid(region, cut.columns, cut.bands, grid);
  if (!cut.halves_boundary) return grid;
  std::vector<Tile> tiles;
  for (const Tile& tile : grid) {
    const Tile strip{tile.x0, tile.x0 + static_cast<int>(cut.columns), tile.y0, tile.y1};
    const bool is_inner =
        (tile.x1 - tile.x0) % cut.column_multiple == 0 && is_clear(strip, boundary, cut.clearance);
    add_grid({tile.x0, tile.x1, tile.y0, tile.y1}, cut.columns, is_inner ? 1 : 2, tiles);
  }
  return tiles;
}

std::vector<Tile> in_whole_waves(const Box& region, const Tile& boundary, Cut cut) {
  std::vector<Tile> tiles = tiles_of(region, boundary, cut);
  if (cut.wave == 0) return tiles;
  const Index most = round_up(ceil_divide(region.width(), cut.columns) * cut.bands, cut.wave);
  for (const Index fewest_bands = cut.bands / 2 + 1;
       std::ssize(tiles) > most && cut.bands > fewest_bands;) {
    --cut.bands;
    tiles = tiles_of(region, boundary, cut);
  }
  return tiles;
}

}  // namespace

Tiling tile_subdomain(const Decomposition& decomposition, Margin margin, int border,
                      const std::function<Cut(const Box&)>& cut_of) {
  Tiling tiling;
  if (decomposition.owned().empty()) return tiling;
  const Tile boundary = boundary_of(decomposition);
  const auto add = [&](const Box& region) {
    if (region.empty()) return;
    const std::vector<Tile> tiles = in_whole_waves(region, boundary, cut_of(region));
    tiling.tiles.insert(tiling.tiles.end(), tiles.begin(), tiles.end());
  };
  Box all = decomposition.local().grown(margin.layers);
  // Loopback does an interior rank's work. Cells beyond the boundary keep their values.
  if (!decomposition.options.loopback)
    all = all.clipped_to(
        {round_down(boundary.x0, margin.alignment), boundary.x1, boundary.y0, boundary.y1});
  const Box inner = interior_of(decomposition, border);
  if (border == 0 || inner.empty()) {
    add(all);
    return tiling;
  }
  add(inner);
  tiling.early = static_cast<int>(tiling.tiles.size());
  for (const Box& side : frame_of(all, inner)) add(side);
  return tiling;
}

Tile boundary_of(const Decomposition& decomposition) {
  constexpr Index far = Index{1} << 30;
  Box boundary = box_of(decomposition.cells()).relative_to(decomposition.owned());
  if (decomposition.periodic.x) boundary = {-far, far, boundary.y0, boundary.y1};
  if (decomposition.periodic.y) boundary = {boundary.x0, boundary.x1, -far, far};
  return tile_of(boundary);
}

}  // namespace miniapp::sweep
