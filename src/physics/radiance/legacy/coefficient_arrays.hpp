#pragma once

#include <string>
#include <string_view>

#include "radiance/tables/coefficients.hpp"

namespace miniapp::radiance {

/// Reads the three C arrays in one of JURASSIC-GPU's ctm*.tbl.
CoefficientTable parse_coefficient_arrays(std::string_view text, const std::string& file_name,
                                          Continuum continuum);

}  // namespace miniapp::radiance
