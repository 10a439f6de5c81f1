#include "radiance/tables/continua.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "radiance/legacy/coefficient_arrays.hpp"
#include "radiance/scene/scene.hpp"
#include "radiance/tables/coefficients.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

struct Term {
  Continuum continuum;
  const char* formula;
  double lowest;
  double highest;
  /// CO2 and H2O must be among the gases, and their ranges exclude the highest wavenumber.
  bool is_trace_gas;

  [[nodiscard]] std::string name() const { return lower_case(formula); }
  [[nodiscard]] bool covers(double wavenumber) const {
    return wavenumber >= lowest && (is_trace_gas ? wavenumber < highest : wavenumber <= highest);
  }
};

constexpr std::array terms{
    Term{Continuum::co2, "CO2", 0, 4000, true}, Term{Continuum::h2o, "H2O", 0, 20000, true},
    Term{Continuum::n2, "N2", 2120, 2605, false}, Term{Continuum::o2, "O2", 1360, 1805, false}};

std::filesystem::path folder_of(const Parameters& parameters) {
  if (parameters.has("continua.folder")) return parameters.path("continua.folder");
  const char* from_environment = std::getenv("MINIAPP_CONTINUA");
  return from_environment != nullptr ? from_environment : "";
}

[[noreturn]] void refuse_missing(const Parameters& parameters, const Term& term) {
  const std::filesystem::path folder = folder_of(parameters);
  throw InputError(
      parameters.origin(parameters.has("continua.folder") ? "continua.folder"
                                                          : "continua." + term.name()),
      fmt::format("the {0} continuum is on, but {2}. Its coefficients are in src/ctm{1}.tbl of "
                  "JURASSIC-GPU (https://github.com/slcs-jsc/jurassic-gpu): name that folder with "
                  "CONTINUA in a control file, continua.folder in YAML, or MINIAPP_CONTINUA. To "
                  "switch it off, set CTM_{0} = 0, or continua.{1}: false",
                  term.formula, term.name(),
                  folder.empty() ? "no folder of coefficients is given"
                                 : fmt::format("{0} holds neither {1}.txt nor ctm{1}.tbl",
                                               folder.string(), term.name())));
}

CoefficientTable read_coefficients(const Parameters& parameters, const Term& term) {
  const std::filesystem::path folder = folder_of(parameters);
  if (folder.empty()) refuse_missing(parameters, term);
  if (const auto rows = folder / (term.name() + ".txt"); exists(rows)) {
    return parse_coefficient_rows(read_typed_rows(rows), rows, term.continuum);
  }
  const auto arrays = folder / ("ctm" + term.name() + ".tbl");
  if (!exists(arrays)) refuse_missing(parameters, term);
  return parse_coefficient_arrays(read_text(arrays, data_file_limit), arrays, term.continuum);
}

/// The strongest N2 coefficient is about 2 in the unit that the formula takes.
void scale_nitrogen(CoefficientTable& table, double scale) {
  double peak = 0;
  for (Coefficients& row : table.rows) peak = std::max(peak, row[0] *= scale);
  if (peak < 1e-3) {
    log::warn(
        "the N2 coefficients are in cm⁻¹ amagat⁻², so that the N2 continuum is a million times too "
        "weak, as it is in JURASSIC. To correct it, set CTM_N2_SCALE = 1e6, or "
        "continua.n2_scale: 1e6");
  } else if (peak > 1e3) {
    log::warn(fmt::format("scaled by {}, the N2 coefficients are far too large", scale));
  }
}

WaterContinuum water_continuum(double wavenumber, const Coefficients& values) {
  static constexpr std::array window_factors{1.003, 1.009, 1.015, 1.023, 1.029, 1.033, 1.037, 1.039,
                                             1.040, 1.046, 1.036, 1.027, 1.010, 1.002, 1.000};
  const auto [at_296, at_260, foreign] = values;
  double factor = 1;
  if (wavenumber > 820 && wavenumber < 960) {
    factor = interpolate(
        wavenumber, window_factors.size(), [](int i) { return 820. + 10 * i; },
        [](int i) { return window_factors[i]; });
  }
  const double square = std::pow(wavenumber - 370, 2);
  const double dip = 0.25 * 36100 / (square + 1e-8 * std::pow(square, 3) + 36100);
  const bool has_self = at_296 > 0 && at_260 > 0;
  return {true, wavenumber, has_self ? factor * at_296 : 0,
          has_self ? std::log(at_260 / at_296) / 36 : 0, foreign * (1 - dip)};
}

void switch_on(Continua& channel, Continuum continuum, double wavenumber, const Coefficients& c) {
  switch (continuum) {
    case Continuum::co2: channel.co2 = {true, c[0], c[1], c[2]}; break;
    case Continuum::h2o: channel.h2o = water_continuum(wavenumber, c); break;
    case Continuum::n2:
      channel.n2 = {true, c[0], c[1], 0.79 * (0.79 + 0.21 * 1.294), -0.79 * 0.21 * 0.4545 / 296};
      break;
    case Continuum::o2: channel.o2 = {true, c[0], c[1], 0.21, 0}; break;
  }
}

}  // namespace

std::vector<Continua> load_continua(const Parameters& parameters, const Scene& scene) {
  std::vector<Continua> channels(scene.wavenumbers.size());
  for (const Term& term : terms) {
    if (!parameters.flag("continua." + term.name())) continue;
    if (term.is_trace_gas && scene.gas_number(term.formula) < 0) continue;
    if (std::ranges::none_of(scene.wavenumbers, [&](double nu) { return term.covers(nu); }))
      continue;
    CoefficientTable table = read_coefficients(parameters, term);
    if (term.continuum == Continuum::n2)
      scale_nitrogen(table, parameters.real("continua.n2_scale"));
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      const double wavenumber = scene.wavenumbers[channel];
      if (!term.covers(wavenumber)) continue;
      if (wavenumber < table.wavenumbers.front() || wavenumber > table.wavenumbers.back()) {
        throw InputError(
            {folder_of(parameters)},
            fmt::format("the {} coefficients cover {} to {} cm⁻¹, but not {}", term.formula,
                        table.wavenumbers.front(), table.wavenumbers.back(), wavenumber));
      }
      switch_on(channels[channel], term.continuum, wavenumber, table.at(wavenumber));
    }
  }
  return channels;
}

}  // namespace miniapp::radiance
