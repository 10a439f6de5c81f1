#include "miniapp/detail/io/raster/raster_series.hpp"

#include "miniapp/detail/io/raster/formats.hpp"

namespace miniapp::io {

RasterSeries::RasterSeries(const std::filesystem::path& path, const std::string& variable)
    : file_(path) {
  const std::string name = path.string();
  const std::string_view bytes = file_.bytes();
  if (is_netcdf(bytes)) {
    frames_ = parse_netcdf_frames(bytes, name, variable);
  } else if (variable.empty() && !is_binary(bytes)) {
    frames_ = parse_dtopo(bytes, name);
  }
  if (frames_.empty()) frames_.push_back({0, parse_raster(bytes, name, variable)});
  const Lattice& first = frames_.front().raster->lattice();
  require_on_globe(first, name);
  for (std::size_t k = 1; k < frames_.size(); ++k) {
    const auto& [time, raster] = frames_[k];
    if (!(time > frames_[k - 1].time)) {
      throw InputError({name}, fmt::format("its times must rise, but {:g} s follows {:g} s", time,
                                           frames_[k - 1].time));
    }
    if (raster->lattice().nodes == first.nodes && raster->lattice().limits() == first.limits())
      continue;
    throw InputError({name},
                     fmt::format("is cut short, or has other nodes at {:g} s than at first", time));
  }
}

}  // namespace miniapp::io
