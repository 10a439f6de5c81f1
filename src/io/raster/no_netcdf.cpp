#include "miniapp/detail/io/raster/formats.hpp"

namespace miniapp::io {

std::unique_ptr<Raster> parse_netcdf(std::string_view /*bytes*/, const std::string& name,
                                     const std::string& /*variable*/, Coordinates /*coordinates*/) {
  throw InputError({name}, "is netCDF, and this miniapp was built with MINIAPP_NETCDF off");
}

std::vector<RasterFrame> parse_netcdf_frames(std::string_view /*bytes*/,
                                             const std::string& /*name*/,
                                             const std::string& /*variable*/) {
  return {};
}

}  // namespace miniapp::io
