#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "radiance/ranges.hpp"

namespace miniapp::radiance {

/// A row of a channel's filter, or of a field of view.
struct Weight {
  double position;
  double weight;
};

/// The weights come back scaled to a sum of 1.
std::vector<Weight> parse_weights(std::string_view text, const std::string& file_name,
                                  const Range& position);
/// Reads the weights of a filter, which must lie at its channel's wavenumber.
std::vector<Weight> parse_filter(std::string_view text, const std::string& file_name,
                                 double wavenumber);

}  // namespace miniapp::radiance
