#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// A rectangle that slips. Lengths are in metres, angles in degrees and times in seconds.
struct Fault {
  /// The reference point.
  double lon = 0;
  double lat = 0;
  /// Where that point lies, from 0 to 1: along the strike, and up the dip.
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
  /// Without one, a round hump stands in for the uplift.
  bool has_strike = true;
  Origin origin{};

  /// How much of the slip has happened by then, from 0 to 1.
  [[nodiscard]] double slipped(double time) const;
};

/// A fault's keys, in a case or in a fault file.
Schema fault_keys();

/// Derives what the keys leave out. With `adjust_top`, a fault that sticks out is lowered.
Fault complete_fault(const Parameters& keys, bool adjust_top);

/// Whether a source file holds faults, rather than a grid.
bool is_fault_file(std::string_view bytes);
/// easyWave's fault file: a line of flags for each fault.
std::vector<Fault> parse_faults(std::string_view text, const std::string& name, bool adjust_top);

}  // namespace miniapp::easywave
