#include "easywave/source/uplift_file.hpp"

#include "easywave/relief/relief.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {

UpliftFile::UpliftFile(const Parameters& parameters)
    : series_(parameters.path("source.file"),
              parameters.has("source.variable") ? parameters.text("source.variable") : "") {
  const Origin origin{parameters.text("source.file")};
  for (const io::RasterFrame& frame : series_.frames()) {
    const bool is_possible = frame.time >= 0 && frame.time <= latest_motion;
    if (!is_possible) {
      throw InputError(origin, fmt::format("has the time {:g} s, which must be from 0 to {:g}",
                                           frame.time, latest_motion));
    }
    windows_.emplace_back(*frame.raster, uplift_selection(parameters));
  }
  lattice_ = windows_.front().lattice();
  // The cell across the seam needs the first column again.
  if (windows_.front().circles_globe()) ++lattice_.nodes.x;
  require_few_nodes(lattice_.nodes.x, lattice_.nodes.y, origin, frames());
}

std::vector<Timing> UpliftFile::timings() const {
  std::vector<Timing> timings;
  double previous = series_.frames().front().time;
  for (const io::RasterFrame& frame : series_.frames()) {
    timings.push_back({previous, frame.time - previous});
    previous = frame.time;
  }
  return timings;
}

}  // namespace miniapp::easywave
