#include "miniapp/detail/io/cf/reference_systems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::io::cf {
namespace {

constexpr std::string_view wgs84_text =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],)"
    R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";

/// Whether the text is the pattern, in which each 0 stands for any digit.
bool has_form(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char given, char wanted) {
    return wanted == '0' ? given >= '0' && given <= '9' : given == wanted;
  });
}

/// EPSG numbers the UTM zones on WGS 84 from 32601 in the north, and from 32701 in the south.
std::optional<GridMapping> utm_zone(Index code) {
  const Index zone = code % 100;
  const bool is_south = code / 100 == 327;
  if ((code / 100 != 326 && !is_south) || zone < 1 || zone > 60) return std::nullopt;
  const auto meridian = static_cast<double>(6 * zone - 183);
  const double northing = is_south ? 1e7 : 0;
  GridMapping mapping = wgs84();
  mapping.texts["grid_mapping_name"] = "transverse_mercator";
  mapping.texts["crs_wkt"] =
      fmt::format(R"(PROJCS["WGS 84 / UTM zone {}{}",{},PROJECTION["Transverse_Mercator"],)"
                  R"(PARAMETER["latitude_of_origin",0],PARAMETER["central_meridian",{}],)"
                  R"(PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],)"
                  R"(PARAMETER["false_northing",{}],UNIT["metre",1],AUTHORITY["EPSG","{}"]])",
                  zone, is_south ? 'S' : 'N', wgs84_text, meridian, northing, code);
  mapping.numbers.insert({{"latitude_of_projection_origin", 0},
                          {"longitude_of_central_meridian", meridian},
                          {"scale_factor_at_central_meridian", 0.9996},
                          {"false_easting", 5e5},
                          {"false_northing", northing}});
  return mapping;
}

}  // namespace

GridMapping wgs84() {
  return {{{"grid_mapping_name", "latitude_longitude"}, {"crs_wkt", std::string(wgs84_text)}},
          {{"semi_major_axis", 6378137},
           {"inverse_flattening", 298.257223563},
           {"longitude_of_prime_meridian", 0}}};
}

std::optional<GridMapping> parse_projection(std::string_view text) {
  text = trimmed(text);
  const std::string lower = lower_case(text);
  if (has_form(lower, "epsg:0000") || has_form(lower, "epsg:00000")) {
    const Index code = std::stoi(lower.substr(lower.find(':') + 1));
    if (code == 4326) return std::nullopt;
    // Other systems are known only by their code, which GDAL looks up.
    return utm_zone(code).value_or(GridMapping{{{"srid", fmt::format("EPSG:{}", code)}}});
  }
  const bool is_projected = lower.starts_with("projcs[") || lower.starts_with("projcrs[");
  if (!is_projected || std::ranges::count(text, '[') != std::ranges::count(text, ']')) {
    return std::nullopt;
  }
  return GridMapping{{{"crs_wkt", std::string(text)}}};
}

std::optional<std::string> parse_epoch(std::string_view text) {
  constexpr std::string_view form = "0000-00-00 00:00:00";
  std::string date = lower_case(plain_punctuation(trimmed(text)));
  for (const std::string_view zone : {"z", " utc", "+00:00"}) {
    if (date.ends_with(zone)) date.erase(date.size() - zone.size());
  }
  std::ranges::replace(date, 't', ' ');
  for (const std::string_view rest : {" 00:00:00", ":00"}) {
    if (date.size() + rest.size() == form.size()) date += rest;
  }
  if (!has_form(date, form)) return std::nullopt;
  const auto number = [&](std::size_t first) { return std::stoi(date.substr(first)); };
  const std::chrono::year_month_day day = std::chrono::year(number(0)) / number(5) / number(8);
  if (!day.ok() || number(11) > 23 || number(14) > 59 || number(17) > 59) return std::nullopt;
  return date;
}

}  // namespace miniapp::io::cf
