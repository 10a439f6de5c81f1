#include <gmock/gmock.h>

#include "easywave/gauges/pois.hpp"
#include "easywave/legacy/flags.hpp"
#include "easywave/source/fault.hpp"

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

TEST(Faults, ReadAlikeHoweverTheyAreTyped) {
  for (const std::string text :
       {"-location -1 2 30 -dip 30 -rake 90 -size 80 40 -slip 2 \u2013refpos MT",
        "\u00A0-location \u22121, 2, 30 km -Dip\u00A030 -rake 90 -size 80 40 -slip 2 m -refpos mt",
        "Slip model, Mw 7.5 (2011)\n\n-location -1 2 30 -dip 30 -rake 90 -size 80 40 -slip 2 "
        "-refpos MT"}) {
    ASSERT_TRUE(is_fault_file(text)) << text;
    const Fault fault = parse_faults(text, "f", false).at(0);
    EXPECT_EQ(fault.lon, -1);
    EXPECT_NEAR(fault.bottom_depth, 50e3, 1e-6) << text;
  }
}

TEST(Faults, KeysWithoutHyphensAreNoTitle) {
  for (const std::string first : {"rigidity = 4e10", "north location 1 2 30 dip 9 rake 90 mw 8"}) {
    const std::string text = first + "\n-location 1 2 30 -dip 9 -rake 90 -mw 8";
    EXPECT_TRUE(is_fault_file(text));
    EXPECT_THAT([&] { parse_faults(text, "f", false); },
                ThrowsMessage<InputError>(HasSubstr("is no key")));
  }
}

TEST(Faults, MistakesAreNamed) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"-location 0 0 40 -slip 2", "f:1: a fault needs mw"},
           {"-location 0 0 40 -mw 8 -slip 2 -size 10 10", "make a magnitude of 6.497"},
           {"-location 0 0 1 -mw 8", "above ground"},
           {"-location 0 0 -mw 8", "-location needs 3 value(s)"},
           {"-location 35 140 40 -mw 8", "longitude comes first"},
           {"-location 0 0 40 mw 8", "'mw' is no key; write -mw"},
           {"-location 0 0 40 -mw 8 5", "the number 5 belongs to no key"},
           {"-location 0 0 40 -mw 8 refpos MT", "'refpos' is no key"},
           {"-location 0 0 40 -mw 8 refpos=MT", "'refpos=MT' is no key"},
           {"-location 0 0 40 -mw 8 refpso MT", "'MT' belongs to no key"},
           {"-location 0 0 40 -mw 8 adjust_depth", "'adjust_depth' is no key"},
           {"-location 0 0 40 -mw 8 -slip 450 cm", "-slip is in m, not in cm"},
           {"-location 0 0 40 -mw 8\nsecond segment", "f:2: this line has no key"},
           {"-location 0 0 20000 -mw 8", "the depth 20000, which must be in km"},
           {"-location 0 0 -20 -mw 8 -adjust_depth", "the depth -20"},
           {"-location 2015 0 40 -mw 8", "the longitude 2015"},
           {"-location 0 0 40 -mw 9 -size 10 10", "a slip of 1.137e+04 m"},
           {"-location 0 0 400 -size 4000 1500 -slip 450", "a magnitude of 11.3"},
           {"-location 0 0 40 -mw 8 -rigidity 3e11", "rigidity must be"},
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
  EXPECT_FALSE(is_fault_file("0" + std::string((1 << 16) - 4, ' ') + "-nan"));
  EXPECT_FALSE(is_fault_file("Uplift for strike 198\nlon lat z\n1 2 3"));
}

TEST(Pois, HaveAPositionOrAnIndex) {
  const auto placed = parse_pois("; note\na 1.5 -2\nb 3 4 0\nc 5\n", "p");
  ASSERT_EQ(placed.size(), 3);
  EXPECT_EQ(placed[0].lat, -2);
  EXPECT_TRUE(placed[0].amplify);
  EXPECT_FALSE(placed[1].amplify);
  EXPECT_THAT(placed[2].error, HasSubstr("a longitude and a latitude"));
  EXPECT_EQ(parse_pois("a 17\nb 3", "p").at(1).index, 3);
}

