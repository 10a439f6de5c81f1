#include "easywave/variables.hpp"

#include <miniapp/text.hpp>

#include "easywave/map_axes.hpp"

namespace miniapp::easywave {
namespace {

Attributes standard(const char* name) { return {{"standard_name", name}}; }

constexpr const char* height_name = "sea_surface_height_above_mean_sea_level";

}  // namespace

std::vector<Variable> field_variables(const Ocean& ocean, const io::Lattice& grid,
                                      const Box& owned) {
  using enum Ocean::Quantity;
  const std::vector<Axis> axes = map_axes(grid);
  constexpr unsigned everywhere = Variable::output | Variable::checkpoint;
  Attributes maximum = standard(height_name);
  maximum["cell_methods"] = "time: maximum";
  std::vector<Variable> all{
      {"ssh", "m", "Height of the sea surface", axes, ocean.slab(height, owned), everywhere,
       standard(height_name)},
      {"ssh_max", "m", "Highest crest", axes, ocean.slab(peak, owned), everywhere, maximum},
      {"arrival_time", "s", "Arrival of the first wave", axes, ocean.slab(arrival, owned),
       everywhere},
      {"depth", "m", "Depth of the sea; NaN on land", axes, ocean.slab(depth, owned),
       Variable::output, standard("sea_floor_depth_below_mean_sea_level")},
      {"east_flux", "m2", "Eastward flux, scaled", axes, ocean.slab(east_flux, owned),
       Variable::checkpoint},
      {"north_flux", "m2", "Northward flux, scaled", axes, ocean.slab(north_flux, owned),
       Variable::checkpoint}};
  // The scheme needs heights of zero on land.
  for (Variable& variable : all) {
    if (variable.uses == everywhere) variable.mask = "depth";
  }
  return all;
}

std::vector<Variable> PoiVariables::gather(Records& records, const io::Lattice& grid, Index steps,
                                           bool is_root) {
  const Index samples = records.samples_after(steps);
  if (samples == 0) return {};
  lons_ = lats_ = gains_ = {};
  std::vector<std::string> names;
  for (const Poi& poi : records.pois().placed) {
    names.push_back(poi.name);
    lons_.push_back(grid.lon(poi.x));
    lats_.push_back(grid.lat(poi.y));
    gains_.push_back(poi.gain());
  }
  Axis pois = Axis::labelled("poi", names);
  pois.attributes = {{"long_name", "Point of interest"}, {"names", join(names, " ")}};
  const double interval = records.seconds_between_samples();
  const Axis time{.name = "poi_time",
                  .units = "s",
                  .size = samples,
                  .centre = [=](Index k) { return interval * static_cast<double>(k); },
                  .attributes = {{"long_name", "Time since the earthquake"}}};
  const auto list = [&](const char* name, const char* units, const char* description,
                        std::vector<double>& values) {
    return Variable{
        name, units, description, {pois}, Slab::replicated(values, is_root), Variable::result};
  };
  Variable heights = records.series().variable(
      "poi_ssh", "m", "Height at the points of interest, times poi_gain", time, pois);
  heights.attributes = {{"coordinates", "poi_lon poi_lat"}};
  std::vector<Variable> all{heights,
                            list("poi_lon", "degrees_east", "Longitude of the point's node", lons_),
                            list("poi_lat", "degrees_north", "Latitude of the point's node", lats_),
                            list("poi_gain", "1", "Amplification by Green's law", gains_)};
  if (has_extremes_) {
    all.push_back(list("poi_ssh_max", "m", "Highest crest, times poi_gain", peaks_));
    all.push_back(list("poi_arrival_time", "s", "Arrival of the first wave", arrivals_));
  }
  return all;
}

void PoiVariables::keep(const std::vector<Records::Extremes>& extremes) {
  has_extremes_ = true;
  for (const Records::Extremes& point : extremes) {
    peaks_.push_back(point.peak);
    arrivals_.push_back(point.arrival);
  }
}

}  // namespace miniapp::easywave
