#include "radiance/tables/coefficients.hpp"

#include <algorithm>

#include "radiance/numerics.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {

std::size_t coefficients_of(Continuum continuum) {
  return continuum == Continuum::co2 || continuum == Continuum::h2o ? 3 : 2;
}

const Range& range_of(Continuum continuum, std::size_t coefficient) {
  return coefficients_of(continuum) == 2 && coefficient == 1 ? range::temperature_coefficient
                                                             : range::continuum_strength;
}

CoefficientTable checked(CoefficientTable table, const std::string& file_name) {
  if (table.rows.size() < 2) throw InputError({file_name}, "needs two or more wavenumbers");
  if (std::ranges::adjacent_find(table.wavenumbers, std::greater_equal()) !=
      table.wavenumbers.end()) {
    throw InputError({file_name}, "the wavenumbers must rise");
  }
  return table;
}

Coefficients CoefficientTable::at(double wavenumber) const {
  Coefficients values{};
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = interpolate(
        wavenumber, static_cast<int>(rows.size()), [&](int i) { return wavenumbers[i]; },
        [&](int i) { return rows[i][k]; });
  }
  return values;
}

CoefficientTable parse_coefficient_rows(std::string_view text, const std::string& file_name,
                                        Continuum continuum) {
  CoefficientTable table;
  for (Rows rows(text, file_name); rows.next();) {
    const double wavenumber = rows.number(range::wavenumber);
    if (!table.rows.empty() && wavenumber <= table.wavenumbers.back()) {
      rows.refuse("the wavenumbers must rise");
    }
    table.wavenumbers.push_back(wavenumber);
    Coefficients& row = table.rows.emplace_back();
    for (std::size_t k = 0; k < coefficients_of(continuum); ++k) {
      row[k] = rows.number(range_of(continuum, k));
    }
    rows.require_end();
  }
  return checked(std::move(table), file_name);
}

}  // namespace miniapp::radiance