TEST(Pois, ReadAlikeHoweverTheyAreSaved) {
  for (const std::string text :
       {"\"Kona Bay\" -156.5 19.5 0 ; a buoy",
        "\u201CKona Bay\u201D\u00A0\u2212156.5 19.5 0 # a buoy", "Kona Bay,-156.5,19.5,0,\n,,,",
        "Kona_Bay, -156.5, 19.5, 0", "Kona Bay\t-156.5\t19.5\t0",
        "sep=;\nName;Lon;Lat;Gain\nKona Bay;-156,5;19,5;0\n;;;",
        "Gauges of 2011\n\n\"Kona Bay\",\"-156.5\",\"19.5\",\"0\"",
        "amplify lat lon name\n0 19.5 -156.5 Kona_Bay",
        "Points with their lat and lon\nKona_Bay -156.5 19.5 0",
        "name,Latitude (N),Longitude (E),amplify\n,deg,deg,flag\nKona Bay,19.5,-156.5,0"}) {
    SCOPED_TRACE(text);
    const auto pois = parse_pois(text, "p");
    ASSERT_EQ(pois.size(), 1);
    EXPECT_EQ(pois[0].error, "");
    EXPECT_EQ(pois[0].name, "Kona_Bay");
    EXPECT_EQ(pois[0].lon, -156.5);
    EXPECT_EQ(pois[0].lat, 19.5);
    EXPECT_FALSE(pois[0].amplify);
  }
}

TEST(Pois, ANameMayHoldNumbersAndMarks) {
  for (const auto& [line, name] : std::vector<std::pair<std::string, std::string>>{
           {"DART 21418,148.5,38.5", "DART_21418"},
           {"Gauge 12, 148.5, 38.5", "Gauge_12"},
           {"Gauge #3;148.5;38.5", "Gauge_#3"},
           {"\"Hilo; \"\"old\"\"\",148.5,38.5", "Hilo;_\"old\""},
           {"Hilo,HI 148.5 38.5", "Hilo,HI"}}) {
    const Poi poi = parse_pois(line, "p").at(0);
    EXPECT_EQ(poi.name, name);
    EXPECT_EQ(poi.lat, 38.5) << line;
  }
}

TEST(Pois, ADamagedLineIsNeverReadAsAnotherPlace) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"a 20,5 19,5 0", "no decimal comma"},
           {"a,n/a,19.5", "a longitude"},
           {"a 20 19,5", "no decimal comma"},
           {"a 20.5,19.5,0", "one kind of separator"},
           {"a,,19.5,0", "a longitude"},
           {"a 19.5 200.5", "longitude comes first"},
           {"Kona Bay 20.5 19.5", "needs double quotes"},
           {"a 20.5E 19.5N", "not '20.5E'"},
           {"a 159\u00B030W 19\u00B030N", "the longitude must be"},
           {"a 20.5", "a latitude"}}) {
    const Poi poi = parse_pois(line + "\nb 1 2", "p").at(0);
    SCOPED_TRACE(line);
    EXPECT_THAT(poi.error, HasSubstr(message));
  }
  EXPECT_EQ(parse_pois("a,20.5, 19.5, 0", "p").at(0).lon, 20.5);
  EXPECT_THAT([] { parse_pois("a 1 2 4500", "p"); },
              ThrowsMessage<InputError>(HasSubstr("p:1: the fourth column must be 1")));
}

TEST(Flags, MatchWholeAndInAnyOrder) {
  const Setting keys =
      translate_flags({"easywave", "-poi_search_dist", "5", "\u2013poi", "p", "-gpu",
                       "-ssh_arrival", "-0.1", "-time", "1.5", "-grid", "g", "-source", "s"});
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
