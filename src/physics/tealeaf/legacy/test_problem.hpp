#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string>

namespace miniapp::tealeaf {

/// The final temperatures of TeaLeaf's benchmarks 1 to 6.
inline constexpr std::array published_temperatures{157.55084183279294, 106.27221178646569,
                                                   99.955877498324000, 97.277332050749976,
                                                   95.462351583362249, 95.174738768320850};

/// Those of TeaLeaf3D's.
inline constexpr std::array published_temperatures_3d{1099.6237305862667, 1039.0046623461017,
                                                      1018.1900102318201, 1176.3114252290486,
                                                      1059.3367981751865, 1048.0589335736477};

/// TeaLeaf's test of the final temperature.
struct Check {
  [[nodiscard]] double percent_off() const { return std::abs(100 * found / expected - 100); }
  [[nodiscard]] bool passes() const { return percent_off() < 0.001; }
  [[nodiscard]] std::string complaint() const {
    return fmt::format("the final temperature is {}, but the case's check expects {}", found,
                       expected);
  }

  double found;
  double expected;
};

}  // namespace miniapp::tealeaf
