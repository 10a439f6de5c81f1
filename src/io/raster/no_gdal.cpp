#include "miniapp/detail/io/raster/formats.hpp"

namespace miniapp::io {

std::unique_ptr<Raster> open_with_gdal(const std::string& /*path*/, Coordinates /*coordinates*/) {
  return nullptr;
}

bool has_gdal() { return false; }

}  // namespace miniapp::io
