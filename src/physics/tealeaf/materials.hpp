#pragma once

#include <miniapp/mesh.hpp>

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Gives each cell a property of the last state that covers it. Each state visits only its own box
/// and nothing waits for the device, so a property is painted when it is needed rather than stored.
template <int D>
void paint_states(const Settings& settings, double Material::*property,
                  const Field<double, D>& field);

}  // namespace miniapp::tealeaf
