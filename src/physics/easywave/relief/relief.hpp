#pragma once

// Opens a case's grid files, and checks that their values are physically possible.

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// A case's grid file, opened, cropped and thinned.
class Relief : public io::RasterFile {
public:
  explicit Relief(const Parameters& parameters);
};

/// Reports missing heights, and heights that look like undeclared no-data values. Collective.
void check_nodata(const Parameters& parameters, const Patch& heights, const Box& owned,
                  const Communicator& comm);

/// Selects every node of an uplift grid, and sets the limits of its values.
io::Selection uplift_selection(const Parameters& parameters);

}  // namespace miniapp::easywave
