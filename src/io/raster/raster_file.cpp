#include "miniapp/detail/io/raster/raster_file.hpp"

#include <algorithm>

namespace miniapp::io {
namespace {

/// The cells from `cell` on stand for as many neighbouring nodes from `node` on.
struct Run {
  Index cell;
  Index node;
  Index length;
};

std::vector<Run> runs_of(Index first, Index end, Index nodes, bool is_periodic) {
  std::vector<Run> runs;
  for (Index cell = first; cell < end; ++cell) {
    const Index node =
        is_periodic ? cell - round_down(cell, nodes) : std::clamp<Index>(cell, 0, nodes - 1);
    if (runs.empty() || runs.back().node + runs.back().length != node) {
      runs.push_back({cell, node, 0});
    }
    ++runs.back().length;
  }
  return runs;
}

}  // namespace

RasterFile::RasterFile(const std::filesystem::path& path, const Selection& selection,
                       const std::string& variable, Coordinates coordinates)
    : file_(path),
      raster_(parse_raster(file_.bytes(), path.string(), variable, coordinates)),
      window_(*raster_, selection, coordinates) {}

HostArray<float> RasterFile::read_around(const Box& owned, int halo) const {
  if (owned.empty()) return {};
  const Index beyond = window_.circles_globe() ? halo : 0;
  const auto [columns, rows] = lattice().nodes;
  const Box box = owned.grown(halo).clipped_to({-beyond, columns + beyond, 0, rows});
  return {box, window_.read(box)};
}

void RasterFile::require_size(const Extent& cells, const std::string& field) const {
  if (cells == lattice().nodes) return;
  throw InputError({raster_->name()},
                   fmt::format("has {} × {} nodes, but the field '{}' has {} × {} cells",
                               lattice().nodes.x, lattice().nodes.y, field, cells.x, cells.y));
}

HostArray<float> RasterFile::read_extended(const Box& cells, Periodicity periodic) const {
  auto array = HostArray<float>::zeros(cells);
  const std::vector<Run> columns = runs_of(cells.x0, cells.x1, lattice().nodes.x, periodic.x);
  for (const Run& y : runs_of(cells.y0, cells.y1, lattice().nodes.y, periodic.y)) {
    for (const Run& x : columns) {
      const std::vector<float> values =
          window_.read({x.node, x.node + x.length, y.node, y.node + y.length});
      const Index gap = std::find(values.begin(), values.end(), blank) - values.begin();
      if (gap < std::ssize(values)) {
        const Index row = y.node + gap / x.length;
        throw InputError({raster_->name()},
                         fmt::format("has no value at ({:g}, {:g})",
                                     lattice().lon(x.node + gap % x.length), lattice().lat(row)));
      }
      for (Index j = 0; j < y.length; ++j) {
        std::copy_n(&values[j * x.length], x.length, &array(x.cell, y.cell + j));
      }
    }
  }
  return array;
}

}  // namespace miniapp::io
