#include <gmock/gmock.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <cstdlib>
#include <limits>

#include "miniapp/detail/io/raster/window.hpp"

namespace miniapp::io {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Attribute {
  Attribute(const char* key, std::string words) : name(key), text(std::move(words)) {}
  Attribute(const char* key, nc_type stored, std::vector<double> values)
      : name(key), type(stored), numbers(std::move(values)) {}

  const char* name;
  nc_type type = NC_CHAR;
  std::string text;
  std::vector<double> numbers;
};
using Attributes = std::vector<Attribute>;

/// A netCDF file with the variable z over two rows. Values past the last given one stay unwritten.
struct Dataset {
  [[nodiscard]] std::string bytes() const {
    int file = 0;
    expect_done(nc_create_mem("test", NC_64BIT_DATA, 0, &file));
    int axes[2]{};
    expect_done(nc_def_dim(file, "lat", 2, &axes[0]));
    expect_done(nc_def_dim(file, "lon", longitudes.size(), &axes[1]));
    const int lat = define(file, "lat", axis_type, {axes[0]}, of_axes);
    const int lon = define(file, "lon", axis_type, {axes[1]}, of_axes);
    const int z = define(file, "z", type, {axes[0], axes[1]}, attributes);
    define(file, "Other", NC_CHAR, {}, of_mapping);
    define(file, "true_lon", NC_FLOAT, {axes[0], axes[1]}, {});
    expect_done(nc_enddef(file));
    const double latitudes[2]{0, 1};
    expect_done(nc_put_var_double(file, lat, latitudes));
    expect_done(nc_put_var_double(file, lon, longitudes.data()));
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::size_t place[2]{k / longitudes.size(), k % longitudes.size()};
      expect_done(nc_put_var1_double(file, z, place, &values[k]));
    }
    NC_memio memory{};
    expect_done(nc_close_memio(file, &memory));
    const std::unique_ptr<void, void (*)(void*)> owner(memory.memory, std::free);
    return {static_cast<const char*>(memory.memory), memory.size};
  }

  [[nodiscard]] std::vector<float> heights() const {
    const std::string file = bytes();
    const auto raster = parse_raster(file, "g.nc");
    return Window(*raster, {}).read(box_of(raster->lattice().nodes));
  }

  static void expect_done(int status) { EXPECT_EQ(status, NC_NOERR) << nc_strerror(status); }

  static int define(int file, const char* name, nc_type stored, const std::vector<int>& axes,
                    const Attributes& all) {
    int id = 0;
    expect_done(nc_def_var(file, name, stored, static_cast<int>(axes.size()), axes.data(), &id));
    for (const Attribute& a : all) {
      expect_done(
          a.type == NC_CHAR
              ? nc_put_att_text(file, id, a.name, a.text.size(), a.text.data())
              : nc_put_att_double(file, id, a.name, a.type, a.numbers.size(), a.numbers.data()));
    }
    return id;
  }

  nc_type type = NC_FLOAT;
  std::vector<double> values{1, 2, 3, 4};
  Attributes attributes{};
  nc_type axis_type = NC_DOUBLE;
  std::vector<double> longitudes{10, 11};
  Attributes of_axes{};
  Attributes of_mapping{};
};

std::vector<float> heights_of(nc_type type, std::vector<double> values,
                              Attributes attributes = {}) {
  return Dataset{type, std::move(values), std::move(attributes)}.heights();
}

