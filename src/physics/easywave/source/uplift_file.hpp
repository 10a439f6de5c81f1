#pragma once

#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/source/rupture.hpp"

namespace miniapp::easywave {

/// An open grid file that gives the sea floor's uplift directly, at one time or at several.
class UpliftFile {
public:
  explicit UpliftFile(const Parameters& parameters);

  [[nodiscard]] const io::Lattice& lattice() const { return lattice_; }
  [[nodiscard]] std::size_t frames() const { return windows_.size(); }
  /// Returns when the ground moves to each frame: to the first one at once, at its time, and to
  /// each other one at a constant rate.
  [[nodiscard]] std::vector<Timing> timings() const;
  [[nodiscard]] std::vector<float> read(std::size_t frame, const Box& nodes) const {
    return windows_[frame].read(nodes);
  }

private:
  io::RasterSeries series_;
  std::vector<io::Window> windows_;
  io::Lattice lattice_;
};

}  // namespace miniapp::easywave
