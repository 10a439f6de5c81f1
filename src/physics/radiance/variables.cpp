#include "radiance/variables.hpp"

#include <algorithm>

#include <miniapp/text.hpp>

namespace miniapp::radiance {
namespace {

constexpr const char* radiance_units = "W/(m2 sr cm-1)";
constexpr const char* derivative_units = "measurement / element";

/// The first axis runs over the block's rows from `first_row` on.
Variable variable_of(RowBlock& block, const std::vector<Axis>& axes, const std::string& name,
                     const std::string& units, const std::string& description,
                     Index first_row = 0) {
  const Index first = std::max<Index>(block.first - first_row, 0);
  const Index end = std::min(block.end - first_row, axes.front().size);
  const Box box = axes.size() == 2 ? Box{0, block.width, first, end} : Box{first, end, 0, 1};
  const Slab slab = box.empty() ? Slab{} : Slab::of(box, block[first_row + first], box.width());
  return {name, units, description, axes, slab, Variable::result};
}

Axis measurement_axis(const Jacobian& jacobian) {
  return Axis::counting("measurement", jacobian.all_measurements);
}

Axis channel_axis(const Scene& scene) {
  return {"channel", "cm-1", scene.channels(), [&](Index k) { return scene.wavenumbers[k]; }};
}

std::vector<Variable> variables_of(JobResults& job_results, const Axis& rows, const Scene& scene) {
  const std::vector spectra{rows, channel_axis(scene)};
  return {variable_of(job_results.radiance, spectra, "radiance", radiance_units, "Radiance"),
          variable_of(job_results.transmittance, spectra, "transmittance", "1",
                      "Transmittance of the path"),
          variable_of(job_results.tangent_altitude, {rows}, "tangent_altitude", "km",
                      "Tangent altitude"),
          variable_of(job_results.tangent_longitude, {rows}, "tangent_longitude", "degrees_east",
                      "Longitude of the tangent point"),
          variable_of(job_results.tangent_latitude, {rows}, "tangent_latitude", "degrees_north",
                      "Latitude of the tangent point"),
          variable_of(job_results.points, {rows}, "points", "1", "Points along the ray")};
}

}  // namespace

std::vector<Variable> progress_variables(JobResults& job_results, const Scene& scene,
                                         const Jobs& jobs) {
  std::vector<Variable> variables =
      variables_of(job_results, Axis::counting("job", jobs.size()), scene);
  for (Variable& variable : variables) {
    variable.name = "job_" + variable.name;
    variable.uses = Variable::checkpoint;
  }
  return variables;
}

ResultVariables::ResultVariables(Report& report, const Scene& scene, const Jobs& jobs,
                                 bool by_profile, bool is_root) {
  add_rays(report, scene);
  add_contributions(report, scene, jobs);
  if (!report.jacobian) return;
  if (by_profile) {
    add_jacobian_by_profile(*report.jacobian, is_root);
  } else {
    add_dense_jacobian(*report.jacobian, jobs);
  }
  add_jacobian_labels(*report.jacobian, scene, jobs, is_root);
}

void ResultVariables::add_rays(Report& report, const Scene& scene) {
  const Axis ray = Axis::counting("ray", scene.rays());
  variables_ = variables_of(report.job_results, ray, scene);
  if (report.brightness_temperature) {
    variables_.push_back(variable_of(*report.brightness_temperature, {ray, channel_axis(scene)},
                                     "brightness_temperature", "K", "Brightness temperature"));
  }
  const Index first = std::min(report.job_results.points.first, ray.size);
  const Index end = std::min(report.job_results.points.end, ray.size);
  add_label(ray, first, end, "ray_time", "s", "Time since 2000-01-01 00:00 UTC",
            [&](Index k) { return scene.ray(k).time; });
  for (const auto& [name, member] : {std::pair{"observer", &Ray::observer}, {"view", &Ray::view}}) {
    const auto add = [&, name = name, member = member](const char* what, const char* units,
                                                       double GeoPoint::*coordinate) {
      add_label(ray, first, end, fmt::format("{}_{}", name, what), units,
                fmt::format("The {} point's {}", name, what),
                [&](Index k) { return scene.ray(k).*member.*coordinate; });
    };
    add("altitude", "km", &GeoPoint::altitude);
    add("longitude", "degrees_east", &GeoPoint::longitude);
    add("latitude", "degrees_north", &GeoPoint::latitude);
  }
}

void ResultVariables::add_contributions(Report& report, const Scene& scene, const Jobs& jobs) {
  const std::vector axes{Axis::counting("ray", scene.rays()), channel_axis(scene)};
  for (Index k = 0; k < std::ssize(jobs.contributions()); ++k) {
    const std::string& absorber = jobs.contributions()[k];
    const auto add = [&](RowBlock& block, const char* name, const char* units, const char* what) {
      variables_.push_back(variable_of(block, axes, fmt::format("{}_{}", name, absorber), units,
                                       fmt::format("{} with {} alone", what, absorber),
                                       jobs.first_of_contribution(k)));
    };
    add(report.job_results.radiance, "radiance", radiance_units, "Radiance");
    add(report.job_results.transmittance, "transmittance", "1", "Transmittance");
    if (!report.brightness_temperature) continue;
    add(*report.brightness_temperature, "brightness_temperature", "K", "Brightness temperature");
  }
}

/// The zeros between the profiles exist only in the file.
void ResultVariables::add_dense_jacobian(const Jacobian& jacobian, const Jobs& jobs) {
  const RowBlock& held = jacobian.derivatives;
  const Axis element = Axis::counting("element", std::ssize(jobs.state()));
  const Box box{0, element.size, held.first, held.end};
  variables_.push_back({"jacobian",
                        derivative_units,
                        "Jacobian",
                        {measurement_axis(jacobian), element},
                        Slab{.box = box.empty() ? Box{} : box},
                        Variable::result});
  variables_.back().make_rows = [&jacobian](const Box& rows, double* values) {
    for (Index row = rows.y0; row < rows.y1; ++row, values += rows.width()) {
      const double* derivative = jacobian.derivatives[row];
      for (const int k : jacobian.elements[jacobian.measurement(row).profile])
        values[k] = *derivative++;
    }
  };
}

void ResultVariables::add_jacobian_by_profile(Jacobian& jacobian, bool is_root) {
  const Axis measurement = measurement_axis(jacobian);
  const Axis profile = Axis::counting("profile", std::ssize(jacobian.elements));
  const Axis place = Axis::counting("profile_element", jacobian.derivatives.width);
  variables_.push_back(variable_of(jacobian.derivatives, {measurement, place},
                                   "jacobian_by_profile", derivative_units,
                                   "Jacobian by the elements of each ray's own profile"));
  add_label(measurement, jacobian.derivatives.first, jacobian.derivatives.end,
            "measurement_profile", "1", "The profile of the measurement's ray",
            [&](Index k) { return jacobian.measurement(k).profile; });
  RowBlock& numbers = labels_.emplace_back(0, is_root ? profile.size : 0, place.size, -1);
  for (Index k = 0; k < numbers.end; ++k) std::ranges::copy(jacobian.elements[k], numbers[k]);
  variables_.push_back(variable_of(numbers, {profile, place}, "element_number", "1",
                                   "The element's number in the state vector, or -1 for none"));
}

void ResultVariables::add_jacobian_labels(const Jacobian& jacobian, const Scene& scene,
                                          const Jobs& jobs, bool is_root) {
  const std::vector<StateElement>& state = jobs.state();
  const Axis measurement = measurement_axis(jacobian);
  const Axis element = Axis::counting("element", std::ssize(state));
  const RowBlock& held = jacobian.derivatives;
  const Index my_elements = is_root ? element.size : 0;
  add_label(measurement, held.first, held.end, "measurement_ray", "1", "The measurement's ray",
            [&](Index k) { return jacobian.measurement(k).ray; });
  add_label(measurement, held.first, held.end, "measurement_channel", "cm-1",
            "The measurement's channel",
            [&](Index k) { return scene.wavenumbers[jacobian.measurement(k).channel]; });
  const auto at = [&](Index k, int which) {
    return scene.profiles[state[k].profile](state[k].level, which);
  };
  add_label(element, 0, my_elements, "element_time", "s", "The time of the element's profile",
            [&](Index k) { return at(k, column::time); });
  add_label(element, 0, my_elements, "element_altitude", "km", "The element's altitude",
            [&](Index k) { return at(k, column::altitude); });
  add_label(element, 0, my_elements, "element_quantity", "1",
            "The element's quantity, counting from 0 in flag_meanings",
            [&](Index k) { return state[k].column - column::pressure; });
  std::vector<std::string> names;
  for (int which = column::pressure; which < scene.profiles.front().columns; ++which) {
    names.push_back(quantity_name(scene, which));
  }
  variables_.back().attributes["flag_meanings"] = join(names, " ");
}

void ResultVariables::add_label(const Axis& axis, Index first, Index end, const std::string& name,
                                const std::string& units, const std::string& description,
                                const std::function<double(Index)>& value) {
  RowBlock& block = labels_.emplace_back(first, end, 1);
  for (Index k = first; k < end; ++k) *block[k] = value(k);
  variables_.push_back(variable_of(block, {axis}, name, units, description));
}

}  // namespace miniapp::radiance
