#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// No motion starts later or takes longer than this, in seconds.
inline constexpr double latest_motion = 1e8;

/// When a part of the source moves, at a constant rate. Times are in seconds.
struct Timing {
  double start = 0;
  double rise = 0;

  /// Returns the fraction of the motion that has happened by `time`.
  [[nodiscard]] double slipped(double time) const;
};

/// A rectangular fault with uniform slip. Lengths are in metres, angles in degrees and times in
/// seconds.
struct Fault {
  /// The position of the reference point.
  double lon = 0;
  double lat = 0;
  /// The reference point lies at these fractions of the fault, along the strike and up the dip.
  double along = 0.5;
  double up = 0.5;
  double bottom_depth = 0;
  double length = 0;
  double width = 0;
  double slip = 0;
  double strike = 0;
  double dip = 0;
  double rake = 0;
  double start = 0;
  double rise = 0;
  /// A fault without a strike gets a round hump in place of Okada's uplift.
  bool has_strike = true;
  Origin origin{};
  /// The shear modulus, in Pa, enters only the magnitude.
  double rigidity = 0;
};

/// Returns the moment magnitude of all the faults together.
double magnitude_of(const std::vector<Fault>& faults);
std::vector<Timing> timings_of(const std::vector<Fault>& faults);

/// Returns a fault's keys, which are the same in a case and in a fault file.
Schema fault_keys();

/// Derives what the keys leave out. With `adjust_top`, a fault that sticks out is lowered.
Fault complete_fault(const Parameters& keys, bool adjust_top);

/// Tests whether a source file holds faults rather than a grid.
bool is_fault_file(std::string_view bytes);
/// Parses easyWave's fault file, which has a line of flags for each fault.
std::vector<Fault> parse_faults(std::string_view text, const std::string& name, bool adjust_top);

}  // namespace miniapp::easywave
