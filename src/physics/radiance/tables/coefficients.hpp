#pragma once

// The files that hold a continuum's coefficients.

#include <array>
#include <string>
#include <string_view>
#include <vector>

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

/// Rows of a wavenumber and its coefficients.
CoefficientTable parse_coefficient_rows(std::string_view text, const std::string& file_name,
                                        Continuum continuum);
/// The three C arrays in one of JURASSIC-GPU's ctm*.tbl.
CoefficientTable parse_coefficient_arrays(std::string_view text, const std::string& file_name,
                                          Continuum continuum);

}  // namespace miniapp::radiance
