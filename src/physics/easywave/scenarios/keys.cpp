#include "easywave/scenarios/keys.hpp"

#include <algorithm>
#include <functional>

namespace miniapp::easywave {
namespace {

std::vector<double> rising_list(const Parameters& parameters, const char* key,
                                std::vector<double> usual) {
  if (!parameters.has(key)) return usual;
  std::vector<double> values = parameters.reals(key);
  if (std::ranges::adjacent_find(values, std::greater_equal()) == values.end()) return values;
  parameters.refuse(key, "must rise from each value to the next");
}

Axis axis_of(const char* name, const char* units, const char* long_name,
             const std::vector<double>& values) {
  return {.name = name,
          .units = units,
          .size = std::ssize(values),
          .centre = [=](Index k) { return values[k]; },
          .attributes = {{"long_name", long_name}}};
}

}  // namespace

Schema scenario_keys() {
  // A resumed ensemble checks its finished scenarios one by one, so the framework need not
  // hold thousands of source files open.
  return {
      Key::path("scenarios.sources", "Source files or patterns, for a scenario from each file")
          .list_of()
          .or_single()
          .optional()
          .adjustable(),
      Key::path("scenarios.table", "A table of faults, for a scenario from each row")
          .optional()
          .adjustable(),
      Key::text("scenarios.units", "Only these unit sources of the table, such as acszab1-30")
          .optional()
          .adjustable(),
      Key::path("scenarios.rates", "Lines of a scenario's name and its annual rate")
          .optional()
          .adjustable(),
      Key::real("scenarios.heights",
                "The heights of the exceedance curves; by default 18, from 0.01 to 30")
          .list_of(1, 200)
          .or_single()
          .in("m")
          .above(0)
          .optional(),
      Key::real("scenarios.return_periods",
                "Those of the hazard maps; by default 100, 500 and 2500")
          .list_of(1, 200)
          .or_single()
          .in("years")
          .above(0)
          .optional()
          .adjustable(),
      Key::flag("scenarios.series", "Write each scenario's time series; off by default").optional(),
      Key::flag("scenarios.fields", "Write each scenario's maps; off by default").optional(),
  };
}

HazardLevels::HazardLevels(const Parameters& parameters)
    : heights(rising_list(
          parameters, "scenarios.heights",
          {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30})),
      periods(rising_list(parameters, "scenarios.return_periods", {100, 500, 2500})) {}

Axis HazardLevels::height_axis() const {
  return axis_of("threshold", "m", "Height that is exceeded", heights);
}

Axis HazardLevels::period_axis() const {
  return axis_of("return_period", "year", "Mean return period", periods);
}

}  // namespace miniapp::easywave
