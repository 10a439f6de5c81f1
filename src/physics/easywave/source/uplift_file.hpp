#pragma once

#include <miniapp/raster.hpp>
#include "easywave/relief/relief.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {

/// An open grid file that gives the sea floor's uplift directly.
struct UpliftFile {
  explicit UpliftFile(const Parameters& parameters)
      : raster(parameters.path("source.file"), uplift_selection(parameters)),
        lattice(raster.lattice()) {
    // The cell across the seam needs the first column again.
    if (raster.window().circles_globe()) ++lattice.nodes.x;
    require_few_nodes(lattice.nodes.x, lattice.nodes.y, {parameters.text("source.file")});
  }

  io::RasterFile raster;
  io::Lattice lattice;
};

}  // namespace miniapp::easywave
