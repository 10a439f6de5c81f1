#pragma once

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

namespace miniapp::easywave {

Schema schema();

/// A case that writes easyWave's files also takes easyWave's numerical choices as its defaults.
inline bool stands_in_for_easywave(const Parameters& parameters) {
  return parameters.has("original.label");
}

inline bool is_nonlinear(const Parameters& parameters) {
  return parameters.text("model.equations") == "nonlinear";
}

inline bool is_cartesian(const Parameters& parameters) {
  return parameters.text("grid.coordinates") == "cartesian";
}

inline io::Coordinates coordinates_of(const Parameters& parameters) {
  return is_cartesian(parameters) ? io::Coordinates::cartesian : io::Coordinates::geographic;
}

/// Only the nonlinear model can do without a source.
inline bool has_source(const Parameters& parameters) {
  return parameters.has("source.file") || !parameters.records("source.faults").empty();
}

/// Returns the one of `time.minutes` and `time.seconds` that the case gives, or throws an
/// InputError.
const char* duration_key(const Parameters& parameters);
double simulated_seconds(const Parameters& parameters);

/// These return `model.edge` and `source.sampling`, or the default that applies to the case.
std::string boundary_condition(const Parameters& parameters);
bool takes_cell_means(const Parameters& parameters);

}  // namespace miniapp::easywave
