#include "miniapp/detail/io/raster/formats.hpp"
#include "miniapp/detail/io/raster/window.hpp"
#include "support/fuzz.hpp"

void miniapp::test::parse(const std::string& bytes) {
  if (!io::parse_dtopo(bytes, "fuzz.tt3").empty()) return;
  const auto raster = io::parse_raster(bytes, "fuzz.grd");
  const io::Selection cropped{.longitudes = {{-170, 175}}, .thin = 2, .nodes = {{5, 4}}};
  for (const io::Selection& selection : {io::Selection{}, cropped}) {
    const io::Window window(*raster, selection);
    std::ignore = window.read(box_of(window.lattice().nodes));
  }
}
