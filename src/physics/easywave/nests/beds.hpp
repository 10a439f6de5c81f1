#pragma once

// The relief of every grid. A height depends only on the cell, so any rank can compute any box.

#include <map>
#include <string>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/nests/layout.hpp"
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave::nests {

/// Opens the nests' files as they are needed. Any call may fail on some ranks alone.
class Beds {
public:
  /// It borrows the outermost grid's relief.
  Beds(const Parameters& parameters, const io::RasterFile& outermost, io::Coordinates coordinates);

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Returns a grid's heights in these cells and at least one more all round, as far as the grid
  /// reaches. A cell under a nest has the mean of the nest's cells, so that both hold the same
  /// water.
  [[nodiscard]] Patch of(std::size_t grid, const Box& cells);
  /// Refuses a nest that its file does not reach, and warns if the file leaves out a part.
  void check_coverage(std::size_t grid);

private:
  [[nodiscard]] const io::RasterFile& file_of(const Parameters& nest);
  /// Returns a grid's relief in the cells of another lattice, with its parent's where it is blank.
  [[nodiscard]] Patch resampled(std::size_t grid, const io::Lattice& lattice, const Box& cells);
  [[nodiscard]] Patch of_nest(std::size_t grid, const Box& cells);
  [[nodiscard]] Patch covered_by_children(std::size_t grid, Patch heights);

  const io::RasterFile* outermost_;
  io::Coordinates coordinates_;
  bool two_way_;
  std::vector<Parameters> nests_;
  std::map<std::size_t, io::RasterFile> files_;
  Layout layout_;
};

}  // namespace miniapp::easywave::nests