void expect_refusal(const Dataset& dataset, const std::string& message) {
  EXPECT_THAT([&] { std::ignore = dataset.heights(); },
              ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Netcdf, UnsignedAppliesToValuesAndToTheirMarkers) {
  const Attribute is_unsigned{"_Unsigned", "true"};
  EXPECT_THAT(heights_of(NC_SHORT, {24000, 36300 - 65536, -2, -5},
                         {is_unsigned,
                          {"scale_factor", NC_DOUBLE, {1.0 / 3}},
                          {"add_offset", NC_DOUBLE, {-12000}},
                          {"_FillValue", NC_SHORT, {-5}},
                          {"valid_range", NC_SHORT, {0, -3}}}),
              ElementsAre(-4000, 100, blank, blank));
  EXPECT_THAT(heights_of(NC_BYTE, {0, 127, -128, -1}, {is_unsigned}),
              ElementsAre(0, 127, 128, 255));
}

TEST(Netcdf, WhatWasNeverWrittenIsBlankExceptInBytes) {
  for (const nc_type type :
       {NC_SHORT, NC_USHORT, NC_INT, NC_UINT, NC_INT64, NC_UINT64, NC_FLOAT, NC_DOUBLE}) {
    EXPECT_THAT(heights_of(type, {1, 2, 3}), ElementsAre(1, 2, 3, blank)) << type;
  }
  EXPECT_THAT(heights_of(NC_BYTE, {1, 2, 3}), ElementsAre(1, 2, 3, -127));
  EXPECT_THAT(heights_of(NC_SHORT, {1, 2, -32767}, {{"_FillValue", NC_SHORT, {9}}}),
              ElementsAre(1, 2, -32767, blank));
}

TEST(Netcdf, EveryDeclaredMarkerIsBlank) {
  const auto expected = ElementsAre(blank, -4000, 100, blank);
  for (const Attributes& attributes :
       std::vector<Attributes>{{{"valid_range", NC_FLOAT, {-4000, 100}}},
                               {{"valid_min", NC_INT, {-11000}}, {"valid_max", NC_DOUBLE, {9000}}},
                               {{"missing_value", NC_DOUBLE, {-32767.9, 9999}}},
                               {{"missing_value", "-32767.9"}, {"_FillValue", NC_FLOAT, {9999}}}}) {
    EXPECT_THAT(heights_of(NC_FLOAT, {-32767.9, -4000, 100, 9999}, attributes), expected)
        << attributes[0].name;
  }
  const std::vector<double> holed{not_a_number, -4000, 100, not_a_number};
  EXPECT_THAT(heights_of(NC_FLOAT, holed, {{"_FillValue", NC_FLOAT, {not_a_number}}}), expected);
  expect_refusal({.values = holed}, "is NaN");
}

TEST(Netcdf, TheTypeOfAValidRangeSaysWhetherItIsPacked) {
  const auto with = [](const Attribute& range) {
    return heights_of(NC_SHORT, {-30, -10, 10, 30},
                      {{"scale_factor", NC_FLOAT, {-2}}, {"add_offset", NC_FLOAT, {-100}}, range});
  };
  EXPECT_THAT(with({"valid_range", NC_SHORT, {-10, 30}}), ElementsAre(blank, -80, -120, -160));
  EXPECT_THAT(with({"valid_range", NC_FLOAT, {-119.5, 0}}), ElementsAre(-40, -80, -120, blank));
  EXPECT_THAT(with({"missing_value", NC_SHORT, {10, 30}}), ElementsAre(-40, -80, blank, blank));
}

TEST(Netcdf, HeightsBecomeMetresUpward) {
  for (const auto& [unit, metres] :
       std::vector<std::pair<std::string, float>>{{"METERS", 1},
                                                  {"m above MSL", 1},
                                                  {"elevation [km]", 1000},
                                                  {"mm", 0.001},
                                                  {"centimetres", 0.01},
                                                  {"ft", 0.3048},
                                                  {"US_survey_feet", 0.30480061},
                                                  {"US survey foot", 0.30480061},
                                                  {"fathoms", 1.8288},
                                                  {"feet below sea level", -0.3048}}) {
    EXPECT_THAT(heights_of(NC_FLOAT, {1, 2, 3, 4}, {{"units", unit}})[0], FloatEq(metres)) << unit;
  }
  EXPECT_THAT(heights_of(NC_FLOAT, {1, 2, 3, 4}, {{"units", "fathom"}, {"positive", "Down"}})[0],
              FloatEq(-1.8288));
}

TEST(Netcdf, AttributesThatMakeNoSenseAreNamed) {
  for (const std::string unit : {"furlongs", "m s-1", "m/s", "m2", "0.1 m", "1"}) {
    expect_refusal({.attributes = {{"units", unit}}}, "'z' has the unknown unit '" + unit);
  }
  expect_refusal({.attributes = {{"positive", "dwn"}}}, "z:positive must be");
  expect_refusal(
      {.attributes = {{"positive", "up"}, {"standard_name", "sea_floor_depth_below_geoid"}}},
      "that it is a depth");
  expect_refusal({.attributes = {{"scale_factor", "half"}}}, "z:scale_factor must hold numbers");
  expect_refusal({.attributes = {{"scale_factor", NC_FLOAT, {0}}}}, "cannot be unpacked");
  expect_refusal({.attributes = {{"valid_range", NC_FLOAT, {5}}}}, "must hold 2 number(s)");
  expect_refusal({.attributes = {{"valid_range", NC_FLOAT, {5, -5}}}}, "leaves no valid value");
}

TEST(Netcdf, AxesMustBeTrueDegrees) {
  for (const std::string unit : {"km", "m", "radians"}) {
    expect_refusal({.of_axes = {{"units", unit}}}, "the axis 'lon' is in '" + unit);
  }
  expect_refusal({.of_axes = {{"units", "degrees"}, {"standard_name", "grid_longitude"}}},
                 "rotated pole");
  expect_refusal({.attributes = {{"grid_mapping", "Other"}},
                  .of_mapping = {{"grid_mapping_name", "rotated_latitude_longitude"}}},
                 "has the grid mapping rotated_latitude_longitude");
  expect_refusal({.attributes = {{"coordinates", "true_lon"}}}, "placed by 'true_lon'");
}

TEST(Netcdf, PackedCoordinatesAreUnpacked) {
  const std::string file =
      Dataset{.axis_type = NC_SHORT, .of_axes = {{"scale_factor", NC_DOUBLE, {0.5}}}}.bytes();
  EXPECT_EQ(parse_raster(file, "g.nc")->lattice().limits(),
            "longitudes 5 to 5.5, latitudes 0 to 0.5");
}

TEST(Netcdf, SinglePrecisionHoldsArcSecondsFarEast) {
  Dataset dataset{.axis_type = NC_FLOAT, .longitudes = {}};
  for (int k = 0; k < 400; ++k) dataset.longitudes.push_back(290.1 + k / 3600.0);
  const std::string file = dataset.bytes();
  EXPECT_NEAR(parse_raster(file, "g.nc")->lattice().lon_step * 3600, 1, 3e-4);
  dataset.longitudes.erase(dataset.longitudes.begin() + 200);
  expect_refusal(dataset, "not evenly spaced");
}

}  // namespace
}  // namespace miniapp::io
