#pragma once

#include <array>

#include <miniapp/plugin.hpp>
#include <miniapp/volume.hpp>

namespace miniapp::heat {

/// What a case gives for each cell, by a file or by states.
enum class Quantity { conductivity, density, specific_heat, source, cooling, temperature };

struct QuantityKey {
  const char* name;
  const char* unit;
  const char* help;
  double by_default;
  io::VolumeBounds bounds;
};

/// These follow the order of the enumeration.
inline constexpr auto quantities = std::to_array<QuantityKey>({
    {"conductivity", "W/(m K)", "Thermal conductivity", 1, {0}},
    {"density", "kg/m³", "Density", 1, {0, true}},
    {"specific_heat", "J/(kg K)", "Specific heat capacity", 1, {0, true}},
    {"source", "W/m³", "Heat that is generated", 0, {}},
    {"cooling", "W/(m³ K)", "Heat that is lost for each degree above the ambient", 0, {0}},
    {"temperature", "K", "Initial temperature", 0, {}},
});

/// The low and the high side of each axis.
inline constexpr std::array side_names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

Schema schema();

}  // namespace miniapp::heat
