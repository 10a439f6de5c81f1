#include "easywave/relief/relief.hpp"

#include <miniapp/plugin.hpp>

#include "easywave/keys.hpp"

namespace miniapp::easywave {
namespace {

/// The Challenger Deep and Mount Everest, rounded outward, in metres.
constexpr float deepest_sea = 11'000;
constexpr float highest_land = 9000;

std::optional<float> nodata_of(const Parameters& parameters, const char* key) {
  if (!parameters.has(key)) return std::nullopt;
  return static_cast<float>(parameters.real(key));
}

io::Selection selection_of(const Parameters& parameters) {
  io::Selection selection{
      .thin = parameters.integer("grid.thin"),
      .validity = {.nodata = nodata_of(parameters, "grid.nodata"),
                   .nan_is_blank = parameters.flag("grid.nan_is_land"),
                   .lowest = -deepest_sea,
                   .reason = "no sea is deeper than 11 km",
                   .nodata_key = "grid.nodata",
                   .nan_advice = "if that marks land, add --set grid.nan_is_land=true"},
      .origin = parameters.origin("grid.file")};
  const auto range = [&](const char* key) -> std::optional<io::Selection::Range> {
    if (!parameters.has(key)) return std::nullopt;
    return io::Selection::Range{parameters.reals(key)[0], parameters.reals(key)[1]};
  };
  selection.longitudes = range("grid.longitudes");
  selection.latitudes = range("grid.latitudes");
  if (parameters.has("grid.nodes")) selection.nodes = parameters.extent("grid.nodes");
  return selection;
}

/// The commonest no-data value is also a possible depth. The two can be told apart, because a real
/// trench has about 200 times as many nodes within 100 m of that depth as exactly at it.
constexpr float usual_nodata = -9999;
constexpr float band_around_marker = 100;

struct NodataCounts {
  void add(float height) {
    if (height == io::blank) {
      ++blank;
    } else if (height > highest_land) {
      ++too_high;
    } else if (std::abs(height - usual_nodata) <= band_around_marker) {
      ++(height == usual_nodata ? at_marker : near_marker);
    }
  }

  Index blank = 0;
  Index too_high = 0;
  Index at_marker = 0;
  Index near_marker = 0;
};

}  // namespace

Relief::Relief(const Parameters& parameters)
    : RasterFile(parameters.path("grid.file"), selection_of(parameters),
                 parameters.has("grid.variable") ? parameters.text("grid.variable") : "",
                 coordinates_of(parameters)) {
  if (lattice().nodes.x < 3 || lattice().nodes.y < 3) {
    throw InputError({parameters.text("grid.file")}, "a grid needs at least 3 × 3 nodes");
  }
}

void check_nodata(const Parameters& parameters, const Patch& heights, const Box& owned,
                  const Communicator& comm) {
  NodataCounts mine;
  for (Index y = owned.y0; y < owned.y1; ++y) {
    for (Index x = owned.x0; x < owned.x1; ++x) mine.add(heights(x, y));
  }
  const NodataCounts all{comm.sum(mine.blank), comm.sum(mine.too_high), comm.sum(mine.at_marker),
                         comm.sum(mine.near_marker)};
  const Origin file{parameters.text("grid.file")};
  if (all.at_marker > all.near_marker) {
    const std::string message = fmt::format(
        "{0} node(s) are exactly {1} m, with no trench around them; if that marks a missing value, "
        "add --set grid.nodata={1}",
        all.at_marker, usual_nodata);
    // On a coarse grid, a single node of a real trench can have this depth by chance.
    if (all.at_marker > 1) throw InputError(file, message);
    log::warn(file.say(message));
  }
  if (all.blank > 0)
    log::warn(file.say(fmt::format("{} blank node(s) are taken as land", all.blank)));
  if (all.too_high > 0) {
    log::warn(
        file.say(fmt::format("{} node(s) are higher than 9 km, as no land is, and are taken as "
                             "land; declare a marker of "
                             "missing values with grid.nodata, or check the file's units and sign",
                             all.too_high)));
  }
}

io::Selection uplift_selection(const Parameters& parameters) {
  // This limit is far above any earthquake's uplift, yet below the no-data values 999 and 9999.
  constexpr float greatest_uplift = 500;
  return {.validity = {.nodata = nodata_of(parameters, "source.nodata"),
                       .lowest = -greatest_uplift,
                       .highest = greatest_uplift,
                       .reason = "a source moves the sea by at most 500 m",
                       .nodata_key = "source.nodata",
                       .nan_advice = "write 0 where the ground does not move"}};
}

}  // namespace miniapp::easywave
