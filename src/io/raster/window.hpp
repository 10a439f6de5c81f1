#pragma once

#include <optional>

#include "io/raster/raster.hpp"

namespace miniapp::io {

/// Which of a raster's nodes are wanted. The steps are taken in this order.
struct Selection {
  struct Range {
    double from;
    double to;
  };

  /// Eastward, in either convention; the window is numbered from `from`.
  std::optional<Range> longitudes{};
  std::optional<Range> latitudes{};
  /// Every so-manyth node.
  Index thin = 1;
  /// Interpolates to this many nodes over the same area.
  std::optional<Extent> nodes{};
  /// Otherwise it is an error to read one.
  bool nan_is_blank = false;
  /// Is blamed for a selection that does not fit the raster.
  Origin origin{};
};

/// A raster, cropped and thinned. A crop may cross the seam of a raster that circles the globe.
class Window {
public:
  /// Borrows the raster.
  Window(const Raster& raster, const Selection& selection);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  /// Whether the first column follows the last. A column that repeats the first is left out.
  [[nodiscard]] bool circles_globe() const { return circles_globe_; }

  /// In rows from the south. If the window circles the globe, any columns may be asked for.
  [[nodiscard]] std::vector<float> read(const Box& nodes) const;

private:
  void pick_columns(const Selection& selection);
  void pick_rows(const Selection& selection);
  [[nodiscard]] std::vector<float> read_picked(const Box& nodes) const;
  [[nodiscard]] std::vector<float> interpolate(const Box& nodes) const;
  void settle_nan(float& value, Index x, Index y) const;

  const Raster& raster_;
  Index thin_;
  bool nan_is_blank_;
  /// The raster's columns for one turn of the globe, or 0 if it has less.
  Index turn_ = 0;
  /// The raster's node that is the first of the window.
  Extent first_;
  /// Before and after any interpolation.
  Lattice picked_;
  Lattice lattice_;
  bool circles_globe_ = false;
};

}  // namespace miniapp::io
