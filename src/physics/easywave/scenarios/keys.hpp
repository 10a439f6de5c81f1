#pragma once

#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

Schema scenario_keys();

/// The heights and return periods at which the hazard is given. Both rise.
struct HazardLevels {
  explicit HazardLevels(const Parameters& parameters);

  [[nodiscard]] Axis height_axis() const;
  [[nodiscard]] Axis period_axis() const;

  std::vector<double> heights;
  std::vector<double> periods;
};

}  // namespace miniapp::easywave
