#pragma once

#include <string>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

namespace miniapp::easywave {

/// The axes of a grid's maps, y first. Each node is the centre of a cell. The standard names make
/// the framework place the maps for a GIS.
inline std::vector<Axis> map_axes(const io::Lattice& grid, bool is_cartesian = false,
                                  const std::string& prefix = "") {
  const auto axis = [&](const char* name, const char* units, const char* standard_name,
                        const char* letter, Index nodes, double first, double step) {
    Axis made = Axis::uniform(prefix + name, units, nodes, first - step / 2, step);
    made.centre = [=](Index k) { return first + step * static_cast<double>(k); };
    made.attributes = {{"standard_name", standard_name}, {"axis", letter}};
    return made;
  };
  const auto& [nodes, west, south, x_step, y_step] = grid;
  if (is_cartesian) {
    return {axis("y", "m", "projection_y_coordinate", "Y", nodes.y, south, y_step),
            axis("x", "m", "projection_x_coordinate", "X", nodes.x, west, x_step)};
  }
  return {axis("lat", "degrees_north", "latitude", "Y", nodes.y, south, y_step),
          axis("lon", "degrees_east", "longitude", "X", nodes.x, west, x_step)};
}

}  // namespace miniapp::easywave
