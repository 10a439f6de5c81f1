#include "easywave/coast/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <miniapp/text.hpp>

#include "easywave/keys.hpp"

namespace miniapp::easywave::coast {
namespace {

WantedMaps wanted_maps(const Parameters& parameters) {
  std::vector<std::string> names;
  if (parameters.has("results.maps")) names = parameters.texts("results.maps");
  const auto has = [&](const char* name) { return std::ranges::count(names, name) > 0; };
  return {.arrival = parameters.real("ssh.arrival") != 0,
          .trough = has("ssh_min"),
          .peak_time = has("ssh_max_time"),
          .speed = has("speed_max"),
          .momentum_flux = has("momentum_flux_max")};
}

float real_or(const Parameters& parameters, const char* key, double otherwise) {
  return static_cast<float>(parameters.has(key) ? parameters.real(key) : otherwise);
}

}  // namespace

Model::Model(const Parameters& parameters)
    : cartesian(is_cartesian(parameters)),
      rotates(parameters.flag("model.coriolis")),
      has_manning_grid(parameters.has("model.manning") &&
                       !parse_real(parameters.text("model.manning"))),
      manning(has_manning_grid ? 0 : real_or(parameters, "model.manning", 0.025)),
      sea_level(real_or(parameters, "model.sea_level", 0)),
      dry_depth(real_or(parameters, "model.dry_depth", 1e-3)),
      wet_depth(real_or(parameters, "results.wet_depth", 10 * dry_depth)),
      arrival_threshold(static_cast<float>(parameters.real("ssh.arrival"))),
      maps(wanted_maps(parameters)),
      sweep_depth(static_cast<int>(parameters.integer("sweep.depth"))),
      skips_still(parameters.flag("sweep.skip_still")) {}

double Model::bytes_per_cell() const {
  // The surface and the two velocities are double-buffered; the bed and the peak are not.
  constexpr int always = 8;
  const std::array optional{has_manning_grid, maps.arrival, maps.trough,
                            maps.peak_time,   maps.speed,   maps.momentum_flux};
  return static_cast<double>((always + std::ranges::count(optional, true)) * sizeof(float));
}

double Geometry::width(double y) const {
  if (cartesian) return lattice.lon_step;
  return metres_per_degree * lattice.lon_step * std::max(std::cos(radians(lattice.lat(y))), 0.0);
}

std::string Geometry::limits() const {
  if (!cartesian) return lattice.limits();
  return fmt::format("x from {:.9g} to {:.9g} m, y from {:.9g} to {:.9g} m", lattice.west,
                     lattice.east(), lattice.south, lattice.north());
}

RowMetric Geometry::row(Index y) const {
  const auto centre = static_cast<double>(y);
  const auto coriolis = [&](double face) {
    return static_cast<float>(
        cartesian ? 0 : 2 * earth_rotation * std::sin(radians(lattice.lat(face))));
  };
  const auto inverse_width = static_cast<float>(1 / width(centre));
  return {inverse_width, static_cast<float>(width(centre + 0.5) / height()), coriolis(centre + 0.5),
          coriolis(centre - 0.5), height() / inverse_width};
}

}  // namespace miniapp::easywave::coast
