// The published forms of a fault model, in files of our own that describe the same faults.

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <miniapp/text.hpp>

#include "easywave/source/keys.hpp"
#include "easywave/source/okada.hpp"
#include "easywave/source/source_file.hpp"

namespace miniapp::easywave {
namespace {

using Keys = std::vector<std::pair<std::string, std::string>>;

FaultModel model_of(const std::string& text, const Keys& keys = {}) {
  Setting given;
  for (const auto& [key, value] : keys) given.set("source." + key, value, {"case"});
  return SourceFile("model", text).model(check_case(source_keys(), given));
}

void expect_refusal(const std::string& text, const std::string& message, const Keys& keys = {}) {
  EXPECT_THAT([&] { model_of(text, keys); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(message)))
      << text;
}

std::string edited(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

/// Both faults strike north and dip 30°, so their centres are 5 km below their top edges.
const std::string two_faults =
    "-location 10 0 15 -strike 0 -dip 30 -rake 80 -size 40 20 -slip 2 -rise_time 6 -rigidity "
    "4.8e10\n"
    "-location 10 0.4 15 -strike 0 -dip 30 -rake 100 -size 40 20 -slip 3 -start_time 20 "
    "-rise_time 8 -rigidity 4.8e10\n";

const std::string fsp = R"(% ---- FINITE-SOURCE RUPTURE MODEL ----
% Event : Test, Mw = unknown
% Size : LEN = 80 km  WID = 20 km  Mw = 7.46  Mo = 1.92e+20 Nm
% Mech : STRK = 0  DIP = 30  RAKE = 90  Htop = 10 km
% Invs : Dx = 40 km  Dz = 20 km
% VELOCITY-DENSITY STRUCTURE
%   0.00 1.50 0.01 1.02
%   3.00 5.00 2.50 2.60
%  12.00 7.00 4.00 3.00
% SOURCE MODEL PARAMETERS
% Nsbfs = 2 subfaults
% Coordinates are given for center of each subfault or segment: |'|
% LAT LON X==EW Y==NS Z SLIP RAKE TRUP RISE
0.0 10 0 0 15 2 80 0 6
0.4 10 0 44 15 3 100 20 8
)";

/// The top edge lies 10 km · cos 30°, or 0.077725°, west of the centre.
const std::string srcmod = R"(% ---- FINITE-SOURCE RUPTURE MODEL ----
% Size : LEN = 5000.0 km  WID = 5000.0 km  Mw = 7.46
% Mech : STRK = 77  DIP = 12  RAKE = 80
% Invs : Ntw = 999  Nsg = 2
% VELOCITY-DENSITY STRUCTURE
% assumed shear modulus [10**10 N/m^2]
% 4.8
% SOURCE MODEL PARAMETERS
%   Coordinates are given for top-center of each subfault or segment: |'|
% SEGMENT #  1:  STRIKE = 0.0 deg  DIP = 30.0 deg
%   Dx = 40.00 km  Dz = 20.00 km
%   Nsbfs = 1 subfaults
%  LAT LON X==EW Y==NS Z SLIP TRUP RISE
0.0 9.922275 0 0 10 2 0 6
% SEGMENT #  2:  STRIKE = 0.0 deg  DIP = 30.0 deg
%   Nsbfs = 1 subfaults
%  LAT LON X==EW Y==NS Z SLIP RAKE TRUP RISE
0.4 9.922275 0 44 10 3 100 20 8
)";

const std::string segment = R"(#Total number of fault_segments=     1
#Fault_segment =   1 nx(Along-strike)=  2 Dx= 40.00km ny(downdip)=   1 Dy= 20.00km
#Lon.  Lat.  Depth
 9.9 -0.2 10
)";
const std::string param = segment + R"(#Lat. Lon. depth slip rake strike dip t_rup t_ris t_fal mo
0.0 10 15 200 80 0 30 0 4 2 7.68e26
0.4 10 15 300 100 0 30 20 3 5 1.152e27
)";
const std::string ucsb =
    segment +
    "#Lat. Lon. depth slip(cm) rake strike dip rupture_initial_time(s) rise_time_starting(s) "
    "rise_time_ending(s) rigidity(dyne/cm2)\n"
    "0.0 10 15 200 80 0 30 0 4 2 0.48E+12\n0.4 10 15 300 100 0 30 20 3 5 0.48E+12\n";

const std::string csv =
    "name,lon,lat,depth,refpos,strike,dip,rake,length,width,slip,start,rise,rigidity\n"
    "south,10,0,15,c,0,30,80,40,20,2,0,6,4.8e10\nnorth,10,0.4,15,c,0,30,100,40,20,3,20,8,4.8e10\n";

const std::string spreadsheet =
    "A title\r\n\r\nLatitude;Longitude;Depth (m);RefPos;Strike;Dip;Rake;length_km;Width [km];"
    "Slip (cm);Rupture time;Rise time (s);mu (GPa)\r\n;;;\r\n"
    "0;10;15000;C;0;30;80;40;20;200;0;6;48\r\n0,4;10;15000;C;0;30;100;40;20;300;20;8;48";

/// SIFT gives the middle of the bottom edge, with the depth of the top.
const std::string sift =
    "# lon lat depth (km) strike dip rake length width slip trup trise mu UnitSrc\n"
    "10.077725 0 10 0 30 80 40 20 2 0 6 4.8e10 a\n"
    "10.077725\t0.4 10 0 30 −80 40 20 −3 20 8 4.8e10 b\n";

