#pragma once

// Picks unit sources from a table by name, as NOAA's SIFT writes its inversions.

#include <string_view>
#include <vector>

#include "easywave/source/formats/fault_table.hpp"

namespace miniapp::easywave {

/// A row of a table, and the factor of its slip.
struct UnitSource {
  std::size_t row;
  double factor;
};

/// Reads a sum such as "4.66*kiszb24 + 12.2*ki25b + acszab31-36". The last term is a range: rows a
/// and b of the zone ac, from number 31 to 36. `origin` is blamed for a mistake.
std::vector<UnitSource> select_units(const FaultTable& table, std::string_view sum,
                                     const Origin& origin);

}  // namespace miniapp::easywave
