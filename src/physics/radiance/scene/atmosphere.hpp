#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miniapp::radiance {

/// The columns of an atmosphere file. The mixing ratios are followed by the extinctions.
namespace column {
enum : int { time, altitude, longitude, latitude, pressure, temperature, first_gas };
}

/// A horizontally uniform atmosphere: two or more levels, whose altitudes rise or fall.
struct Profile {
  int columns = 0;
  std::vector<double> values{};  ///< Level after level.

  [[nodiscard]] int levels() const { return static_cast<int>(values.size() / columns); }
  double& operator()(int level, int which) { return values[std::size_t(level) * columns + which]; }
  double operator()(int level, int which) const {
    return values[std::size_t(level) * columns + which];
  }

  [[nodiscard]] double time() const { return values[column::time]; }
  /// Returns the index of the nth level from the bottom.
  [[nodiscard]] int from_below(int n) const {
    return (*this)(1, column::altitude) > (*this)(0, column::altitude) ? n : levels() - 1 - n;
  }
  [[nodiscard]] double bottom() const { return (*this)(from_below(0), column::altitude); }
  [[nodiscard]] double top() const { return (*this)(from_below(levels() - 1), column::altitude); }
};

/// The profiles of an atm.tab, in rising time. Adds a warning for what is possible but unlikely.
std::vector<Profile> parse_atmosphere(std::string_view text, const std::string& file_name,
                                      const std::vector<std::string>& gas_names, int windows,
                                      std::vector<std::string>& warnings);

/// The profile for a ray: the only one, or else the one of the ray's own time.
std::optional<int> profile_at(const std::vector<Profile>& profiles, double time);

/// Puts the pressures into hydrostatic balance with that of the level nearest to `altitude`.
/// `water` is the number of the gas H2O, or −1.
void make_hydrostatic(Profile& profile, double altitude, int water);

}  // namespace miniapp::radiance
