#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// The default of `ssh.zero`, in metres.
inline constexpr double usual_zero = 1e-5;
/// Its default in a superposable case is below the rounding of a unit source's wave, yet keeps the
/// sea ahead of the wave at rest, and free of subnormal numbers.
inline constexpr double superposable_zero = 1e-9;

Schema source_keys();

/// Returns `source.superposable`, or the default that applies to the case.
bool is_superposable(const Parameters& parameters);
/// Returns the case with the thresholds that apply to it, whose defaults are lower if it is
/// superposable.
Parameters with_thresholds_in_force(const Parameters& parameters);

}  // namespace miniapp::easywave
