#include "radiance/legacy/result_files.hpp"

#include <algorithm>
#include <set>

#include <miniapp/files.hpp>

namespace miniapp::radiance {
namespace {

constexpr const char* time_column = "time (seconds since 2000-01-01T00:00Z)";

void add_place_columns(std::vector<std::string>& columns, const std::string& prefix) {
  for (const char* coordinate : {"altitude [km]", "longitude [deg]", "latitude [deg]"}) {
    columns.push_back(prefix + coordinate);
  }
}

std::string place_text(const GeoPoint& place, Index digits) {
  return fmt::format("{:.{}g} {:.{}g} {:.{}g}", place.altitude, digits, place.longitude, digits,
                     place.latitude, digits);
}

/// Writes a rad.tab of the jobs from `first_job` on. They pass through the root a chunk at a time.
void write_radiances(const std::filesystem::path& path, Index digits, Index first_job,
                     Report& report, const Scene& scene, const Communicator& comm) {
  io::RootFile file(comm, path);
  print_header(file, ray_columns(scene, report.brightness_temperature.has_value()));
  in_chunks(scene.rays(), scene.channels(), [&](Index first, Index end) {
    const auto gathered = [&](const RowBlock& block) {
      return comm.gather(block.copy_of(first_job + first, first_job + end));
    };
    const std::vector<double> altitudes = gathered(report.job_results.tangent_altitude);
    const std::vector<double> longitudes = gathered(report.job_results.tangent_longitude);
    const std::vector<double> latitudes = gathered(report.job_results.tangent_latitude);
    const std::vector<double> measured = gathered(report.measured());
    const std::vector<double> transmittances = gathered(report.job_results.transmittance);
    comm.on_root([&] {
      for (Index k = 0; k < end - first; ++k) {
        const Ray ray = scene.ray(first + k);
        if (first + k == 0 || ray.time != scene.ray(first + k - 1).time) file.print("\n");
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
    });
  });
  file.finish();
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

std::vector<std::string> element_texts(Index digits, const Scene& scene, const Jobs& jobs) {
  std::vector<std::string> elements;
  for (const StateElement& element : jobs.state()) {
    const auto at = [&](int which) {
      return scene.profiles[element.profile](element.level, which);
    };
    elements.push_back(fmt::format(
        "{} {} {:.2f} {}", elements.size(), quantity_name(scene, element.column), at(column::time),
        place_text({at(column::altitude), at(column::longitude), at(column::latitude)}, digits)));
  }
  return elements;
}

void write_kernel(const Parameters& parameters, const Jacobian& jacobian, const Scene& scene,
                  const Jobs& jobs, const Communicator& comm) {
  const Index digits = parameters.integer("files.digits");
  const bool has_zeros = parameters.text("jacobian_layout") == "dense";
  io::RootFile file(comm, parameters.path("files.kernel"));
  print_header(file, kernel_columns());
  std::vector<std::string> elements;
  comm.on_root([&] { elements = element_texts(digits, scene, jobs); });
  const auto print_row = [&](Index number, const Measurement& measurement,
                             const double* derivative) {
    const Ray ray = scene.ray(measurement.ray);
    const std::string row =
        fmt::format("{} {:.4f} {:.2f} {}", number, scene.wavenumbers[measurement.channel], ray.time,
                    place_text(ray.view, digits));
    int next = 0;
    const auto print_zeros_before = [&](Index end) {
      for (; has_zeros && next < end; ++next) file.print("{} {} 0\n", row, elements[next]);
    };
    file.print("\n");
    for (const int element : jacobian.elements[measurement.profile]) {
      print_zeros_before(element);
      file.print("{} {} {:.{}g}\n", row, elements[element], *derivative++, digits);
      next = element + 1;
    }
    print_zeros_before(std::ssize(elements));
  };
  const RowBlock& held = jacobian.derivatives;
  in_chunks(jacobian.all_measurements, held.width, [&](Index first, Index end) {
    std::vector<Measurement> rows;
    for (Index row = std::max(first, held.first); row < std::min(end, held.end); ++row) {
      rows.push_back(jacobian.measurement(row));
    }
    rows = comm.gather(rows);
    const std::vector<double> derivatives = comm.gather(held.copy_of(first, end));
    comm.on_root([&] {
      for (Index k = 0; k < end - first; ++k)
        print_row(first + k, rows[k], &derivatives[k * held.width]);
    });
  });
  file.print("\n");
  file.finish();
}

std::filesystem::path contribution_file(const Parameters& parameters, const std::string& absorber) {
  return parameters.text("files.radiance") + "." + absorber;
}

std::vector<std::filesystem::path> result_files(const Parameters& parameters,
                                                const std::vector<std::string>& gases) {
  std::vector<std::filesystem::path> files;
  if (parameters.has("files.kernel")) files.push_back(parameters.path("files.kernel"));
  if (!parameters.has("files.radiance")) return files;
  files.push_back(parameters.path("files.radiance"));
  for (const std::string& absorber : contribution_names(parameters, gases)) {
    files.push_back(contribution_file(parameters, absorber));
  }
  return files;
}

}  // namespace

void require_writable_files(const Parameters& parameters, const std::vector<std::string>& gases) {
  if (parameters.flag("contributions") && parameters.has("files.radiance") &&
      io::is_stream(parameters.path("files.radiance"))) {
    parameters.refuse("files.radiance",
                      "must be a plain file, since the contributions are named after it");
  }
  require_inputs_kept(parameters, gases);
  std::set<std::filesystem::path> taken;
  for (const std::filesystem::path& path : result_files(parameters, gases)) {
    io::require_writable(path);
    if (io::is_stream(path) || taken.insert(weakly_canonical(path)).second) continue;
    throw InputError({path.string()}, "is named for two results, of which one would be lost");
  }
}

std::list<io::Claim> claim_result_files(const Parameters& parameters,
                                        const std::vector<std::string>& gases,
                                        const Communicator& comm) {
  std::list<io::Claim> claims;
  comm.on_root([&] {
    require_writable_files(parameters, gases);
    // The contributions are named after the radiances, whose claim covers them.
    for (const char* key : {"files.radiance", "files.kernel"}) {
      if (!parameters.has(key) || io::is_stream(parameters.path(key))) continue;
      claims.emplace_back(
          io::Claim::on_name(io::behind_links(parameters.path(key)), "another one"));
    }
  });
  return claims;
}

void require_inputs_kept(const Parameters& parameters, const std::vector<std::string>& gases) {
  for (const std::filesystem::path& path : result_files(parameters, gases))
    require_not_an_input(path);
}

void write_result_files(const Parameters& parameters, Report& report, const Scene& scene,
                        const Jobs& jobs, const Communicator& comm) {
  const Index digits = parameters.integer("files.digits");
  if (parameters.has("files.radiance")) {
    write_radiances(parameters.path("files.radiance"), digits, 0, report, scene, comm);
    for (Index k = 0; k < std::ssize(jobs.contributions()); ++k) {
      write_radiances(contribution_file(parameters, jobs.contributions()[k]), digits,
                      jobs.first_of_contribution(k), report, scene, comm);
    }
  }
  if (parameters.has("files.kernel") && report.jacobian) {
    write_kernel(parameters, *report.jacobian, scene, jobs, comm);
  }
}

void print_header(io::RootFile& file, const std::vector<std::string>& columns) {
  for (std::size_t k = 0; k < columns.size(); ++k) file.print("# ${} = {}\n", k + 1, columns[k]);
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
