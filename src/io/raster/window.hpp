#pragma once

#include <limits>
#include <optional>
#include <string>

#include "miniapp/detail/io/raster/raster.hpp"

namespace miniapp::io {

/// Which values are blank besides those that the file declares, and which cannot be true.
struct Validity {
  std::optional<float> nodata{};
  /// Unless this is set, it is an error to read a NaN.
  bool nan_is_blank = false;
  /// It is an error to read a value beyond these.
  float lowest = std::numeric_limits<float>::lowest();
  float highest = std::numeric_limits<float>::max();
  /// Those errors give the reason for the limits, the key of `nodata`, and advice about a NaN.
  std::string reason{};
  std::string nodata_key{};
  std::string nan_advice{};
};

/// Which of a raster's nodes are wanted. The steps are taken in this order.
struct Selection {
  struct Range {
    double from;
    double to;
  };

  /// They run eastward, in either convention; the window is numbered from `from`.
  std::optional<Range> longitudes{};
  std::optional<Range> latitudes{};
  /// Only every n-th node is kept.
  Index thin = 1;
  /// Interpolates to this many nodes over the same area.
  std::optional<Extent> nodes{};
  Validity validity{};
  /// This is blamed for a selection that does not fit the raster.
  Origin origin{};
};

/// A raster, cropped and thinned. A crop may cross the seam of a raster that circles the globe.
class Window {
public:
  /// The window borrows the raster.
  Window(const Raster& raster, const Selection& selection,
         Coordinates coordinates = Coordinates::geographic);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  /// Whether the first column follows the last. A column that repeats the first is left out.
  [[nodiscard]] bool circles_globe() const { return circles_globe_; }

  /// Rows run from the south. If the window circles the globe, any columns may be asked for.
  [[nodiscard]] std::vector<float> read(const Box& nodes) const;

private:
  void pick_columns(const Selection& selection);
  void pick_rows(const Selection& selection);
  [[nodiscard]] std::vector<float> read_picked(const Box& nodes) const;
  [[nodiscard]] std::vector<float> interpolate(const Box& nodes) const;
  [[nodiscard]] float checked(float value, Index x, Index y) const;
  [[noreturn]] void refuse(float value, Index x, Index y) const;

  const Raster& raster_;
  bool is_geographic_;
  Index thin_;
  Validity validity_;
  /// The raster's columns for one turn of the globe, or 0 if it has less.
  Index turn_ = 0;
  /// The raster's node that is the first of the window.
  Extent first_;
  /// These are the nodes before and after any interpolation.
  Lattice picked_;
  Lattice lattice_;
  bool circles_globe_ = false;
};

}  // namespace miniapp::io
