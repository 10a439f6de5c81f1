#pragma once

// The files that hold a continuum's coefficients.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "radiance/ranges.hpp"

namespace miniapp::radiance {

enum class Continuum { co2, h2o, n2, o2 };

/// CO2: strengths at 296, 260 and 230 K. H2O: self-broadened at 296 and 260 K, and foreign.
/// N2 and O2: strength and temperature coefficient.
using Coefficients = std::array<double, 3>;

/// Two or more rows, in rising wavenumber.
struct CoefficientTable {
  std::vector<double> wavenumbers;
  std::vector<Coefficients> rows;

  [[nodiscard]] Coefficients at(double wavenumber) const;
};

/// Returns how many of the three coefficients a continuum uses.
std::size_t coefficients_of(Continuum continuum);
const Range& range_of(Continuum continuum, std::size_t coefficient);
/// Refuses a table with fewer than two rows, or whose wavenumbers do not rise.
CoefficientTable checked(CoefficientTable table, const std::string& file_name);

/// Reads rows of a wavenumber and its coefficients.
CoefficientTable parse_coefficient_rows(std::string_view text, const std::string& file_name,
                                        Continuum continuum);

}  // namespace miniapp::radiance
