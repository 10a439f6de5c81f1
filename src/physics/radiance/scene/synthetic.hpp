#pragma once

// Made-up inputs of a plausible size and shape, for examples, tests and benchmarks. They are
// not fit for science.

#include <string>
#include <vector>

#include "radiance/scene/atmosphere.hpp"
#include "radiance/scene/weights.hpp"
#include "radiance/tables/table.hpp"

namespace miniapp::radiance::synthetic {

/// The gases that have a made-up profile and band model.
std::vector<std::string> gases();

/// From 0 to 90 km. Profiles are a minute apart, and spread from south to north.
std::vector<Profile> atmosphere(int profiles, const std::vector<std::string>& gases, int windows);

/// Malkmus's band model, on as many levels, temperatures and columns as a real table has.
Table table(const std::string& gas, double wavenumber);

std::vector<Weight> filter(double wavenumber);

}  // namespace miniapp::radiance::synthetic
