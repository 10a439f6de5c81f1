#pragma once

#include <memory>
#include <miniapp/raster.hpp>
#include "easywave/relief/relief.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {

/// An open grid file that gives the sea floor's uplift directly.
struct UpliftFile {
  explicit UpliftFile(const Parameters& parameters)
      : file(parameters.path("source.file")),
        raster(io::parse_raster(file.bytes(), parameters.text("source.file"))),
        window(*raster, uplift_selection(parameters)),
        lattice(window.lattice()) {
    // The cell across the seam needs the first column again.
    if (window.circles_globe()) ++lattice.nodes.x;
    require_few_nodes(lattice.nodes.x, lattice.nodes.y, {parameters.text("source.file")});
  }

  io::MappedFile file;
  std::unique_ptr<io::Raster> raster;
  io::Window window;
  io::Lattice lattice;
};

}  // namespace miniapp::easywave
