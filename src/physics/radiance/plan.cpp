#include "radiance/plan.hpp"

#include <algorithm>
#include <limits>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/lanes/lane_plan.hpp"
#include "radiance/legacy/result_files.hpp"
#include "radiance/scene/jacobian.hpp"
#include "radiance/tables/optics.hpp"

namespace miniapp::radiance {
namespace {

constexpr double number_bytes = sizeof(double);

/// Returns the memory that every rank needs for the scene and the jobs.
double scene_bytes(const Scene& scene, const Jobs& jobs) {
  double bytes = 0;
  for (const Profile& profile : scene.profiles) {
    bytes += static_cast<double>(sizeof(Profile) + profile.values.size() * sizeof(double));
  }
  bytes +=
      static_cast<double>(scene.listed.rays.size() * (sizeof(Ray) + sizeof(double) + sizeof(int)) +
                          scene.listed.masked.size() +
                          jobs.state().size() * (sizeof(StateElement) + 5 * sizeof(Index)));
  return bytes * static_cast<double>(scene.profiles_in_each);
}

}  // namespace

double result_bytes_per_job(const Parameters& parameters, const Scene& scene, const Jobs& jobs) {
  const double spectra = 2. + (parameters.flag("brightness_temperature") ? 1 : 0) +
                         (scene.field_of_view.empty() ? 0 : 1);
  // A job has its number, its tangent point and its count of points; a ray, its time and two
  // places.
  const double job = number_bytes * (spectra * scene.channels() + 5);
  double ray = number_bytes * 7;
  if (!jobs.state().empty()) {
    const auto width = static_cast<double>(most_elements(elements_by_profile(scene, jobs.state())));
    ray += scene.channels() * (sizeof(Measurement) + number_bytes * (width + 3));
  }
  return job + ray * static_cast<double>(scene.rays()) / static_cast<double>(jobs.size());
}

Plan plan_for(const Parameters& parameters, const Scene& scene, const Communicator& comm) {
  const Jobs jobs(parameters, scene);
  const Index all_jobs = jobs.size() * scene.profiles_in_each;
  if (all_jobs > longest_side) {
    parameters.refuse(parameters.has("jacobian") ? "jacobian" : "contributions",
                      fmt::format("makes over {} rays", longest_side));
  }
  const ExpectedTables tables = expect_tables(parameters, scene, comm);
  const LanePlan lanes = plan_lanes(parameters, scene, jobs, tables.count, /*grids=*/1,
                                    std::numeric_limits<double>::infinity());
  // The root writes the coordinates of the longest axis in one piece.
  const double axis_bytes = number_bytes *
                            static_cast<double>(scene.rays() * scene.profiles_in_each) *
                            (jobs.state().empty() ? 1 : scene.channels());
  const bool on_gpu = device::is_gpu();
  std::vector<std::string> warnings = scene.warnings;
  warnings.insert(warnings.end(), jobs.warnings().begin(), jobs.warnings().end());
  return {.cells = {scene.channels(), all_jobs},
          .bytes_per_rank = tables.bytes,
          .split_rows_only = true,
          .stride = on_gpu ? 32 : 1,
          .rehearse =
              [parameters, comm, warnings, gases = scene.gases] {
                for (const std::string& warning : warnings) log::warn(warning);
                comm.on_root([&] { require_writable_files(parameters, gases); });
                return std::vector<std::string>();
              },
          .host_bytes_per_cell = result_bytes_per_job(parameters, scene, jobs) / scene.channels(),
          // Tables pass through the host on their way to a GPU.
          .host_bytes_per_rank = scene_bytes(scene, jobs) + axis_bytes + tables.largest_file_bytes +
                                 (on_gpu ? tables.bytes : 0),
          .optional_bytes_per_rank = lanes.count * lanes.bytes};
}

}  // namespace miniapp::radiance
