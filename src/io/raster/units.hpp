#pragma once

// Units as files spell them, in lower case.

#include <optional>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io {

struct HeightUnit {
  double metres = 1;
  /// This is set for a unit such as "feet below sea level".
  bool is_downward = false;

  [[nodiscard]] double metres_upward() const { return is_downward ? -metres : metres; }
};

/// A unit of length, perhaps with its datum: "m", "us survey feet", "metres above msl".
std::optional<HeightUnit> parse_height_unit(std::string_view unit);
/// An unknown unit is an InputError that names `owner`.
HeightUnit require_height_unit(std::string_view unit, std::string_view owner, const Origin& origin);

/// Converts times, which are in seconds if they have no unit. Dates, such as those in "hours since
/// 2011-03-11", count from the first of them.
std::vector<double> in_seconds(std::vector<double> times, std::string_view unit,
                               const Origin& origin);

bool is_in_degrees(std::string_view unit);
/// The "m" of "elevation (m)" or "z [m]"; empty for a label without brackets.
std::string_view unit_in_brackets(std::string_view label);

}  // namespace miniapp::io
