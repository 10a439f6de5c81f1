#include "radiance/keys.hpp"

#include "radiance/ranges.hpp"

namespace miniapp::radiance {
namespace {

Schema spectroscopy_keys() {
  return {
      Key::text("gases", "The emitters, as the tables' files name them").list_of().optional(),
      Key::real("channels.wavenumbers", "The centre of each channel")
          .list_of()
          .in("cm⁻¹")
          .above(0)
          .at_most(range::wavenumber.highest)
          .optional(),
      Key::real("channels.range", "Or the first and the last of evenly spaced channels")
          .list_of(2)
          .in("cm⁻¹")
          .above(0)
          .at_most(range::wavenumber.highest)
          .optional(),
      Key::integer("channels.count", "Channels in channels.range")
          .at_least(1)
          .at_most(most_channels)
          .by_default(2),
      Key::integer("channels.windows", "Each channel's column of extinction; by default, 0")
          .list_of()
          .at_least(0)
          .optional(),
      Key::choice("tables.format", {"text", "binary", "synthetic"},
                  "Synthetic tables and filters are computed, and are not fit for science")
          .by_default("text"),
      Key::path("tables.base", "The start of the paths of tables and filters").optional(),
      Key::choice("method", {"growth", "curtis_godson"}, "The approximation of a path's emissivity")
          .by_default("growth"),
      Key::flag("continua.co2", "Include the CO2 continuum").by_default(true),
      Key::flag("continua.h2o", "Include the H2O continuum").by_default(true),
      Key::flag("continua.n2", "Include the N2 continuum").by_default(true),
      Key::flag("continua.o2", "Include the O2 continuum").by_default(true),
      Key::path("continua.folder", "Holds their coefficients; by default, $MINIAPP_CONTINUA")
          .adjustable()
          .optional(),
      Key::real("continua.n2_scale", "A factor on the N2 coefficients; 1e6 corrects JURASSIC's")
          .above(0)
          .by_default(1)};
}

Schema scene_keys() {
  return {
      Key::path("atmosphere.file", "Profiles, as in JURASSIC's atm.tab").optional(),
      Key::integer("atmosphere.synthetic_profiles", "Or so many made-up profiles")
          .at_least(1)
          .at_most(100'000)
          .optional(),
      Key::integer("atmosphere.windows", "Columns of extinction")
          .at_least(1)
          .at_most(most_windows)
          .by_default(1),
      Key::real("atmosphere.balance_altitude", "Make pressures hydrostatic, starting from here")
          .in("km")
          .at_least(0)
          .at_most(range::level_altitude.highest)
          .optional(),
      Key::path("rays.file", "Rays and masks, as in JURASSIC's obs.tab").optional(),
      Key::real("scan.limb", "Or a scan of each profile, between these view point altitudes")
          .list_of(2)
          .in("km")
          .at_least(-1000)
          .optional(),
      Key::real("scan.nadir", "Or of the ground, between these angles from under the observer")
          .list_of(2)
          .in("degrees")
          .at_least(-90)
          .at_most(90)
          .optional(),
      Key::integer("scan.rays", "Rays in a scan").at_least(1).at_most(longest_side).by_default(64),
      Key::real("scan.observer_altitude", "Of a scan")
          .in("km")
          .at_least(0)
          .at_most(range::altitude.highest)
          .by_default(780),
      Key::integer("rays.repeat", "Run all the rays so many times, for benchmarks")
          .at_least(1)
          .at_most(longest_side)
          .by_default(1),
      Key::flag("tracing.refraction", "Bend the rays").by_default(true),
      Key::real("tracing.step", "The longest step along a ray").in("km").above(0).by_default(10),
      Key::real("tracing.vertical_step", "The most that a step may rise or fall; 0 for no limit")
          .in("km")
          .by_default(0.5),
      Key::path("field_of_view", "A file of altitude offsets and their weights").optional()};
}

Schema run_keys() {
  return {
      Key::flag("brightness_temperature", "Report it too; in text files, in place of radiance")
          .by_default(false),
      Key::records(
          "jacobian",
          {Key::text("quantity", "pressure, temperature, a gas, or extinct_window_0, _1, …"),
           Key::real("altitudes", "The lowest and the highest of its levels").list_of(2).in("km")},
          "Find the derivatives by these values of the atmosphere")
          .optional(),
      Key::choice("jacobian_layout", {"dense", "by_profile"},
                  "Write the whole matrix, or for each ray only the elements of its own profile")
          .by_default("dense")
          .adjustable(),
      Key::flag("contributions",
                "Also run each gas alone, and the extinction alone, without continua")
          .by_default(false),
      Key::integer("lanes.count", "Packages in flight on a rank; by default, up to 4 on a GPU")
          .at_least(1)
          .at_most(64)
          .optional()
          .adjustable(),
      Key::integer("lanes.package_rays", "The most rays in a package; by default, from memory")
          .at_least(1)
          .at_most(1 << 24)
          .optional()
          .adjustable(),
      Key::path("files.radiance", "Write the results as JURASSIC's rad.tab")
          .optional()
          .adjustable(),
      Key::path("files.kernel", "Write the Jacobian as JURASSIC's kernel.tab")
          .optional()
          .adjustable(),
      Key::integer("files.digits", "Significant digits in those two")
          .at_least(1)
          .at_most(17)
          .by_default(6)
          .adjustable(),
      Key::path("files.inputs", "Write a synthetic case into this new folder, as JURASSIC's files")
          .optional()
          .adjustable()};
}

}  // namespace

Schema keys() {
  Schema all;
  for (const Schema& part : {spectroscopy_keys(), scene_keys(), run_keys()}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace miniapp::radiance
