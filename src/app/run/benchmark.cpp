#include "miniapp/detail/app/run/benchmark.hpp"

#include <cmath>
#include <variant>
#include <vector>

namespace miniapp::app {
namespace {

std::optional<double> number_in(const Results::Record& record, const std::string& prefix,
                                const std::string& wanted) {
  for (const auto& [name, value] : record) {
    if (prefix + name != wanted) continue;
    if (const auto* count = std::get_if<Index>(&value)) return static_cast<double>(*count);
    if (const auto* real = std::get_if<double>(&value)) return *real;
  }
  return std::nullopt;
}

/// A number in a table has a name such as "pois.0.ssh_max".
std::optional<double> number_named(const Results& results, const std::string& wanted) {
  for (const auto& [table, rows] : results.tables) {
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (const auto found = number_in(rows[k], fmt::format("{}.{}.", table, k), wanted))
        return found;
    }
  }
  return number_in(results.values, "", wanted);
}

std::string no_such_result(const char* key, const std::string& name) {
  return fmt::format("{} names '{}', which is no number among the results", key, name);
}

}  // namespace

Schema benchmark_keys() {
  return {
      Key::text("benchmark.name", "The run reports a figure of merit under this name").optional(),
      Key::text("benchmark.figure", "The result to report as that; by default, the loop's rate")
          .optional(),
      Key::text("benchmark.unit", "The unit of that result").optional(),
      Key::records(
          "benchmark.expect",
          {Key::text("result", "A number under the summary's results, as norm or pois.0.ssh_max"),
           Key::real("value", "What it should be"),
           Key::real("tolerance", "The relative difference that is allowed").at_least(0),
           Key::real("growth", "--enlarge N multiplies the value by N to this power")
               .at_least(-3)
               .at_most(3)
               .by_default(0)},
          "Checks of the answer, besides the plug-in's own")
          .optional()};
}

void enlarge_expectations(const Parameters& parameters, Index factor, Setting& keys) {
  const std::vector<Parameters> expectations = parameters.records("benchmark.expect");
  for (std::size_t k = 0; k < expectations.size(); ++k) {
    const Parameters& expected = expectations[k];
    const double value =
        expected.real("value") * std::pow(static_cast<double>(factor), expected.real("growth"));
    keys.set(fmt::format("benchmark.expect.{}.value", k), fmt::format("{}", value),
             expected.origin("value"));
  }
}

std::string unmet_expectation(const Parameters& parameters, const Results& results) {
  for (const Parameters& expectation : parameters.records("benchmark.expect")) {
    const std::string& name = expectation.text("result");
    const double expected = expectation.real("value");
    const double tolerance = expectation.real("tolerance");
    const std::optional<double> found = number_named(results, name);
    if (!found) return no_such_result("benchmark.expect", name);
    if (std::abs(*found - expected) <= tolerance * std::abs(expected)) continue;
    return fmt::format("{} is {}, but the case expects {} to a relative {}", name, *found, expected,
                       tolerance);
  }
  if (parameters.has("benchmark.figure") &&
      !number_named(results, parameters.text("benchmark.figure"))) {
    return no_such_result("benchmark.figure", parameters.text("benchmark.figure"));
  }
  return {};
}

std::optional<io::FigureOfMerit> figure_of_merit(const Parameters& parameters,
                                                 const io::Summary& summary) {
  if (!parameters.has("benchmark.name") || summary.status != "done" || summary.resumed_from ||
      !summary.measured) {
    return std::nullopt;
  }
  const std::string& name = parameters.text("benchmark.name");
  if (parameters.has("benchmark.figure")) {
    const auto value = number_named(summary.results, parameters.text("benchmark.figure"));
    if (!value) return std::nullopt;
    const std::string unit =
        parameters.has("benchmark.unit") ? parameters.text("benchmark.unit") : "1";
    return io::FigureOfMerit{name, *value, unit};
  }
  // Without a mesh, the steps share the values out; with one, each step updates them all.
  const bool has_mesh = summary.halo > 0;
  const double work = static_cast<double>(summary.cells.count()) *
                      static_cast<double>(has_mesh ? summary.steps : 1);
  return io::FigureOfMerit{name, work / summary.measured->seconds("loop").max,
                           has_mesh ? "cell-steps/s" : "values/s"};
}

}  // namespace miniapp::app
