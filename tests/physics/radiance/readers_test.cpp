#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "radiance/legacy/coefficient_arrays.hpp"
#include "radiance/legacy/control.hpp"
#include "radiance/scene/atmosphere.hpp"
#include "radiance/tables/coefficients.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

using testing::HasSubstr;

auto refuses(const std::string& message) {
  return testing::ThrowsMessage<InputError>(HasSubstr(message));
}

Setting keys_of(const std::string& lines, const std::vector<std::string>& pairs = {}) {
  const std::string needed = "TBLBASE = t\nND = 2\nNU[*] = 800\n";
  return translate_control(lines + needed, "c", pairs, /*wants_jacobian=*/true).keys;
}

TEST(Rows, NumbersOfAnyLengthAreReadToTheLastBit) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 50'000; ++trial) {
    const double value = std::pow(10, std::uniform_real_distribution(-40., 40.)(random));
    const int digits = 1 + trial % 19;
    for (const std::string& text :
         {fmt::format("{:.{}g}", value, digits), fmt::format("{:.{}f}", value, digits)}) {
      Rows rows(text, "f");
      ASSERT_TRUE(rows.next());
      ASSERT_EQ(rows.number("x"), std::stod(text)) << text;
    }
  }
}

TEST(Rows, ABrokenNumberIsRefusedAtItsLine) {
  for (const std::string word : {"1e", "1e+", "1e+-2", "1.2.3", "1,5", "2x", "\"-2\"", "\u00a02"}) {
    const std::string text = "1\n2\n\n# note\n3\n" + word + "\n";
    const auto read_all = [&] {
      for (Rows rows(text, "f"); rows.next();) rows.number("x");
    };
    EXPECT_THAT(read_all, refuses("f:6: x must be")) << word;
  }
}

TEST(Control, TheFirstMatchCountsAndTheCommandLineComesFirst) {
  const std::string lines = "nu[1] = 900 cm-1\n# RAYDS = 1\n#RAYDS = 2\nRayDS=3\nRAYDS = 4\n";
  EXPECT_EQ(keys_of(lines).find("channels.wavenumbers.0")->text, "800");
  EXPECT_EQ(keys_of(lines).find("channels.wavenumbers.1")->text, "900");
  EXPECT_EQ(keys_of(lines).find("tracing.step")->text, "3");
  EXPECT_EQ(keys_of(lines, {"NU[*]", "700"}).find("channels.wavenumbers.1")->text, "700");
  EXPECT_THAT([&] { keys_of(lines, {"RAYDS"}); }, refuses("RAYDS needs a value"));
}

TEST(Control, OtherPhysicsIsRefusedAtItsLine) {
  for (const std::string line :
       {"IP = 2", "NCL = 1", "NSF = 3", "SFTYPE = 3", "RFMBIN = rfm", "FORMOD = 3", "TBLFMT = 3"}) {
    EXPECT_THAT([&] { keys_of("\n" + line + "\n"); }, refuses("c:2: " + line.substr(0, 2)));
  }
  EXPECT_NO_THROW(keys_of("IP = 1\nNCL = 0\nSFTYPE = 2\nRFMBIN = -\nUSEGPU = 1\n"));
}

TEST(Coefficients, ArraysWithoutWavenumbersAreEvenlySpaced) {
  const std::string text = "(a)[2] = {1, 2.};\n(b)[2]={\n.5,\n1.5e0\n};(c)[2] = {0, 8}";
  EXPECT_EQ(parse_coefficient_arrays(text, "f", Continuum::co2).at(1), (Coefficients{1.5, 1, 4}));
  EXPECT_EQ(parse_coefficient_arrays(text, "f", Continuum::h2o).at(5), (Coefficients{1.5, 1, 4}));
  EXPECT_THAT([&] { parse_coefficient_arrays(text.substr(0, 33), "f", Continuum::co2); },
              refuses("cut short"));
}

TEST(Atmosphere, BalanceGivesTheScaleHeightOfDryAirWhicheverWayTheLevelsRun) {
  for (const char* text :
       {"0 0 0 45 1000 250 0\n0 1 0 45 5 250 0\n", "0 1 0 45 5 250 0\n0 0 0 45 1000 250 0\n"}) {
    std::vector<std::string> warnings;
    Profile profile = parse_atmosphere(text, "a", {}, 1, warnings).at(0);
    make_hydrostatic(profile, 0.2, -1);
    const double scale_height = 287.06 * 250 / 9.8047 / 1000;
    EXPECT_EQ(profile(profile.from_below(0), column::pressure), 1000);
    EXPECT_NEAR(profile(profile.from_below(1), column::pressure),
                1000 * std::exp(-1 / scale_height), 0.01);
  }
}

}  // namespace
}  // namespace miniapp::radiance
