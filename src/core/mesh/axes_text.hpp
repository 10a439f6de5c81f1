#pragma once

#include <string>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

/// The numbers of the first axes, such as "40 × 30" in two dimensions.
inline std::string axes_text(const Extent3& numbers, int dimensions, const char* between = " × ") {
  std::string text = std::to_string(numbers.x);
  for (int axis = 1; axis < dimensions; ++axis) text += between + std::to_string(numbers[axis]);
  return text;
}

}  // namespace miniapp
