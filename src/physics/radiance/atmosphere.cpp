#include "physics/radiance/atmosphere.hpp"

#include <algorithm>
#include <cmath>

#include "physics/radiance/constants.hpp"
#include "physics/radiance/numerics.hpp"
#include "physics/radiance/rows.hpp"

namespace miniapp::radiance {
namespace {

std::vector<double> read_level(Rows& rows, int gases, int windows) {
  std::vector<double> level;
  for (const char* name :
       {"time", "altitude", "longitude", "latitude", "pressure", "temperature"}) {
    level.push_back(rows.number(name));
  }
  for (int gas = 0; gas < gases; ++gas) level.push_back(rows.number("mixing ratio"));
  for (int window = 0; window < windows; ++window) level.push_back(rows.number("extinction"));
  if (level[column::temperature] <= 0) rows.refuse("temperature must be above 0 K");
  if (level[column::altitude] <= -earth_radius) rows.refuse("altitude must be in km");
  return level;
}

void require_monotonic(const Profile& profile, const Rows& rows) {
  const int last = profile.levels() - 1;
  if (last == 0) return;
  const auto z = [&](int level) { return profile(level, column::altitude); };
  if (z(last) != z(last - 1) && (z(last) > z(last - 1)) == (z(1) > z(0))) return;
  rows.refuse(fmt::format(
      "the profile is not monotonic: {} km follows {} km (a new profile needs a new time)", z(last),
      z(last - 1)));
}

double gravity(double altitude, double latitude) {
  const double sine = std::sin(latitude * radians_per_degree);
  const double double_sine = std::sin(2 * latitude * radians_per_degree);
  return 9.780318 * (1 + 0.0053024 * sine * sine - 5.8e-6 * double_sine * double_sine) -
         0.003086 * altitude;
}

/// The mean of M g / (R T) between two levels, in 1/km.
double inverse_scale_height(const Profile& profile, int a, int b, double latitude, int water) {
  constexpr int samples = 20;
  constexpr double dry_air = 0.02896456;
  constexpr double vapour = 0.0180153;
  double sum = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const auto at = [&](int which) {
      return blend(profile(a, which), profile(b, which), sample / (samples - 1.0));
    };
    const double molar_mass = blend(dry_air, vapour, water < 0 ? 0 : at(column::first_gas + water));
    sum += molar_mass * gravity(at(column::altitude), latitude) /
           (gas_constant * at(column::temperature));
  }
  return 1000 * sum / samples;
}

}  // namespace

std::vector<Profile> parse_atmosphere(std::string_view text, const std::string& file_name,
                                      int gases, int windows) {
  std::vector<Profile> profiles;
  Origin start{file_name};
  const auto require_two_levels = [&] {
    if (profiles.empty() || profiles.back().levels() > 1) return;
    throw InputError(start, "a profile needs two or more levels of the same time");
  };
  for (Rows rows(text, file_name); rows.next();) {
    const std::vector<double> level = read_level(rows, gases, windows);
    if (profiles.empty() || level[column::time] != profiles.back().time()) {
      require_two_levels();
      if (!profiles.empty() && level[column::time] < profiles.back().time()) {
        rows.refuse("profiles must come in rising time");
      }
      profiles.push_back({column::first_gas + gases + windows});
      start = rows.origin();
    }
    profiles.back().values.insert(profiles.back().values.end(), level.begin(), level.end());
    require_monotonic(profiles.back(), rows);
  }
  if (profiles.empty()) throw InputError(start, "holds no level of an atmosphere");
  require_two_levels();
  return profiles;
}

std::optional<int> profile_at(const std::vector<Profile>& profiles, double time) {
  if (profiles.size() == 1) return 0;
  const auto found = std::ranges::lower_bound(profiles, time, {}, &Profile::time);
  if (found == profiles.end() || found->time() != time) return std::nullopt;
  return static_cast<int>(found - profiles.begin());
}

void balance(Profile& profile, double altitude, int water) {
  const auto z = [&](int level) { return profile(level, column::altitude); };
  int anchor = 0;
  for (int level = 1; level < profile.levels(); ++level) {
    if (std::abs(z(level) - altitude) < std::abs(z(anchor) - altitude)) anchor = level;
  }
  const double latitude = profile(anchor, column::latitude);
  for (const int way : {1, -1}) {
    for (int a = anchor, b = a + way; b >= 0 && b < profile.levels(); a = b, b += way) {
      profile(b, column::pressure) =
          profile(a, column::pressure) *
          std::exp((z(a) - z(b)) * inverse_scale_height(profile, a, b, latitude, water));
    }
  }
}

}  // namespace miniapp::radiance
