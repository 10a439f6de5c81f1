// Input that a reader could take for something else.

#include <gmock/gmock.h>

#include "miniapp/detail/core/case/yaml.hpp"
#include "radiance/legacy/coefficient_arrays.hpp"
#include "radiance/legacy/control.hpp"
#include "radiance/scene/atmosphere.hpp"
#include "radiance/scene/observations.hpp"
#include "radiance/scene/weights.hpp"
#include "radiance/tables/coefficients.hpp"
#include "radiance/tables/table.hpp"

namespace miniapp::radiance {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Pairs = std::vector<std::pair<std::string, std::string>>;

auto is_refused_at(const std::string& place, const std::string& reason) {
  return testing::ThrowsMessage<InputError>(AllOf(HasSubstr(place), HasSubstr(reason)));
}

Translation translated(const std::string& lines, bool wants_jacobian = false) {
  return translate_control(lines + "\nTBLBASE = t\nND = 1\nNU[0] = 800\n", "c", {}, wants_jacobian);
}

TEST(Control, ASettingMayBeTypedInManyWays) {
  const std::string clean = to_yaml(translated("NG = 1\nEMITTER[0] = O3").keys);
  ASSERT_THAT(clean, HasSubstr("O3"));
  for (const char* lines :
       {"NG 1\nEMITTER[0] O3", "NG: 1\nEMITTER[0]: O3", "NG : 1 # gas\nEMITTER [ 0 ] = O3",
        "\u00a0NG\u00a0=\u00a01\n\u200bEMITTER[0] = O3\u00a0",
        "NG := 1 gas\nEMITTER[0]\tO3 ! ozone"}) {
    const Translation translation = translated(lines);
    EXPECT_EQ(to_yaml(translation.keys), clean) << lines;
    EXPECT_THAT(translation.warnings, IsEmpty()) << lines;
  }
}

TEST(Control, WhatLooksLikeASettingAndHasNoEffectDrawsAWarning) {
  for (const std::string line :
       {"RAYDS =", "RAYDS", "RAYDS is 5", "Continua settings", "set RAYDS = 5", "RAYDX 5",
        "\"RAYDS\" = 5", "RAYDS[0] = 5", "RAYDS = 5 RAYDZ = 1", "RAYDS = 1 000", "EMITTER[0] = O3",
        "NU[1] = 900", "NU(0) = 900", "NU = 900", "TASK = time"}) {
    EXPECT_THAT(translated(line).warnings, ElementsAre(HasSubstr("c:1: "))) << line;
  }
  EXPECT_THAT(translated("RAYDS = 1\nRAYDS = 2").warnings,
              ElementsAre(HasSubstr("c:2: RAYDS = 2")));
  EXPECT_THAT(translated("NU[*] = 900").warnings, ElementsAre(HasSubstr("c:4: NU[0] is ignored")));
  EXPECT_THAT(translated("RETT_ZMIN = 5", /*wants_jacobian=*/true).warnings,
              ElementsAre(HasSubstr("no ZMAX")));
  EXPECT_THAT(
      translated("A limb scan\n=====\n# NG = 5\nUSEGPU = 1\nRETT_ZMIN = 5\nTASK = -").warnings,
      IsEmpty());
}

TEST(Control, APathKeepsItsTypographicCharacters) {
  EXPECT_EQ(translated("FOV = a\u2013b.tab").keys.find("field_of_view")->text, "a\u2013b.tab");
}

std::vector<std::string> warnings_of_atmosphere(const std::string& third_line) {
  std::vector<std::string> warnings;
  parse_atmosphere("0 0 0 0 1000 290 4e-4 1e-7 0\n0 1 0 0 900 280 4e-4 1e-7 0\n" + third_line, "a",
                   {"CO2", "N2O"}, 1, warnings);
  return warnings;
}

TEST(Atmosphere, AnImpossibleValueIsRefusedAtItsColumn) {
  for (const auto& row :
       Pairs{{"0 2500 0 0 800 270 4e-4 1e-7 0", "column 2"},
             {"0 2 -999 0 800 270 4e-4 1e-7 0", "column 3"},
             {"0 2 0 120 800 270 4e-4 1e-7 0", "column 4"},
             {"0 2 0 0 -999 270 4e-4 1e-7 0", "column 5"},
             {"0 2 0 0 80000 270 4e-4 1e-7 0", "column 5"},
             {"0 2 0 0 800 15 4e-4 1e-7 0", "column 6"},
             {"0 2 0 0 800 270 400 1e-7 0", "ppm or per cent), not 400 (column 7"},
             {"0 2 0 0 800 270 4e-4 -999 0", "column 8"},
             {"0 2 0 0 800 270 0.7 0.7 0", "column 8"},
             {"0 2 0 0 800 270 4e-4 1e-7 -999", "column 9"},
             {"0 2 0 0 800 270 4e-4 1e-7 1e-7 0", "column 10"},
             {"NA 2 0 0 800 270 4e-4 1e-7 0", "column 1"},
             {"0,2,0,0,800,270,4e-4,1e-7,0", "blanks or tabs"}}) {
    EXPECT_THAT([&] { warnings_of_atmosphere(row.first); }, is_refused_at("a:3: ", row.second));
  }
}

TEST(Atmosphere, AnUnlikelyAmountOrAnotherOrderOfGasesDrawsAWarning) {
  EXPECT_THAT(warnings_of_atmosphere("0 2 0 0 800 270 4e-4 0.32 0"),
              ElementsAre(AllOf(HasSubstr("a:3: N2O"), HasSubstr("column 8"))));
  EXPECT_THAT(warnings_of_atmosphere("# $7 = H2O volume mixing ratio"),
              Contains(HasSubstr("column 7 to H2O, but it is read as CO2")));
  EXPECT_THAT(warnings_of_atmosphere("Profile 1\n0 2 0 0 800 270 4e-4 -1e-9 0 the top"), IsEmpty());
}

TEST(Observations, AnImpossiblePlaceIsRefusedAtItsColumn) {
  for (const auto& row : Pairs{{"0 780 0 140 10 0 27 0 0 0 0 0", "column 4"},
                               {"0 780 0 0 -9999 0 27 0 0 0 0 0", "column 5"},
                               {"0 780 0 0 10 -999 27 0 0 0 0 0", "column 6"}}) {
    EXPECT_THAT([&] { parse_observations(row.first, "o", 1); }, is_refused_at("o:1: ", row.second));
  }
}

TEST(Table, AnImpossibleValueIsRefusedAtItsColumn) {
  for (const auto& row : Pairs{{"79600 200 2 .2", "column 1"},
                               {"1 -40 2 .2", "column 2"},
                               {"1 200 -999 .2", "column 3"},
                               {"1 200 2 20", "column 4"},
                               {"1 200 2 .2 1 200 3 .3", "column 5"},
                               {"l 200 2 .2", "column 1"}}) {
    EXPECT_THAT([&] { parse_text_table("1 200 1 .1\n" + row.first, "t"); },
                is_refused_at("t:2: ", row.second));
  }
  const std::string pressure_of_minus_two("\1\0\0\0\0\0\0\0\0\0\0\xc0", 12);
  EXPECT_THAT([&] { parse_binary_table(pressure_of_minus_two, "t"); },
              is_refused_at("byte 4", "pressure must be from 0"));
}

TEST(Weights, AFilterLiesAtItsChannelAndMayHaveSideLobes) {
  EXPECT_EQ(parse_filter("799 -0.25\n800 1.5\n801 -0.25", "f", 800).at(1).weight, 1.5);
  for (const auto& rows : Pairs{{"12.4 1\n12.6 1", "in cm⁻¹"},
                                {"1 799 1\n2 800 1", "column 3"},
                                {"799 600\n800 600\n801 -999", "f:3: "},
                                {"799 1\nx 1", "f:2: "}}) {
    EXPECT_THAT([&] { parse_filter(rows.first, "f", 800); }, is_refused_at("f:", rows.second));
  }
  EXPECT_THAT([] { parse_weights("-1800 1", "f", range::altitude_offset); },
              is_refused_at("f:1: ", "100 km"));
}

TEST(Coefficients, AStrengthIsNotNegativeAndARowHasItsOwnLength) {
  for (const auto& row : Pairs{{"1400 -999 0", "column 2"}, {"1400 1 1 1", "column 4"}}) {
    EXPECT_THAT([&] { parse_coefficient_rows("1360 1 -173\n" + row.first, "f", Continuum::o2); },
                is_refused_at("f:2: ", row.second));
  }
  EXPECT_THAT(
      [] { parse_coefficient_arrays("[2]={1,-1} [2]={1,1} [2]={1,2}", "f", Continuum::o2); },
      is_refused_at("value 2 of array 1", "strength"));
}

}  // namespace
}  // namespace miniapp::radiance
