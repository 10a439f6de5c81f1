#include "radiance/legacy/input_files.hpp"

#include <fmt/ranges.h>

#include <miniapp/files.hpp>

#include "radiance/lanes/host_threads.hpp"
#include "radiance/legacy/result_files.hpp"
#include "radiance/scene/synthetic.hpp"
#include "radiance/tables/table_files.hpp"

namespace miniapp::radiance {
namespace {

using Path = std::filesystem::path;

constexpr const char* table_base = "tables/synthetic";
constexpr const char* label = "# Synthetic: made up by miniapp, and not fit for science.\n";

void write_weights(const Path& path, const char* position, const std::vector<Weight>& weights) {
  io::RootFile file(Communicator::self(), path);
  print_header(file, {position, "weight"});
  for (const Weight& row : weights) file.print("{:.10g} {:.10g}\n", row.position, row.weight);
  file.finish();
}

void write_control(const Path& path, const Parameters& parameters, const Scene& scene) {
  io::RootFile file(Communicator::self(), path);
  file.print("{}TBLBASE = {}\nNG = {}\n", label, table_base, scene.gases.size());
  for (std::size_t k = 0; k < scene.gases.size(); ++k) {
    file.print("EMITTER[{}] = {}\n", k, scene.gases[k]);
  }
  file.print("ND = {}\nNW = {}\n", scene.channels(), scene.window_count);
  for (int k = 0; k < scene.channels(); ++k) {
    file.print("NU[{0}] = {1}\nWINDOW[{0}] = {2}\n", k, scene.wavenumbers[k], scene.windows[k]);
  }
  file.print("CTM_CO2 = {:d}\nCTM_H2O = {:d}\nCTM_N2 = {:d}\nCTM_O2 = {:d}\n",
             parameters.flag("continua.co2"), parameters.flag("continua.h2o"),
             parameters.flag("continua.n2"), parameters.flag("continua.o2"));
  file.print("REFRAC = {:d}\nRAYDS = {}\nRAYDZ = {}\nHYDZ = {}\nWRITE_BBT = {:d}\n",
             scene.tracing.refracts, scene.tracing.longest_step, scene.tracing.longest_rise,
             scene.balance_altitude.value_or(-999), parameters.flag("brightness_temperature"));
  if (parameters.text("method") == "curtis_godson") file.print("FORMOD = 0\n");
  if (parameters.flag("contributions")) file.print("TASK = contrib\n");
  if (!scene.field_of_view.empty()) {
    write_weights(path.parent_path() / "fov.tab", "altitude offset [km]", scene.field_of_view);
    file.print("FOV = fov.tab\n");
  }
  file.finish();
}

void write_atmosphere(const Path& path, const Scene& scene) {
  std::vector<std::string> columns{"time [s]",       "altitude [km]",  "longitude [deg]",
                                   "latitude [deg]", "pressure [hPa]", "temperature [K]"};
  for (const std::string& gas : scene.gases) columns.push_back(gas + " volume mixing ratio");
  columns.insert(columns.end(), scene.window_count, "extinction [1/km]");
  io::RootFile file(Communicator::self(), path);
  print_header(file, columns);
  for (const Profile& profile : scene.profiles) {
    file.print("\n");
    for (int level = 0; level < profile.levels(); ++level) {
      const auto first = profile.values.begin() + Index{level} * profile.columns;
      file.print("{}\n", fmt::join(first, first + profile.columns, " "));
    }
  }
  file.finish();
}

void write_rays(const Path& path, const Scene& scene) {
  io::RootFile file(Communicator::self(), path);
  print_header(file, ray_columns(scene, /*has_temperatures=*/false));
  for (Index k = 0; k < scene.rays(); ++k) {
    const Ray ray = scene.ray(k);
    file.print("{}", ray.time);
    for (const GeoPoint& place : {ray.observer, ray.view, GeoPoint{}}) {
      file.print(" {} {} {}", place.altitude, place.longitude, place.latitude);
    }
    for (int channel = 0; channel < 2 * scene.channels(); ++channel) {
      file.print(" {}", channel < scene.channels() && scene.is_masked(k, channel) ? "nan" : "0");
    }
    file.print("\n");
  }
  file.finish();
}

void write_table(const Path& path, const Table& table, const Communicator& self) {
  io::RootFile file(self, path);
  print_header(
      file, {"pressure [hPa]", "temperature [K]", "column density [molecules/cm^2]", "emissivity"});
  file.print("{}", label);
  const Grid& grid = table.grid;
  for (std::size_t level = 0; level < grid.pressures.size(); ++level) {
    for (int curve = grid.first_curves[level]; curve < grid.first_curves[level + 1]; ++curve) {
      const std::string conditions =
          fmt::format("{} {}", grid.pressures[level], grid.temperatures[curve]);
      file.print("\n");
      for (int k = table.first_nodes[curve]; k < table.first_nodes[curve + 1]; ++k) {
        file.print("{} {} {}\n", conditions, table.nodes[k].column, table.nodes[k].emissivity);
      }
    }
  }
  file.finish();
}

}  // namespace

void write_input_files(const Parameters& parameters, const Scene& scene, const Optics& optics,
                       const Communicator& comm) {
  const Path folder = parameters.path("files.inputs");
  const std::string base = folder / table_base;
  comm.on_root([&] {
    if (parameters.text("tables.format") != "synthetic") {
      parameters.refuse("files.inputs", "needs tables.format: synthetic");
    }
    if (exists(folder) && !is_empty(folder)) {
      parameters.refuse("files.inputs", "must be a new or an empty folder");
    }
    create_directories(Path(base).parent_path());
    write_control(folder / "case.ctl", parameters, scene);
    write_atmosphere(folder / "atm.tab", scene);
    write_rays(folder / "obs.tab", scene);
    for (const double wavenumber : scene.wavenumbers) {
      write_weights(filter_file(base, wavenumber), "wavenumber [cm^-1]",
                    synthetic::filter(wavenumber));
    }
  });
  // Only the main thread may make a communicator.
  const Communicator self = Communicator::self();
  comm.share_failure([&] {
    on_host_threads(static_cast<int>(optics.absorbers.size()), [&](int k) {
      if (k % comm.size() != comm.rank()) return;
      const Absorber& absorber = optics.absorbers[k];
      write_table(table_file(base, scene.wavenumbers[absorber.channel], scene.gases[absorber.gas],
                             /*is_binary=*/false),
                  absorber.table, self);
    });
  });
}

}  // namespace miniapp::radiance
