#include "radiance/scene/atmosphere.hpp"

#include <algorithm>
#include <cmath>

#include <miniapp/text.hpp>

#include "radiance/constants.hpp"
#include "radiance/numerics.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

std::vector<double> read_level(Rows& rows, int gases, int windows, std::string_view expected) {
  std::vector<double> level{rows.number("time")};
  for (const Range& quantity : {range::level_altitude, range::longitude, range::latitude,
                                range::pressure, range::temperature}) {
    level.push_back(rows.number(quantity));
  }
  constexpr double whole_air = 1.01;
  double all_gases = 0;
  for (int gas = 0; gas < gases; ++gas) {
    all_gases += level.emplace_back(rows.number(range::mixing_ratio));
    if (all_gases <= whole_air) continue;
    rows.refuse_column(
        fmt::format("the mixing ratios add up to {:g}, which is more than all of the "
                    "air: they are fractions, not ppm or per cent",
                    all_gases));
  }
  for (int window = 0; window < windows; ++window) level.push_back(rows.number(range::extinction));
  rows.require_end(expected);
  return level;
}

/// Returns a mixing ratio well above the gas's anywhere below the thermosphere.
double most_in_air(const std::string& gas) {
  const std::string name = lower_case(gas);
  if (name == "n2" || name == "o2") return 1;
  if (name == "h2o") return 0.1;
  return name == "co2" || name == "ar" ? 0.02 : 0.001;
}

/// Warns, once for each gas, of a mixing ratio that a gas cell could have but the air cannot.
void warn_of_amounts(const std::vector<double>& level, std::vector<double>& most, const Rows& rows,
                     const std::vector<std::string>& gases, std::vector<std::string>& warnings) {
  for (std::size_t gas = 0; gas < gases.size(); ++gas) {
    const double ratio = level[column::first_gas + gas];
    if (ratio <= most[gas]) continue;
    most[gas] = range::mixing_ratio.highest;
    warnings.push_back(rows.origin().say(fmt::format(
        "{} has a mixing ratio of {} (column {}), far more than the air holds; it is taken as a "
        "fraction, not as ppm",
        gases[gas], ratio, column::first_gas + gas + 1)));
  }
}

/// Columns go by position, but JURASSIC's header, `# $7 = CO2 volume mixing ratio`, can show that
/// the gases are in another order.
void warn_of_header(std::string_view text, const std::string& file_name,
                    const std::vector<std::string>& gases, std::vector<std::string>& warnings) {
  constexpr std::size_t longest_header = 1 << 16;
  Origin origin{file_name};
  for (const std::string_view line : split_lines(text.substr(0, longest_header))) {
    ++origin.line;
    const std::vector<std::string_view> words = split_words(line, " \t#$=");
    if (!line.starts_with('#') || words.size() < 4 || words[2] != "volume") continue;
    const Index gas = parse_integer(words[0]).value_or(0) - column::first_gas - 1;
    if (gas < 0 || gas >= std::ssize(gases) || lower_case(gases[gas]) == lower_case(words[1]))
      continue;
    warnings.push_back(
        origin.say(fmt::format("the header gives column {} to {}, but it is read as {}: columns "
                               "follow the case's order of gases",
                               words[0], words[1], gases[gas])));
  }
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

/// Returns the normal gravity at a latitude, less the free-air correction, in m/s².
double gravity(double altitude, double latitude) {
  const double sine = std::sin(latitude * radians_per_degree);
  const double double_sine = std::sin(2 * latitude * radians_per_degree);
  return 9.780318 * (1 + 0.0053024 * sine * sine - 5.8e-6 * double_sine * double_sine) -
         0.003086 * altitude;
}

/// Returns the mean of M g / (R T) between two levels, in 1/km, on JURASSIC's 20 samples. The
/// hydrostatic equation is d ln p / dz = −M g / (R T).
double inverse_scale_height(const Profile& profile, int a, int b, double latitude, int water) {
  constexpr int samples = 20;
  constexpr double dry_air = 0.02896456;
  constexpr double vapour = 0.0180153;
  double sum = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const auto at = [&](int which) {
      return lerp(profile(a, which), profile(b, which), sample / (samples - 1.0));
    };
    const double molar_mass = lerp(dry_air, vapour, water < 0 ? 0 : at(column::first_gas + water));
    sum += molar_mass * gravity(at(column::altitude), latitude) /
           (gas_constant * at(column::temperature));
  }
  return 1000 * sum / samples;
}

}  // namespace

std::vector<Profile> parse_atmosphere(std::string_view text, const std::string& file_name,
                                      const std::vector<std::string>& gas_names, int windows,
                                      std::vector<std::string>& warnings) {
  const auto gases = static_cast<int>(gas_names.size());
  const std::string expected = fmt::format(
      ": the case has {} gas(es) and {} window(s) (NG and NW, or gases and atmosphere.windows)",
      gases, windows);
  std::vector<double> most(gases);
  std::ranges::transform(gas_names, most.begin(), most_in_air);
  warn_of_header(text, file_name, gas_names, warnings);
  std::vector<Profile> profiles;
  Origin start{file_name};
  const auto require_two_levels = [&] {
    if (profiles.empty() || profiles.back().levels() > 1) return;
    throw InputError(start, "a profile needs two or more levels of the same time");
  };
  for (Rows rows(text, file_name); rows.next();) {
    const std::vector<double> level = read_level(rows, gases, windows, expected);
    warn_of_amounts(level, most, rows, gas_names, warnings);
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
  for (Profile& profile : profiles) profile.values.shrink_to_fit();
  return profiles;
}

std::optional<int> profile_at(const std::vector<Profile>& profiles, double time) {
  if (profiles.size() == 1) return 0;
  const auto found = std::ranges::lower_bound(profiles, time, {}, &Profile::time);
  if (found == profiles.end() || found->time() != time) return std::nullopt;
  return static_cast<int>(found - profiles.begin());
}

void make_hydrostatic(Profile& profile, double altitude, int water) {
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
