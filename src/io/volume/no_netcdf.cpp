#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/volume/stored_array.hpp"

namespace miniapp::io {

bool has_netcdf() { return false; }

std::unique_ptr<StoredArray> open_netcdf_array(const std::filesystem::path& path,
                                               const std::string& /*variable*/) {
  throw InputError({path.string()},
                   "is netCDF, and this miniapp was built with MINIAPP_NETCDF off");
}

}  // namespace miniapp::io
