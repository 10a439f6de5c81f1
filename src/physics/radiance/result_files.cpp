#include "physics/radiance/result_files.hpp"

#include <unistd.h>

#include "physics/radiance/text_file.hpp"

namespace miniapp::radiance {
namespace {

constexpr const char* time_column = "time (seconds since 2000-01-01T00:00Z)";

void add_place_columns(std::vector<std::string>& columns, const std::string& prefix) {
  for (const char* coordinate : {"altitude [km]", "longitude [deg]", "latitude [deg]"}) {
    columns.push_back(prefix + coordinate);
  }
}

std::string place_text(const Place& place, Index digits) {
  return fmt::format("{:.{}g} {:.{}g} {:.{}g}", place.altitude, digits, place.longitude, digits,
                     place.latitude, digits);
}

void write_radiances(const std::filesystem::path& path, Index digits, Report& report,
                     const Scene& scene, const Communicator& comm) {
  const std::vector<double> altitudes = comm.gather(report.rays.tangent_altitude.values);
  const std::vector<double> longitudes = comm.gather(report.rays.tangent_longitude.values);
  const std::vector<double> latitudes = comm.gather(report.rays.tangent_latitude.values);
  const std::vector<double> measured = comm.gather(report.measured().values);
  const std::vector<double> transmittances = comm.gather(report.rays.transmittance.values);
  comm.on_root([&] {
    TextFile file(path, ray_columns(scene, report.brightness_temperature.has_value()));
    for (Index k = 0; k < scene.rays(); ++k) {
      const Ray& ray = scene.ray(k);
      if (k == 0 || ray.time != scene.ray(k - 1).time) file.print("\n");
      file.print("{:.2f} {} {} {}", ray.time, place_text(ray.observer, digits),
                 place_text(ray.view, digits),
                 place_text({altitudes[k], longitudes[k], latitudes[k]}, digits));
      for (const std::vector<double>* spectra : {&measured, &transmittances}) {
        for (const double value :
             std::span(*spectra).subspan(k * scene.channels(), scene.channels())) {
          file.print(" {:.{}g}", value, digits);
        }
      }
      file.print("\n");
    }
    file.finish();
  });
}

std::vector<std::string> kernel_columns() {
  std::vector<std::string> columns{"Row: index (measurement space)",
                                   "Row: channel wavenumber [cm^-1]",
                                   fmt::format("Row: {}", time_column)};
  add_place_columns(columns, "Row: view point ");
  columns.insert(columns.end(), {"Col: index (state space)", "Col: name of quantity",
                                 fmt::format("Col: {}", time_column)});
  add_place_columns(columns, "Col: ");
  columns.emplace_back("Matrix element");
  return columns;
}

void write_kernel(const std::filesystem::path& path, Index digits, const Jacobian& jacobian,
                  const Scene& scene, const Jobs& jobs) {
  std::vector<std::string> elements;
  for (const StateElement& element : jobs.state()) {
    const auto at = [&](int which) {
      return scene.profiles[element.profile](element.level, which);
    };
    elements.push_back(fmt::format(
        "{} {} {:.2f} {}", elements.size(), quantity_name(scene, element.column), at(column::time),
        place_text({at(column::altitude), at(column::longitude), at(column::latitude)}, digits)));
  }
  TextFile file(path, kernel_columns());
  for (Index i = 0; i < std::ssize(jacobian.measurements); ++i) {
    const Ray& ray = scene.ray(jacobian.measurements[i].ray);
    const std::string row =
        fmt::format("{} {:.4f} {:.2f} {}", i, scene.wavenumbers[jacobian.measurements[i].channel],
                    ray.time, place_text(ray.view, digits));
    file.print("\n");
    for (std::size_t j = 0; j < elements.size(); ++j) {
      file.print("{} {} {:.{}g}\n", row, elements[j], jacobian.derivatives[i][j], digits);
    }
  }
  file.print("\n");
  file.finish();
}

}  // namespace

void require_writable_files(const Parameters& parameters) {
  for (const char* key : {"files.radiance", "files.kernel"}) {
    if (!parameters.has(key)) continue;
    const std::filesystem::path path = parameters.path(key);
    const bool is_writable = exists(path) ? !is_directory(path) && access(path.c_str(), W_OK) == 0
                                          : access(path.parent_path().c_str(), W_OK) == 0;
    if (is_writable) continue;
    throw InputError(
        {path.string()},
        "cannot be written: it must be a file in a folder that exists and is writable");
  }
}

void write_result_files(const Parameters& parameters, Report& report, const Scene& scene,
                        const Jobs& jobs, const Communicator& comm) {
  const Index digits = parameters.integer("files.digits");
  if (parameters.has("files.radiance")) {
    write_radiances(parameters.path("files.radiance"), digits, report, scene, comm);
  }
  if (parameters.has("files.kernel") && report.jacobian) {
    const Jacobian& jacobian = *report.jacobian;
    comm.on_root(
        [&] { write_kernel(parameters.path("files.kernel"), digits, jacobian, scene, jobs); });
  }
}

std::vector<std::string> ray_columns(const Scene& scene, bool has_temperatures) {
  std::vector<std::string> columns{time_column};
  for (const char* place : {"observer ", "view point ", "tangent point "}) {
    add_place_columns(columns, place);
  }
  for (const double wavenumber : scene.wavenumbers) {
    columns.push_back(has_temperatures
                          ? fmt::format("brightness temperature ({:.4f} cm^-1) [K]", wavenumber)
                          : fmt::format("radiance ({:.4f} cm^-1) [W/(m^2 sr cm^-1)]", wavenumber));
  }
  for (const double wavenumber : scene.wavenumbers) {
    columns.push_back(fmt::format("transmittance ({:.4f} cm^-1) [-]", wavenumber));
  }
  return columns;
}

}  // namespace miniapp::radiance
