#pragma once

// A case's grid files, and the values that are possible in them.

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

/// Reports the relief's blanks, and the heights that look like undeclared ones. Collective.
void review_markers(const Parameters& parameters, const Patch& heights, const Box& owned,
                    const Communicator& comm);

/// The whole of a grid of uplift.
io::Selection uplift_selection(const Parameters& parameters);

}  // namespace miniapp::easywave