TEST(FaultModels, EveryFormGivesTheSameFaults) {
  const std::vector<Fault> expected = model_of(two_faults).faults;
  for (const std::string& text : {fsp, srcmod, param, ucsb, csv, spreadsheet, sift}) {
    SCOPED_TRACE(text);
    const std::vector<Fault> faults = model_of(text).faults;
    ASSERT_EQ(faults.size(), 2U);
    EXPECT_NEAR(magnitude_of(faults), (std::log10(4.8e10 * 40e3 * 20e3 * 5) - 9.1) / 1.5, 1e-9);
    for (std::size_t k = 0; k < faults.size(); ++k) {
      EXPECT_EQ(faults[k].start, expected[k].start);
      EXPECT_EQ(faults[k].rise, expected[k].rise);
      for (const auto& [lon, lat] : {std::pair{9.9, 0.1}, {10.2, 0.3}, {10.0, 0.6}}) {
        EXPECT_NEAR(Okada(faults[k]).uplift_at(lon, lat), Okada(expected[k]).uplift_at(lon, lat),
                    1e-4);
      }
    }
  }
  EXPECT_EQ(model_of(fsp).stated_magnitude, 7.46);
}

TEST(FaultModels, ADamagedOrAmbiguousFileIsRefused) {
  expect_refusal(edited(fsp, "0.4 10 0 44 15 3 100 20 8\n", ""), "announces 2");
  expect_refusal(edited(fsp, " 100 20 8", ""), "model:15: this line has 6 value(s)");
  expect_refusal(edited(fsp, "% Coordinates", "% Points"), "lacks the line 'Coordinates");
  expect_refusal(edited(fsp, "for center", "for a corner"), "center or the top-center");
  expect_refusal(edited(fsp, "Dx = 40", "Dx = 999"), "gives 'dx'");
  expect_refusal(srcmod.substr(0, srcmod.find("% SEGMENT #  2")), "after 1 of 2 segments");
  expect_refusal(edited(param, "segments=     1", "segments= 2"), "announces 2 in 2");
  expect_refusal(edited(param, "200", "2OO"), "slip");
  expect_refusal(edited(csv, "refpos", "note"), "source.refpos");
  expect_refusal(edited(csv, "depth", "depth (miles)"), "unknown unit");
  expect_refusal(edited(csv, "lat,", "lon,"), "two columns give 'lon'");
  expect_refusal(edited(csv, "slip", "offset"), "or a column 'mw'");
  expect_refusal(edited(csv, "0,15,c", "0,2,c"), "above ground");
  expect_refusal(R"({"type": "FeatureCollection"})", "is GeoJSON, which is not read");
  expect_refusal(fsp, "applies only to a table", {{"row", "1"}});
}

TEST(FaultModels, ARowIsReadWhateverTheOthersHold) {
  const std::string flawed = csv + "bad,10,0,15,c,0,30,80,40,20,2,0,6,4.8e10,1\n";
  const std::vector<Fault> faults = model_of(flawed, {{"row", "2"}}).faults;
  ASSERT_EQ(faults.size(), 1U);
  EXPECT_EQ(faults[0].slip, 3);
  expect_refusal(flawed, "model:4: this line has 15 value(s) under 14 headings");
  expect_refusal(flawed, "past the table's 3 row(s)", {{"row", "4"}});
}

TEST(FaultModels, ATableMayGiveMagnitudesAndOtherColumns) {
  const std::string text = "lon,lat,depth,strike,dip,rake,Mw,annual_rate\n0,0,40,0,30,90,7.6,1e-3";
  EXPECT_NEAR(model_of(text, {{"refpos", "c"}}).faults.at(0).length, 100e3, 1e-6);
  EXPECT_EQ(FaultTable(text, "t").number(0, "annualrate"), 1e-3);
}

std::string unit_list() {
  std::string text =
      "# Name, Filename/URL, Long, Lat, Slip, Strike, Dip, Depth, Length, Width, Rake\n";
  for (int number = 1; number <= 3; ++number) {
    text += fmt::format("xxsza{0}, a.nc, 1, {0}, 1, 0, 15, 18, 100, 50, 90\n", number);
    text += fmt::format("xxszb{0}, b.nc, 2, {0}, 1, 0, 15, 5, 100, 50, 90\n", number);
  }
  return text;
}

TEST(UnitSources, AreChosenByNameAndSlip) {
  const auto chosen = [](const std::string& sum) {
    std::vector<std::string> all;
    for (const Fault& fault : model_of(unit_list(), {{"units", sum}}).faults) {
      all.push_back(fmt::format("{} at {} {}", fault.slip, fault.lon, fault.lat));
    }
    return join(all);
  };
  EXPECT_EQ(chosen("2.5 * XXSZA1+xx3b"), "2.5 at 1 1, 1 at 2 3");
  EXPECT_EQ(chosen("4*xxszab2-3"), "4 at 1 2, 4 at 2 2, 4 at 1 3, 4 at 2 3");
  EXPECT_NEAR(magnitude_of(model_of(unit_list(), {{"units", "xxsza1"}}).faults), 7.47, 0.005);
  expect_refusal(unit_list(), "lists unit sources; choose some");
  expect_refusal(unit_list(), "no unit source 'xxsza4'", {{"units", "xxsza2-5"}});
  expect_refusal(unit_list(), "the nearest is 'xxszb2'", {{"units", "xxsb2"}});
}

}  // namespace
}  // namespace miniapp::easywave
