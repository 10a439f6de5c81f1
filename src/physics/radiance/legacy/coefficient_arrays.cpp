#include "radiance/legacy/coefficient_arrays.hpp"

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

namespace miniapp::radiance {
namespace {

/// The values of each `… [length] = { value, value, … }`.
std::vector<std::vector<double>> c_arrays(std::string_view text, const std::string& file_name) {
  std::vector<std::vector<double>> arrays;
  Origin origin{file_name};
  Index length = 0;
  char open = 0;
  for (std::string_view line : split_lines(text)) {
    ++origin.line;
    while (true) {
      const std::size_t bracket = line.find_first_of("[]{}");
      for (const std::string_view word : split_words(line.substr(0, bracket), " \t,")) {
        if (open == '[') length = require_integer(word, "an array's length", origin);
        if (open == '{') arrays.back().push_back(require_real(word, "a coefficient", origin));
      }
      if (bracket == std::string_view::npos) break;
      if (open == '{' && std::ssize(arrays.back()) != length) {
        throw InputError(origin, fmt::format("the array has {} values, but its length is {}",
                                             arrays.back().size(), length));
      }
      open = line[bracket];
      if (open == '{') arrays.emplace_back();
      line.remove_prefix(bracket + 1);
    }
  }
  if (open == '{') throw InputError(origin, "the file is cut short inside an array");
  return arrays;
}

}  // namespace

CoefficientTable parse_coefficient_arrays(std::string_view text, const std::string& file_name,
                                          Continuum continuum) {
  const std::vector<std::vector<double>> arrays = c_arrays(text, file_name);
  if (arrays.size() != 3 || arrays[0].size() != arrays[1].size() ||
      arrays[0].size() != arrays[2].size()) {
    throw InputError({file_name}, "must hold three C arrays of the same length");
  }
  const bool lists_wavenumbers = coefficients_of(continuum) == 2;
  const double spacing = continuum == Continuum::co2 ? 2 : 10;
  CoefficientTable table;
  for (std::size_t k = 0; k < arrays[0].size(); ++k) {
    for (std::size_t which = 0; which < coefficients_of(continuum); ++which) {
      if (range_of(continuum, which).holds(arrays[which][k])) continue;
      throw InputError({file_name},
                       fmt::format("value {} of array {}: {}", k + 1, which + 1,
                                   outside(range_of(continuum, which), arrays[which][k])));
    }
    table.wavenumbers.push_back(lists_wavenumbers ? arrays[2][k] : spacing * k);
    table.rows.push_back({arrays[0][k], arrays[1][k], lists_wavenumbers ? 0 : arrays[2][k]});
  }
  return checked(std::move(table), file_name);
}

}  // namespace miniapp::radiance
