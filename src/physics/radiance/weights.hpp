#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miniapp::radiance {

/// A row of a channel's filter, or of a field of view.
struct Weight {
  double position;
  double weight;
};

/// The weights come back scaled to a sum of 1.
std::vector<Weight> parse_weights(std::string_view text, const std::string& file_name,
                                  std::string_view position_name);

}  // namespace miniapp::radiance
