#include "radiance/scene/weights.hpp"

#include <algorithm>

#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {

std::vector<Weight> parse_weights(std::string_view text, const std::string& file_name,
                                  const Range& position) {
  std::vector<Weight> weights;
  double sum = 0;
  double highest = 0;
  double lowest = 0;
  Origin of_lowest;
  for (Rows rows(text, file_name); rows.next();) {
    const Weight& row = weights.emplace_back(Weight{rows.number(position), rows.number("weight")});
    rows.require_end();
    sum += row.weight;
    highest = std::max(highest, row.weight);
    if (row.weight >= lowest) continue;
    lowest = row.weight;
    of_lowest = rows.origin();
  }
  // The side lobes of a line shape are negative, but smaller than its peak.
  if (-lowest > highest) {
    throw InputError(of_lowest, fmt::format("a negative weight must be smaller than the largest "
                                            "one, {}, but this is {} (column 2)",
                                            highest, lowest));
  }
  if (sum <= 0 || !std::isfinite(sum)) {
    throw InputError({file_name}, fmt::format("needs rows of {} and weight, with a sum of weights "
                                              "above 0",
                                              position.name));
  }
  for (Weight& row : weights) row.weight /= sum;
  return weights;
}

std::vector<Weight> parse_filter(std::string_view text, const std::string& file_name,
                                 double wavenumber) {
  constexpr double slack = 0.01;
  std::vector<Weight> filter = parse_weights(text, file_name, range::wavenumber);
  const auto [first, last] = std::ranges::minmax(filter, {}, &Weight::position);
  if (wavenumber < (1 - slack) * first.position || wavenumber > (1 + slack) * last.position) {
    throw InputError({file_name}, fmt::format("column 1 runs from {} to {}, but the channel is at "
                                              "{} cm⁻¹; a filter has wavenumbers in cm⁻¹",
                                              first.position, last.position, wavenumber));
  }
  return filter;
}

}  // namespace miniapp::radiance
