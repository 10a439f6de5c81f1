#pragma once

// Opens a case's grid files, and checks that their values are physically possible.

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// A case's grid file, opened, cropped and thinned.
class Relief {
public:
  explicit Relief(const Parameters& parameters);

  [[nodiscard]] const io::Window& window() const { return window_; }

private:
  io::MappedFile file_;
  std::unique_ptr<io::Raster> raster_;
  io::Window window_;
};

/// Reports missing heights, and heights that look like undeclared no-data values. Collective.
void check_nodata(const Parameters& parameters, const Patch& heights, const Box& owned,
                  const Communicator& comm);

/// Selects every node of an uplift grid, and sets the limits of its values.
io::Selection uplift_selection(const Parameters& parameters);

}  // namespace miniapp::easywave
