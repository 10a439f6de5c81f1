#include "easywave/keys.hpp"

#include <miniapp/plugin.hpp>

#include "easywave/coast/case/keys.hpp"
#include "easywave/legacy/keys.hpp"
#include "easywave/nests/keys.hpp"
#include "easywave/scenarios/keys.hpp"
#include "easywave/source/keys.hpp"

namespace miniapp::easywave {
namespace {

Schema grid_keys() {
  return {
      Key::path("grid.file",
                "Relief, upward positive: netCDF, GeoTIFF, Surfer, ESRI, GeoClaw or XYZ"),
      Key::text("grid.variable", "The array to read, if a netCDF file has several").optional(),
      Key::choice("grid.coordinates", {"geographic", "cartesian"},
                  "Degrees or, in the nonlinear model, metres")
          .by_default("geographic"),
      Key::real("grid.longitudes", "Crop from the first longitude eastward to the second")
          .list_of(2)
          .in("°")
          .at_least(-360)
          .at_most(720)
          .optional(),
      Key::real("grid.latitudes", "Crop to these latitudes")
          .list_of(2)
          .in("°")
          .at_least(-90)
          .at_most(90)
          .optional(),
      Key::integer("grid.thin", "Keep every nth node")
          .at_least(1)
          .at_most(longest_side)
          .by_default(1),
      Key::integer("grid.nodes", "After cropping and thinning, interpolate to this many nodes")
          .list_of(2)
          .at_least(3)
          .at_most(longest_side)
          .optional(),
      Key::real("grid.nodata", "The no-data value, if the file does not declare one").optional(),
      Key::flag("grid.nan_is_land", "Take an undeclared NaN as land, rather than as an error")
          .by_default(false),
      Key::real("grid.min_depth", "In the linear model, shallower sea is deepened to this")
          .in("m")
          .above(0)
          .at_most(11000)
          .by_default(10),
  };
}

Schema model_keys() {
  return {
      Key::real("time.minutes", "The simulated time")
          .at_least(0)
          .at_most(1e6)
          .optional()
          .adjustable(),
      Key::real("time.seconds", "The simulated time, in place of time.minutes")
          .at_least(0)
          .at_most(6e7)
          .optional()
          .adjustable(),
      Key::real("time.step", "By default it follows from the CFL limit")
          .in("s")
          .at_least(1e-4)
          .optional(),
      Key::choice("model.equations", {"linear", "nonlinear"},
                  "Only the nonlinear ones flood the land")
          .by_default("linear"),
      Key::flag("model.coriolis", "Include the Earth's rotation").by_default(false),
      Key::flag("model.latitude_shift",
                "Take sines and cosines half a cell too far north, as easyWave does")
          .by_default(false),
      Key::choice("model.edge", {"flather", "auto", "easywave"},
                  "The open boundary condition; auto is easyWave's where and while that is stable. "
                  "By default flather, or auto with original.label")
          .optional(),
      Key::real("ssh.zero", "Smaller heights are set to 0")
          .in("m")
          .at_least(0)
          .at_most(1)
          .by_default(usual_zero),
      Key::real("ssh.arrival",
                "The height, up or down, that marks an arrival; if negative, a fraction of the "
                "greatest uplift; 0 for no arrivals")
          .in("m")
          .at_least(-1)
          .at_most(1000)
          .by_default(0.001),
      Key::real("ssh.disturbed",
                "A source must move the sea by more; easyWave's grids cover the nodes that have")
          .in("m")
          .by_default(1e-4),
      Key::flag("sweep.skip_still", "Compute only the active blocks; results are the same")
          .by_default(true)
          .adjustable(),
      Key::flag("sweep.rebalance", "Move the cuts between the ranks as the wave spreads")
          .by_default(true)
          .adjustable(),
      sweep::depth_key(),
  };
}

Schema poi_keys() {
  return {
      Key::path("pois.file", "Points of interest: lines of name, longitude, latitude, [amplify]")
          .optional(),
      Key::real("pois.interval", "The time between samples; 0 for no series")
          .in("s")
          .at_least(0)
          .at_most(1e8)
          .by_default(30),
      Key::real("pois.search_distance", "A point with no suitable node this near is dropped")
          .in("km")
          .at_least(0)
          .by_default(10),
      Key::real("pois.min_depth", "The least depth of a suitable node")
          .in("m")
          .at_most(11000)
          .by_default(1),
      Key::real("pois.max_depth", "The greatest depth of a suitable node")
          .in("m")
          .at_least(0)
          .by_default(10000),
  };
}

}  // namespace

Schema schema() {
  Schema all;
  for (const Schema& part : {grid_keys(), source_keys(), model_keys(), coast::nonlinear_keys(),
                             nests::keys(), poi_keys(), scenario_keys(), original_keys()}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

const char* duration_key(const Parameters& parameters) {
  const bool in_seconds = parameters.has("time.seconds");
  if (in_seconds != parameters.has("time.minutes"))
    return in_seconds ? "time.seconds" : "time.minutes";
  if (in_seconds) parameters.refuse("time.seconds", "cannot be given together with time.minutes");
  parameters.refuse("time.minutes", "is missing (the simulated time; or give time.seconds)");
}

double simulated_seconds(const Parameters& parameters) {
  const double given = parameters.real(duration_key(parameters));
  return parameters.has("time.seconds") ? given : 60 * given;
}

std::string boundary_condition(const Parameters& parameters) {
  if (parameters.has("model.edge")) return parameters.text("model.edge");
  return stands_in_for_easywave(parameters) ? "auto" : "flather";
}

bool takes_cell_means(const Parameters& parameters) {
  if (parameters.has("source.sampling")) return parameters.text("source.sampling") == "cell";
  return !stands_in_for_easywave(parameters);
}

}  // namespace miniapp::easywave
