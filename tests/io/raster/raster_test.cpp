#include <gmock/gmock.h>

#include <random>

#include "miniapp/detail/io/raster/window.hpp"

namespace miniapp::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class... Numbers>
std::string bytes_of(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

std::vector<float> read_all(const std::string& bytes, const Selection& selection = {}) {
  const auto raster = parse_raster(bytes, "g");
  const Window window(*raster, selection);
  return window.read(box_of(window.lattice().nodes));
}

const std::string surfer6 =
    surfer6_header({{3, 2}, 10, -1, 0.5, 0.5}, 0, 0) + bytes_of(1.F, 2.F, 3.F, 4.F, 5.F, -6.F);
const std::string surfer7 = "DSRB" + bytes_of(4, 1) + "GRID" +
                            bytes_of(72, 2, 3, 10., -1., .5, .5, 0., 0., 0., 1.70141e38) + "DATA" +
                            bytes_of(48, 1., 2., 3., 4., 5., -6.);

TEST(Raster, EveryFormGivesTheSameGrid) {
  for (const std::string& bytes : std::vector<std::string>{
           surfer6, surfer7, "DSAA\n3 2\n10 11\n-1 -0.5\n0 0\n1 2 3\n4 5 -6\n",
           "\uFEFFDSAA\r\n3\t2\r\n\r\n10 1.1e1 -1 -.5 0 0 +1 2. 3 4\r\n5 -6.0D0",
           "ncols 3\nnrows 2\nxllcorner 9.75\nyllcorner -1.25\ncellsize 0.5\n4 5 -6\n1 2 3\n",
           ("NROWS 2\nNCOLS 3\nXLLCENTER 10\nYLLCENTER -1\nDX .5\nDY .5\nNODATA_value nan\n"
            "4 5 -6 1 2 3"),
           ("3 ncols\n2 nrows\n10 xlower\n-1 ylower\n0.5 cellsize\n-9999 nodata_value\n"
            "4 5 -6\n1 2 3"),
           ("3 mx\r\n2 my\r\n9.75 xllcorner\r\n-1.25 yllcorner\r\n.5 .5 cellsize\r\n99 nodata\r\n"
            "4\r\n5\r\n-6\r\n1\r\n2\r\n3\r\n"),
           "ncols 3\nnrows 2\nxlower 10\nylower -1\ncellsize 0.5\n4 5 -6\n1 2 3\n",
           "# note\n10 -.5 4\n10.5 -.5 5\n11 -.5 -6\n10 -1 1\n10.5 -1 2\n11 -1 3\n",
           ("Survey of 2011\nlon,lat,elevation (m)\n,,\n10,-.5,4,\n10.5,-.5,5,\n11,-.5,\u22126,\n"
            "10,-1,1,\n10.5,-1,2,\n11,-1,\u00A03,\n,,\n"),
           ("latitude;longitude;altitude\ndegrees_north;degrees_east;cm\n-1;10;100\n-1;10.5;200\n"
            "-1;11;300\n-.5;10;400\n-.5;10.5;500\n\"-.5\";\"11\";\"-600\""),
           ("# lon lat depth (m below sea level)\n10 -1 -1\n10.5 -1 -2\n11 -1 -3\n10 -.5 -4\n"
            "10.5 -.5 -5\n11 -.5 6"),
           "z,note,y,x\n1,a,-1,10\n2,b,-1,10.5\n3,c,-1,11\n4,d,-.5,10\n5,e,-.5,10.5\n-6,f,-.5,11",
           ("lat lon bed height in dm\n-1 10 10\n-1 10.5 20\n-1 11 30\n-.5 10 40\n"
            "-.5 10.5 50\n-.5 11 -60"),
           "x,y,z\r11,-1,3\r11,-.5,-6\r10.5,-1,2\r10.5,-.5,5\r10,-1,1\r10,-.5,4"}) {
    SCOPED_TRACE(bytes);
    const auto raster = parse_raster(bytes, "g");
    EXPECT_EQ(raster->lattice().limits(), "longitudes 10 to 11, latitudes -1 to -0.5");
    EXPECT_THAT(read_all(bytes), ElementsAre(1, 2, 3, 4, 5, -6));
    EXPECT_THAT(raster->read({1, 3, 1, 2}), ElementsAre(5, -6));
  }
}

TEST(Raster, MissingValuesAreBlank) {
  EXPECT_EQ(read_all("DSAA 2 2 0 1 0 1 0 0 1 1.70141e38 3 4")[1], blank);
  EXPECT_EQ(
      read_all("ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 1 nodata_value -9 1 2 -9 4")[0],
      blank);
  EXPECT_EQ(read_all("DSAA 2 2 0 1 0 1 0 0 1 NaN 3 4", {.validity = {.nan_is_blank = true}})[1],
            blank);
}

TEST(Raster, AnEsriGridHasAMarkerWhetherItSaysSoOrNot) {
  const auto first = [](const std::string& marker, const std::string& value) {
    return read_all("ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 1 " + marker + "\n1 2 " +
                    value + " 4")[0];
  };
  EXPECT_EQ(first("", "-9999"), blank);
  EXPECT_EQ(first("NODATA_value -32768", "-9999"), -9999);
  EXPECT_EQ(first("NODATA_value -9999.900390625", "-9999.9"), blank);
  EXPECT_EQ(first("NODATA_value nan", "nan"), blank);
}

TEST(Raster, XyzMayCrossTheDateLine) {
  for (const char* text : {"179 0 1\n-180 0 2\n-179 0 3\n179 1 4\n-180 1 5\n-179 1 6",
                           "179 0 1\n179 1 4\n-180 0 2\n-180 1 5\n-179 0 3\n-179 1 6"}) {
    EXPECT_EQ(parse_raster(text, "g")->lattice().limits(),
              "longitudes 179 to 181, latitudes 0 to 1");
    EXPECT_THAT(read_all(text), ElementsAre(1, 2, 3, 4, 5, 6));
  }
}

TEST(Raster, ABinaryGridThatIsCutAnywhereIsRefused) {
  for (const std::string& bytes : {surfer6, surfer7}) {
    for (std::size_t size = 4; size < bytes.size(); ++size) {
      EXPECT_THAT([&] { read_all(bytes.substr(0, size)); },
                  ThrowsMessage<InputError>(HasSubstr("cut short")));
    }
  }
}

TEST(Raster, MistakesAreNamedWithTheirLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"DSAA\n2 2\n0 1 0 1 0 0\n1 2\n3\n", "g:5: is cut short after 3 of 2 × 2"},
           {"DSAA\n9999999 9999999\n0 1 0 1 0 0\n1", "g:4: is cut short"},
           {"DSAA\n2 2\n0 1 0 1 0 0\n1 2\n3 4\n5", "g:6: has more values"},
           {"DSAA\n2 2\n0 1 0 1 0 0\n1,5 2\n3 4", "g:4: a height must be a finite number"},
           {"DSAA\n2 2\n0 1 0 1 0 0\n1 2\nnan 4",
            "g:5: the height at longitude 0, latitude 1 is NaN"},
           {"DSAA 2 2 5e5 6e5 4e6 5e6 0 0 1 2 3 4", "not in a map projection"},
           {"ncols 2\nnrows 2\ncellsize 1\n1 2 3 4", "lacks 'xllcorner'"},
           {"0 0 1\n1 0 1\n3 0 1\n0 1 1\n1 1 1\n3 1 1", "g:2: an evenly spaced grid has 1.5, 0"},
           {"0 0 1\n1 0 1\n0 1 1\n1 1 1\n0 2 1", "g:5: is cut short"},
           {"ncols 2\nnrows 2\nnodata -1\n1 2 3 4", "g:3: unknown key 'nodata'"},
           {"ncols 2\nnrows 2\nncols 2\n1 2 3 4", "g:3: 'ncols' is given twice"},
           {"xllcorner 0\nxllcenter 0\n1", "both xllcorner and xllcenter"},
           {"\nHawaii\nDSAA\n2 2", "g:2: this line is no part of the header"},
           {surfer6 + bytes_of(7.F, 8.F), "8 bytes more than its header"},
           {"lon lat z (cubits)\n0 0 1", "g:1: 'z' has the unknown unit 'cubits'"},
           {"x (km),y (km),z\n0,0,1", "g:1: the column 'x' is in km"},
           {"lon lat depth\n0 0 9\n1 0 9\n0 1 9\n1 1 -1",
            "g:1: the column 'depth' is mostly positive"},
           {"0 0 1\n1 0\n", "g:2: expected 3 values"},
           {"n/a 0 1\n1 0 1\n", "g:1: a longitude must be"},
           {"\x1F\x8B\x08", "unpack it first"},
           {"<VRTDataset>", "is a virtual raster"},
           {"2 mx\n2 my\n1 mt\n0 xlower\n", "is GeoClaw's dtopo"},
           {"2 mx\n2 my\n0 xlower\n0 ylower\n1 cellsize\n9 nodata\n1 2 3", "cut short after 3"},
           {"Dear reader,\n", "is no Surfer, ESRI or netCDF grid"},
           {"0,5 0,5 1\n", "no decimal commas"}}) {
    const std::string bytes = text;
    EXPECT_THAT([&] { read_all(bytes); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

/// Every ten degrees. A node holds its longitude from 0 to 350, and a thousand times its latitude.
std::string globe(int west, int columns) {
  std::string bytes = surfer6_header({{columns, 19}, 1.0 * west, -90, 10, 10}, 0, 0);
  for (int lat = -90; lat <= 90; lat += 10) {
    for (int x = 0; x < columns; ++x) bytes += bytes_of((west + 10 * x + 360) % 360 + 1000.F * lat);
  }
  return bytes;
}

TEST(Window, AnyCropOfAGlobeHasTheNodesThatItNames) {
  std::mt19937 random(1);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int trial = 0; trial < 300; ++trial) {
    const std::string bytes = globe(-180 * pick(0, 1), pick(36, 37));
    const auto raster = parse_raster(bytes, "g");
    const double west = pick(-180, 359);
    const double east = west + pick(40, 340);
    const double south = pick(-90, 50);
    const Window window(*raster, {.longitudes = {{west, east > 360 ? east - 360 : east}},
                                  .latitudes = {{south, south + 40}},
                                  .thin = pick(1, 3)});
    const Lattice& lattice = window.lattice();
    ASSERT_EQ(lattice.west, 10 * std::ceil(west / 10));
    ASSERT_LE(lattice.east(), east);
    ASSERT_GT(lattice.east() + lattice.lon_step, east);
    const Box part{pick(0, 1), lattice.nodes.x, pick(0, 1), lattice.nodes.y};
    const std::vector<float> values = window.read(part);
    for (Index k = 0; k < part.cells(); ++k) {
      const Index row = k / part.width();
      ASSERT_EQ(values[k], std::fmod(lattice.lon(part.x0 + k % part.width()) + 360, 360) +
                               1000 * lattice.lat(part.y0 + row));
    }
  }
}

TEST(Window, AWholeGlobeJoinsEastToWest) {
  const std::string bytes = globe(-180, 37);
  const auto raster = parse_raster(bytes, "g");
  const Window window(*raster, {.thin = 9});
  EXPECT_TRUE(window.circles_globe());
  EXPECT_THAT(window.read({-1, 5, 1, 2}), ElementsAre(90, 180, 270, 0, 90, 180));
  EXPECT_THROW(Window(*raster, {.thin = 5}), InputError);
}

TEST(Window, ARegionIsCroppedInEitherConventionAndInterpolated) {
  EXPECT_THAT(read_all(surfer6, {.longitudes = {{-349.5, -300}}}), ElementsAre(2, 3, 5, -6));
  EXPECT_THAT(read_all(surfer6, {.longitudes = {{0, 10.5}}, .nodes = {{3, 3}}}),
              ElementsAre(1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5));
  EXPECT_THROW(read_all(surfer6, {.latitudes = {{5, 6}}}), InputError);
}

}  // namespace
}  // namespace miniapp::io
