#include "radiance/scene/synthetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <miniapp/text.hpp>

#include "radiance/constants.hpp"

namespace miniapp::radiance::synthetic {
namespace {

double bell(double x, double centre, double width) {
  return std::exp(-std::pow((x - centre) / width, 2));
}

double fading_above(double z, double altitude) { return 1 / (1 + std::exp((z - altitude) / 2.5)); }

struct Gas {
  const char* name;
  double (*mixing_ratio)(double altitude);
  double cross_section;  ///< cm² at 296 K; channels have up to 20 times more or less.
  double lower_energy;   ///< cm⁻¹.
  double line_overlap;   ///< At standard pressure.
};

constexpr std::array<Gas, 5> catalogue{{
    {"CO2", [](double) { return 4e-4; }, 1e-23, 1200, 0.2},
    {"H2O", [](double z) { return 4e-6 + 8e-3 * std::exp(-z / 1.7); }, 4e-24, 800, 0.05},
    {"O3", [](double z) { return 3e-8 + 7e-6 * bell(z, 35, 13); }, 4e-22, 500, 2},
    {"F11", [](double z) { return 1e-15 + 2.4e-10 * fading_above(z, 20); }, 1.5e-19, 200, 1000},
    {"CCl4", [](double z) { return 1e-15 + 9e-11 * fading_above(z, 19); }, 2e-19, 200, 1000},
}};

const Gas& gas_named(const std::string& name) {
  return *std::ranges::find(catalogue, lower_case(name),
                            [](const Gas& gas) { return lower_case(gas.name); });
}

double temperature_at(double z, double latitude) {
  const double polar = std::pow(std::sin(latitude * radians_per_degree), 2);
  return 200 + (98 - 45 * polar) * bell(z, -2, 11) + 14 * polar * bell(z, 17, 12) +
         (66 + 0.15 * latitude) * bell(z, 49, 19);
}

/// Rounds to the six digits that a text file would keep.
double six_digits(double value) {
  const double scale = std::pow(10, 5 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

/// Adds a curve of Malkmus's band model, with the strength S and the line overlap β:
///
///     ε = 1 − exp(−2 S u / (1 + √(1 + 4 S u / β)))
///
/// The column density u grows by 10^(1/20) ≈ 1.122 from node to node.
void add_curve(TableBuilder& table, const Gas& band, double p, double t) {
  constexpr double faintest = 1e-6;
  constexpr double ratio = 1.122;
  const double strength = band.cross_section * std::pow(296 / t, 1.5) *
                          std::exp(planck_c2 * band.lower_energy * (1. / 296 - 1 / t));
  constexpr double doppler_width = 0.005;
  const double overlap = std::numbers::pi * band.line_overlap *
                         (p / standard_pressure * std::sqrt(296 / t) + doppler_width);
  table.open_curve(t);
  for (double column = faintest / strength;; column *= ratio) {
    const double weak = strength * column;
    const double emissivity = -std::expm1(-2 * weak / (1 + std::sqrt(1 + 4 * weak / overlap)));
    if (emissivity > 1 - faintest) return;
    table.add({static_cast<float>(column), static_cast<float>(emissivity)});
  }
}

}  // namespace

std::vector<std::string> gases() {
  std::vector<std::string> names;
  names.reserve(catalogue.size());
  for (const Gas& gas : catalogue) names.emplace_back(gas.name);
  return names;
}

std::vector<Profile> atmosphere(int profiles, const std::vector<std::string>& gases, int windows) {
  constexpr int top = 90;
  std::vector<Profile> made;
  for (int number = 0; number < profiles; ++number) {
    const double latitude = 170 * ((number + 0.5) / profiles - 0.5);
    Profile profile{column::first_gas + static_cast<int>(gases.size()) + windows};
    profile.values.reserve(std::size_t{top + 1} * profile.columns);
    for (int level = 0; level <= top; ++level) {
      const double z = level;
      profile.values.insert(profile.values.end(), {60. * number, z, 0, latitude, standard_pressure,
                                                   temperature_at(z, latitude)});
      for (const std::string& gas : gases) profile.values.push_back(gas_named(gas).mixing_ratio(z));
      profile.values.insert(profile.values.end(), windows, 0.0);
    }
    make_hydrostatic(profile, 0, -1);
    made.push_back(std::move(profile));
  }
  return made;
}

Table table(const std::string& gas, double wavenumber) {
  constexpr int levels = 40;
  constexpr int temperatures_each_way = 14;
  Gas band = gas_named(gas);
  const auto phase = static_cast<double>(&gas_named(gas) - catalogue.data());
  band.cross_section *= std::pow(20, std::sin(wavenumber / 3 + 2 * phase));
  TableBuilder table(300'000);
  for (int level = 0; level < levels; ++level) {
    const double z = 80 - 2 * level;
    const double pressure = six_digits(standard_pressure * std::exp(-z / 7));
    table.open_level(pressure);
    for (int k = -temperatures_each_way; k <= temperatures_each_way; ++k) {
      add_curve(table, band, pressure, std::round(temperature_at(z, 40)) + 5 * k);
    }
  }
  return std::move(table).finish();
}

std::vector<Weight> filter(double wavenumber) {
  std::vector<Weight> triangle;
  for (int k = -9; k <= 9; ++k)
    triangle.push_back({wavenumber + 0.05 * k, (10 - std::abs(k)) / 100.});
  return triangle;
}

}  // namespace miniapp::radiance::synthetic
