#pragma once

// What an axis stands for. Its name is the plug-in's own, so maps are known by standard names.

#include <string>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io::cf {

/// Whether the variable's last two axes have these standard names.
inline bool lies_over(const Variable& variable, const std::string& y, const std::string& x) {
  const auto is_named = [](const Axis& axis, const std::string& name) {
    const auto found = axis.attributes.find("standard_name");
    return found != axis.attributes.end() && found->second == name;
  };
  const auto last = variable.axes.rbegin();
  return variable.axes.size() >= 2 && is_named(last[0], x) && is_named(last[1], y);
}

inline bool is_geographic(const Variable& variable) {
  return lies_over(variable, "latitude", "longitude");
}

inline bool is_projected(const Variable& variable) {
  return lies_over(variable, "projection_y_coordinate", "projection_x_coordinate");
}

inline bool is_map(const Variable& variable) {
  return is_geographic(variable) || is_projected(variable);
}

/// Whether the axis counts seconds of simulated time.
inline bool is_time(const Axis& axis) { return axis.name.ends_with("time") && axis.units == "s"; }

}  // namespace miniapp::io::cf
