#include "radiance/legacy/coefficient_arrays.hpp"
#include "radiance/legacy/control.hpp"
#include "radiance/scene/atmosphere.hpp"
#include "radiance/scene/observations.hpp"
#include "radiance/scene/weights.hpp"
#include "radiance/tables/coefficients.hpp"
#include "radiance/tables/table.hpp"
#include "support/fuzz.hpp"

/// The first byte chooses among the plug-in's parsers.
void miniapp::test::parse(const std::string& bytes) {
  using namespace radiance;
  if (bytes.empty()) return;
  const std::string_view text = std::string_view(bytes).substr(1);
  std::vector<std::string> warnings;
  switch (bytes.front() & 7) {
    case 0: translate_control(text, "fuzz", {}, /*wants_jacobian=*/true); break;
    case 1:
      for (Profile& profile : parse_atmosphere(text, "fuzz", {"H2O"}, 1, warnings))
        make_hydrostatic(profile, 10, 0);
      break;
    case 2: parse_observations(text, "fuzz", 1); break;
    case 3: parse_text_table(text, "fuzz"); break;
    case 4: parse_binary_table(text, "fuzz"); break;
    case 5: parse_filter(text, "fuzz", 800); break;
    case 6: parse_coefficient_rows(text, "fuzz", Continuum::co2); break;
    default: parse_coefficient_arrays(text, "fuzz", Continuum::n2); break;
  }
}
