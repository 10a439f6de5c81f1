#pragma once

// What ties a run's times and coordinates to the calendar and the Earth, by the CF conventions.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io::cf {

/// The attributes of a grid mapping variable, which describes a coordinate reference system.
struct GridMapping {
  Attributes texts;
  std::map<std::string, double> numbers{};
};

struct ReferenceSystems {
  /// The date of the simulated time 0, in UTC.
  std::string epoch = "1970-01-01 00:00:00";
  /// This places the maps whose axes are in metres. Those in degrees are on WGS 84.
  std::optional<GridMapping> projection{};
};

GridMapping wgs84();

/// Takes a code such as EPSG:32654, or the well-known text of a projected system.
std::optional<GridMapping> parse_projection(std::string_view text);

/// Takes a date in UTC such as 2011-03-11T05:46:24Z, whose seconds or time of day may be left out,
/// and returns it as units of time spell it.
std::optional<std::string> parse_epoch(std::string_view text);

}  // namespace miniapp::io::cf
