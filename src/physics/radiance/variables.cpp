#include "physics/radiance/variables.hpp"

#include "core/text.hpp"

namespace miniapp::radiance {
namespace {

constexpr const char* radiance_units = "W/(m2 sr cm-1)";

Variable variable_of(Band& band, const std::vector<Axis>& axes, const std::string& name,
                     const std::string& units, const std::string& description) {
  const Box box =
      axes.size() == 2 ? Box{0, band.width, band.first, band.end} : Box{band.first, band.end, 0, 1};
  const Slab slab = Slab::of(box.empty() ? Box{} : box, band.values.data(), box.width());
  return {name, units, description, axes, slab, Variable::result};
}

Axis channel_axis(const Scene& scene) {
  return {"channel", "cm-1", scene.channels(), [&](Index k) { return scene.wavenumbers[k]; }};
}

std::vector<Variable> variables_of(Answers& answers, const Axis& rows, const Scene& scene) {
  const std::vector spectra{rows, channel_axis(scene)};
  return {
      variable_of(answers.radiance, spectra, "radiance", radiance_units, "Radiance"),
      variable_of(answers.transmittance, spectra, "transmittance", "1",
                  "Transmittance of the path"),
      variable_of(answers.tangent_altitude, {rows}, "tangent_altitude", "km", "Tangent altitude"),
      variable_of(answers.tangent_longitude, {rows}, "tangent_longitude", "degrees_east",
                  "Longitude of the tangent point"),
      variable_of(answers.tangent_latitude, {rows}, "tangent_latitude", "degrees_north",
                  "Latitude of the tangent point"),
      variable_of(answers.points, {rows}, "points", "1", "Points along the ray")};
}

}  // namespace

std::vector<Variable> progress_variables(Answers& answers, const Scene& scene, const Jobs& jobs) {
  std::vector<Variable> variables =
      variables_of(answers, Axis::counting("job", jobs.size()), scene);
  for (Variable& variable : variables) {
    variable.name = "job_" + variable.name;
    variable.uses = Variable::checkpoint;
  }
  return variables;
}

ResultVariables::ResultVariables(Report& report, const Scene& scene, const Jobs& jobs) {
  add_rays(report, scene);
  if (!report.jacobian) return;
  add_jacobian(*report.jacobian, scene, jobs);
}

void ResultVariables::add_rays(Report& report, const Scene& scene) {
  const Axis ray = Axis::counting("ray", scene.rays());
  variables_ = variables_of(report.rays, ray, scene);
  if (report.brightness_temperature) {
    variables_.push_back(variable_of(*report.brightness_temperature, {ray, channel_axis(scene)},
                                     "brightness_temperature", "K", "Brightness temperature"));
  }
  const Index first = report.rays.points.first;
  const Index end = report.rays.points.end;
  add_label(ray, first, end, "ray_time", "s", "Time since 2000-01-01 00:00 UTC",
            [&](Index k) { return scene.ray(k).time; });
  for (const auto& [name, member] : {std::pair{"observer", &Ray::observer}, {"view", &Ray::view}}) {
    const auto add = [&, name = name, member = member](const char* what, const char* units,
                                                       double Place::*coordinate) {
      add_label(ray, first, end, fmt::format("{}_{}", name, what), units,
                fmt::format("The {} point's {}", name, what),
                [&](Index k) { return scene.ray(k).*member.*coordinate; });
    };
    add("altitude", "km", &Place::altitude);
    add("longitude", "degrees_east", &Place::longitude);
    add("latitude", "degrees_north", &Place::latitude);
  }
}

void ResultVariables::add_jacobian(Jacobian& jacobian, const Scene& scene, const Jobs& jobs) {
  const std::vector<Measurement>& rows = jacobian.measurements;
  const std::vector<StateElement>& state = jobs.state();
  const Axis measurement = Axis::counting("measurement", std::ssize(rows));
  const Axis element = Axis::counting("element", std::ssize(state));
  variables_.push_back(variable_of(jacobian.derivatives, {measurement, element}, "jacobian",
                                   "measurement / element", "Jacobian"));

  // The rank that holds the derivatives writes their labels.
  const Index my_rows = jacobian.derivatives.end;
  const Index my_elements = my_rows > 0 ? element.size : 0;
  add_label(measurement, 0, my_rows, "measurement_ray", "1", "The measurement's ray",
            [&](Index k) { return rows[k].ray; });
  add_label(measurement, 0, my_rows, "measurement_channel", "cm-1", "The measurement's channel",
            [&](Index k) { return scene.wavenumbers[rows[k].channel]; });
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
  Band& band = labels_.emplace_back(first, end, 1);
  for (Index k = first; k < end; ++k) *band[k] = value(k);
  variables_.push_back(variable_of(band, {axis}, name, units, description));
}

}  // namespace miniapp::radiance
