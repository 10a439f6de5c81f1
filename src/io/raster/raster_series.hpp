#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "miniapp/detail/io/raster/raster.hpp"

namespace miniapp::io {

/// A raster at a time, in seconds.
struct RasterFrame {
  double time = 0;
  std::unique_ptr<Raster> raster;
};

/// An open file of rasters on one geographic lattice, at rising times: GeoClaw's dtopo, or netCDF
/// with a time axis. Any other raster file is one frame, at time 0.
class RasterSeries {
public:
  /// `variable` chooses among the arrays of a netCDF file.
  explicit RasterSeries(const std::filesystem::path& path, const std::string& variable = {});

  [[nodiscard]] const std::vector<RasterFrame>& frames() const { return frames_; }

private:
  MappedFile file_;
  std::vector<RasterFrame> frames_;
};

}  // namespace miniapp::io
