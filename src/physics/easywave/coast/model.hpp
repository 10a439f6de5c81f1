#pragma once

#include <string>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/earth.hpp"

namespace miniapp::easywave::coast {

/// The step is chosen for these Courant numbers: that of high waves, and that of low ones on a grid
/// that nothing drives (see scheme/cfl.hpp).
inline constexpr double wave_courant = 0.7;
inline constexpr double calm_courant = 0.9;

/// A cell's update costs about this many of the linear model's.
inline constexpr double cell_cost = 4;
/// A gauge records the level, the depth and two velocities.
inline constexpr int series_per_gauge = 4;

/// Returns the steps between two updates of the active blocks.
Index steps_across_block();

/// The maps that take memory only if a case asks for them.
struct WantedMaps {
  bool arrival = false;
  bool trough = false;
  bool peak_time = false;
  bool speed = false;
  bool momentum_flux = false;
};

/// The settings of the nonlinear model that all grids of a case share.
struct Model {
  explicit Model(const Parameters& parameters);

  /// Tests whether the case needs the kernel that has every field.
  [[nodiscard]] bool is_detailed() const {
    return has_manning_grid || maps.trough || maps.peak_time || maps.speed || maps.momentum_flux;
  }
  [[nodiscard]] int halo() const;
  [[nodiscard]] double bytes_per_cell() const;

  bool cartesian;
  bool rotates;
  bool has_manning_grid;
  float manning;
  /// Inside a grid, the surface and the bed are measured from this level.
  float sea_level;
  /// Water moves only through faces that are deeper than `dry_depth`, and counts in the results
  /// only where it is deeper than `wet_depth`.
  float dry_depth;
  float wet_depth;
  float arrival_threshold;
  WantedMaps maps;
  int sweep_depth;
  bool skips_still;
};

/// What a kernel knows of one row's cells.
struct alignas(16) RowMetric {
  float inverse_width;
  /// The length of a north face, as a multiple of that of an east face.
  float north_face;
  /// The Coriolis parameter f on the row's north and south faces.
  float north_coriolis;
  float south_coriolis;
  /// It follows from the rounded width, so that volumes add up.
  double area;
};

/// The sizes of a grid's cells, in metres. Each cell is centred on a node of the lattice.
struct Geometry {
  [[nodiscard]] double height() const {
    return lattice.lat_step * (cartesian ? 1 : metres_per_degree);
  }
  /// The row need not be whole: a north face lies at y + ½.
  [[nodiscard]] double width(double y) const;
  [[nodiscard]] RowMetric row(Index y) const;
  [[nodiscard]] double area(Index y) const { return row(y).area; }
  /// Describes the area for a message.
  [[nodiscard]] std::string limits() const;

  io::Lattice lattice;
  bool cartesian;
};

}  // namespace miniapp::easywave::coast
