#include <gmock/gmock.h>

#include "physics/easywave/fault.hpp"
#include "physics/easywave/flags.hpp"
#include "physics/easywave/pois.hpp"

namespace miniapp::easywave {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Fault fault_with(const std::string& keys, bool adjust_top = false) {
  return parse_faults("-strike 0 -dip 30 -rake 90 " + keys, "f", adjust_top).at(0);
}

double magnitude_of(const Fault& fault, double rigidity = 3.5e10) {
  return (std::log10(rigidity * fault.length * fault.width * fault.slip) - 9.1) / 1.5;
}

TEST(Faults, AMagnitudeAloneGivesTheSize) {
  const Fault fault = fault_with("-location 0 0 40 -mw 7.6");
  EXPECT_NEAR(fault.length, 100e3, 1e-6);
  EXPECT_NEAR(fault.width, 50e3, 1e-6);
  EXPECT_NEAR(magnitude_of(fault), 7.6, 1e-12);
}

TEST(Faults, WhatIsLeftOutIsDerived) {
  for (const std::string keys : {"-size 80 0", "-size 0 40", "-slip 3"}) {
    const Fault fault = fault_with("-location 0 0 40 -mw 7.6 " + keys);
    EXPECT_NEAR(fault.length, 2 * fault.width, 1e-6) << keys;
    EXPECT_NEAR(magnitude_of(fault), 7.6, 1e-12) << keys;
  }
  const Fault narrow = fault_with("-location 0 0 40 -mw 7.6 -slip 3 -size 0 10 -rigidity 4e10");
  EXPECT_EQ(narrow.width, 10e3);
  EXPECT_NEAR(magnitude_of(narrow, 4e10), 7.6, 1e-12);
  EXPECT_EQ(fault_with("-location 0 0 40 -slip 3 -size 80 0").width, 40e3);
}

TEST(Faults, TheReferencePointPlacesTheBottom) {
  const auto bottom = [](const std::string& keys, bool adjust_top = false) {
    return fault_with("-slip 1 -size 80 40 " + keys, adjust_top).bottom_depth / 1000;
  };
  EXPECT_NEAR(bottom("-location 0 0 25"), 35, 1e-9);
  EXPECT_NEAR(bottom("-location 0 0 25 -refpos MT"), 45, 1e-9);
  EXPECT_NEAR(bottom("-location 0 0 25 -refpos bb"), 25, 1e-9);
  EXPECT_NEAR(bottom("-location 0 0 1 -adjust_depth", true), 20, 1e-9);
  EXPECT_NEAR(bottom("-location 0 0 1 -refpos BB", true), 30, 1e-9);
}

TEST(Faults, CommentsAndLabelsAreNotKeys) {
  const auto faults = parse_faults(
      "# a note\r\n\r\n north\t-location 1 2 30 -dip 9 -rake -90 -mw 8 ; -strike 5\r\n", "f",
      false);
  ASSERT_EQ(faults.size(), 1);
  EXPECT_FALSE(faults[0].has_strike);
  EXPECT_EQ(faults[0].rake, -90);
  EXPECT_EQ(faults[0].origin.line, 3);
}

TEST(Faults, MistakesAreNamed) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"-location 0 0 40 -slip 2", "f:1: a fault needs mw"},
           {"-location 0 0 40 -mw 8 -slip 2 -size 10 10", "make a magnitude of 6.497"},
           {"-location 0 0 1 -mw 8", "above ground"},
           {"-location 0 0 -mw 8", "-location needs 3 value(s)"},
           {"-location 35 140 40 -mw 8", "longitude comes first"},
           {"-location 0 0 40 mw 8", "the number 8 belongs to no key"},
           {"-location 0 0 40 -mw 8,5", "no decimal comma"},
           {"-location 0 0 40 -mw 8 -slip -2", "slip must be"},
           {"-location 0 0 40 -mw 8 -dip 3", "-dip is given twice"}}) {
    const std::string line = keys;
    EXPECT_THAT([&] { fault_with(line); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(Faults, AreToldFromGrids) {
  EXPECT_TRUE(is_fault_file("; DSAA\n-mw 8"));
  EXPECT_FALSE(is_fault_file("DSAA\n2 2"));
  EXPECT_FALSE(is_fault_file("-161 23 -nan\n"));
  EXPECT_FALSE(is_fault_file("ncols 4\n"));
}

TEST(Pois, HaveAPositionOrAnIndex) {
  const auto placed = parse_pois("; note\na 1.5 -2\nb 3 4 0\nc 5\n", "p");
  ASSERT_EQ(placed.size(), 3);
  EXPECT_EQ(placed[0].lat, -2);
  EXPECT_TRUE(placed[0].amplify);
  EXPECT_FALSE(placed[1].amplify);
  EXPECT_THAT(placed[2].fault, HasSubstr("a longitude and a latitude"));
  EXPECT_EQ(parse_pois("a 17\nb 3", "p").at(1).index, 3);
}

TEST(Flags, MatchWholeAndInAnyOrder) {
  const Setting keys =
      translate_flags({"easywave", "-poi_search_dist", "5", "-poi", "p", "-gpu", "-ssh_arrival",
                       "-0.1", "-time", "1.5", "-grid", "g", "-source", "s"});
  EXPECT_EQ(keys.find("pois.file")->text, "p");
  EXPECT_EQ(keys.find("ssh.arrival")->text, "-0.1");
  EXPECT_THAT(
      [] {
        translate_flags({"easywave", "-grid", "g"});
      },
      ThrowsMessage<InputError>(HasSubstr("-source is missing")));
}

}  // namespace
}  // namespace miniapp::easywave
