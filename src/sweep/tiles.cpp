#include "miniapp/detail/sweep/tiles.hpp"

#include <algorithm>

namespace miniapp::sweep {
namespace {

template <int D>
BoxOf<D> mesh_box(const DecompositionOf<D>& decomposition) {
  constexpr Index far = Index{1} << 30;
  BoxOf<D> box = box_of(decomposition.cells()).relative_to(decomposition.owned());
  for (int axis = 0; axis < D; ++axis) {
    if (decomposition.periodic[axis]) box = box.with(axis, -far, far);
  }
  return box;
}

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

/// The tiles along the south and north boundary are mostly much lower than the others.
bool is_low(const Tile& tile, const Box& region, const Cut& cut) {
  return cut.defers_low_tiles && 2 * cut.bands * (tile.y1 - tile.y0) < region.height();
}

/// The boundary tiles come first, so that they do not finish last. Low ones may come last instead,
/// and fill the gaps that the others leave.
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
  for (const Box& side : shell_between(inner, region)) add(side, cut.boundary_columns);
  add(inner, cut.columns);
  std::ranges::stable_partition(tiles,
                                [&](const Tile& tile) { return !is_low(tile, region, cut); });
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
  // Three low tiles take no longer than one of full height.
  const auto warps = [&] {
    const Index low =
        std::ranges::count_if(tiles, [&](const Tile& tile) { return is_low(tile, region, cut); });
    return std::ssize(tiles) - low + ceil_divide<Index>(low, 3);
  };
  for (const Index fewest_bands = cut.bands / 2 + 1; warps() > most && cut.bands > fewest_bands;) {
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
  for (const Box& side : shell_between(inner, all)) add(side);
  return tiling;
}

/// The tiles are the same with and without overlap, since thin ones along six sides would be mostly
/// halo. Only the layers may be more, so that some lie clear of the exchanges in z.
TilingOf<3> tile_subdomain(const Decomposition3& decomposition, int border,
                           const std::function<Cut3(const Box3&)>& cut_of) {
  const Box3 region = decomposition.local();
  if (region.empty()) return {};
  const Box3 boundary = decomposition.options.loopback ? region.grown(1) : mesh_box(decomposition);
  Box3 clear = region;
  for (int axis = 0; axis < 3; ++axis) {
    if (boundary.low(axis) < region.low(axis)) clear.low(axis) += border;
    if (boundary.high(axis) > region.high(axis)) clear.high(axis) -= border;
  }
  const Cut3 cut = cut_of(region);
  // Two more layers repeat less than a fifth of so many planes.
  const bool is_worth_three =
      clear.depth() < region.depth() && region.depth() >= Index{20} * border;
  const auto cuts = [](Index cells, Index parts) {
    return even_cuts(cells, static_cast<int>(std::clamp<Index>(parts, 1, cells)));
  };
  const std::vector<Index> rows = cuts(region.height(), cut.bands);
  const std::vector<Index> planes =
      cuts(region.depth(), std::max<Index>(cut.layers, is_worth_three ? 3 : 1));

  TilingOf<3> tiling;
  std::vector<Tile3> late;
  for (std::size_t layer = 1; layer < planes.size(); ++layer) {
    for (std::size_t band = 1; band < rows.size(); ++band) {
      for (Index x = 0; x < region.x1; x += cut.columns) {
        const Box3 box{x,
                       std::min(x + cut.columns, region.x1),
                       rows[band - 1],
                       rows[band],
                       planes[layer - 1],
                       planes[layer]};
        (box.clipped_to(clear) == box ? tiling.tiles : late).push_back(tile3_of(box));
      }
    }
  }
  // Tiles at the sides of the mesh are slower, and must not finish last.
  const auto is_at_a_side = [&](const Tile3& tile) {
    return tile.x0 == boundary.x0 || tile.x1 == boundary.x1 || tile.y0 == boundary.y0 ||
           tile.y1 == boundary.y1;
  };
  std::ranges::stable_partition(tiling.tiles, is_at_a_side);
  std::ranges::stable_partition(late, is_at_a_side);
  if (border > 0) tiling.early = static_cast<int>(tiling.tiles.size());
  tiling.tiles.insert(tiling.tiles.end(), late.begin(), late.end());
  return tiling;
}

Tile boundary_of(const Decomposition& decomposition) { return tile_of(mesh_box(decomposition)); }

Tile3 boundary_of(const Decomposition3& decomposition) { return tile3_of(mesh_box(decomposition)); }

Frame frame_of(const Decomposition& decomposition) {
  const Tile owned = tile_of(decomposition.owned());
  const Tile local = tile_of(box_of(decomposition.owned().extent()));
  return {boundary_of(decomposition), owned.x0, owned.y0, local.x1, local.y1};
}

Frame3 frame_of(const Decomposition3& decomposition) {
  const Tile3 owned = tile3_of(decomposition.owned());
  return {boundary_of(decomposition), owned.x0, owned.y0, owned.z0};
}

}  // namespace miniapp::sweep
