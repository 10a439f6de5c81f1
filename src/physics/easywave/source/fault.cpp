#include "easywave/source/fault.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "easywave/earth.hpp"

namespace miniapp::easywave {
namespace {

constexpr double kilometre = 1000;
constexpr double longest_side_km = 5000;
constexpr double greatest_slip = 1000;
constexpr double greatest_magnitude = 10.5;
/// No earthquake has been seen below about 750 km.
constexpr double greatest_depth_km = 800;

/// The seismic moment in N·m is M₀ = 10^(1.5·Mw + 9.1), and equals rigidity × area × slip.
double moment_of(double magnitude) { return std::pow(10, 1.5 * magnitude + 9.1); }

double magnitude_of_moment(double moment) { return (std::log10(moment) - 9.1) / 1.5; }

void require_possible_location(const Parameters& keys) {
  const std::vector<double> location = keys.reals("location");
  if (std::abs(location[0]) > 720) {
    keys.refuse("location",
                fmt::format("has the longitude {:g}, which must be in degrees", location[0]));
  }
  if (std::abs(location[1]) >= 90) {
    keys.refuse("location",
                fmt::format("has the latitude {:g}; longitude comes first", location[1]));
  }
  // Catalogues put some shallow earthquakes above sea level, though none above the mountains.
  constexpr double least_depth_km = -9;
  if (location[2] < least_depth_km || location[2] > greatest_depth_km) {
    keys.refuse("location",
                fmt::format("has the depth {:g}, which must be in km, downward, and at most {:g}",
                            location[2], greatest_depth_km));
  }
}

/// Holds a derived size, slip or magnitude to the same limits as a given one.
void require_possible_size(const Fault& fault) {
  const auto [shorter, longer] = std::minmax(fault.length, fault.width);
  const double magnitude = magnitude_of({fault});
  constexpr double rounding = 0.01;
  if (shorter >= 1e-3 && longer <= longest_side_km * kilometre && fault.slip <= greatest_slip &&
      magnitude <= greatest_magnitude + rounding) {
    return;
  }
  throw InputError(
      fault.origin,
      fmt::format("these keys make a fault of {:g} × {:g} km, with a slip of {:.4g} m and a "
                  "magnitude of {:.1f}; sizes are in km, and slip is in m",
                  fault.length / kilometre, fault.width / kilometre, fault.slip, magnitude));
}

/// Where nothing says otherwise, a fault is twice as long as it is wide.
void complete_sides(Fault& fault, double area_or_zero) {
  if (fault.length == 0 && fault.width == 0) fault.length = std::sqrt(2 * area_or_zero);
  if (fault.width == 0) {
    fault.width = area_or_zero > 0 ? area_or_zero / fault.length : fault.length / 2;
  }
  if (fault.length == 0) {
    fault.length = area_or_zero > 0 ? area_or_zero / fault.width : 2 * fault.width;
  }
}

void complete_size(Fault& fault, const Parameters& keys) {
  constexpr double least_slip = 1e-6;
  const std::vector<double> size = keys.reals("size");
  fault.length = size[0] * kilometre;
  fault.width = size[1] * kilometre;
  const bool has_side = fault.length > 0 || fault.width > 0;
  if (keys.has("slip")) fault.slip = std::max(keys.real("slip"), least_slip);
  if (!keys.has("mw")) {
    if (!has_side || !keys.has("slip")) {
      throw InputError(fault.origin, "a fault needs mw, or both slip and size");
    }
    complete_sides(fault, 0);
    return;
  }
  const double potency = moment_of(keys.real("mw")) / keys.real("rigidity");
  if (!keys.has("slip")) {
    if (!has_side) fault.length = kilometre * std::pow(10, 0.5 * keys.real("mw") - 1.8);
    complete_sides(fault, 0);
    fault.slip = potency / (fault.length * fault.width);
    return;
  }
  complete_sides(fault, potency / fault.slip);
  const double ratio = fault.length * fault.width * fault.slip / potency;
  if (std::abs(ratio - 1) <= 0.01) return;
  throw InputError(fault.origin,
                   fmt::format("size, slip and rigidity make a magnitude of {:.3f}, not {:g}",
                               keys.real("mw") + std::log10(ratio) / 1.5, keys.real("mw")));
}

void complete_depth(Fault& fault, const Parameters& keys, bool adjust_top) {
  const std::string& point = keys.text("refpos");
  if (point.starts_with('b')) fault.along = 0;
  if (point != "c") fault.up = point.ends_with('t') ? 1 : 0;
  const double height = fault.width * std::sin(radians(fault.dip));
  fault.bottom_depth = keys.reals("location")[2] * kilometre + fault.up * height;
  constexpr double rounding = 1e-6;
  if (fault.bottom_depth >= height - rounding) return;
  if (!keys.flag("adjust_depth") && !adjust_top) {
    throw InputError(fault.origin,
                     fmt::format("the fault's top is {:.3g} km above ground; put it deeper, or "
                                 "give it adjust_depth",
                                 (height - fault.bottom_depth) / kilometre));
  }
  fault.bottom_depth = height + (keys.flag("adjust_depth") ? 0 : 10 * kilometre);
}

}  // namespace

double magnitude_of(const std::vector<Fault>& faults) {
  double moment = 0;
  for (const Fault& fault : faults)
    moment += fault.rigidity * fault.length * fault.width * fault.slip;
  return magnitude_of_moment(moment);
}

std::vector<Timing> timings_of(const std::vector<Fault>& faults) {
  std::vector<Timing> timings;
  timings.reserve(faults.size());
  for (const Fault& fault : faults) timings.push_back({fault.start, fault.rise});
  return timings;
}

double Timing::slipped(double time) const {
  if (rise == 0) return time >= start ? 1 : 0;
  return std::clamp((time - start) / rise, 0.0, 1.0);
}

Schema fault_keys() {
  return {
      Key::real("location", "Longitude, latitude and depth (km) of the reference point").list_of(3),
      Key::choice(
          "refpos", {"c", "mt", "mb", "bt", "bb"},
          "The reference point: the centre, or the middle or beginning of the top or bottom edge")
          .by_default("c"),
      Key::real("strike", "Clockwise from north; without it, the uplift is a round hump")
          .in("°")
          .at_least(-360)
          .at_most(720)
          .optional(),
      Key::real("dip", "Downward, to the right of the strike").in("°").at_least(0).at_most(180),
      Key::real("rake", "The direction of slip; 90 is a thrust")
          .in("°")
          .at_least(-360)
          .at_most(360),
      Key::real("size", "Length along the strike and width down the dip; 0 to derive one")
          .list_of(2)
          .in("km")
          .at_least(0)
          .at_most(longest_side_km)
          .by_default({0, 0}),
      Key::real("slip", "The slip along the rake")
          .in("m")
          .at_least(0)
          .at_most(greatest_slip)
          .optional(),
      Key::real("mw", "Moment magnitude").at_least(0).at_most(greatest_magnitude).optional(),
      // The upper bound is above the mantle's at any fault, and below the usual 3e11 dyn/cm².
      Key::real("rigidity", "The shear modulus of the rock")
          .in("Pa")
          .at_least(1e6)
          .at_most(2e11)
          .by_default(3.5e10),
      Key::flag("adjust_depth", "If the fault sticks out, lower it until it does not")
          .by_default(false),
      Key::real("start_time", "When the fault starts to slip")
          .in("s")
          .at_least(0)
          .at_most(latest_motion)
          .by_default(0),
      Key::real("rise_time", "How long the fault slips, at a constant rate")
          .in("s")
          .at_least(0)
          .at_most(latest_motion)
          .by_default(0),
  };
}

Fault complete_fault(const Parameters& keys, bool adjust_top) {
  require_possible_location(keys);
  const std::vector<double> location = keys.reals("location");
  Fault fault{.lon = location[0],
              .lat = location[1],
              .strike = keys.has("strike") ? keys.real("strike") : 0,
              .dip = keys.real("dip"),
              .rake = keys.real("rake"),
              .start = keys.real("start_time"),
              .rise = keys.real("rise_time"),
              .has_strike = keys.has("strike"),
              .origin = keys.origin(),
              .rigidity = keys.real("rigidity")};
  complete_size(fault, keys);
  require_possible_size(fault);
  complete_depth(fault, keys, adjust_top);
  return fault;
}

}  // namespace miniapp::easywave
