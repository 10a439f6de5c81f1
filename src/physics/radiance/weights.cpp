#include "physics/radiance/weights.hpp"

#include "physics/radiance/rows.hpp"

namespace miniapp::radiance {

std::vector<Weight> parse_weights(std::string_view text, const std::string& file_name,
                                  std::string_view position_name) {
  std::vector<Weight> weights;
  double sum = 0;
  for (Rows rows(text, file_name); rows.next();) {
    weights.push_back({rows.number(position_name), rows.number("weight")});
    sum += weights.back().weight;
  }
  if (sum <= 0 || !std::isfinite(sum)) {
    throw InputError({file_name}, fmt::format("needs rows of {} and weight, with a sum of weights "
                                              "above 0",
                                              position_name));
  }
  for (Weight& row : weights) row.weight /= sum;
  return weights;
}

}  // namespace miniapp::radiance
