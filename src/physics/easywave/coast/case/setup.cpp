#include "easywave/coast/case/setup.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "easywave/keys.hpp"

namespace miniapp::easywave::coast {
namespace {

/// Mount Everest, rounded up, in metres.
constexpr float highest_land = 9000;

/// A grid that a case may give besides its relief.
struct Layer {
  const char* key;
  float lowest;
  float highest;
  const char* reason;
  /// Unless it is needed everywhere, it is 0 where its file has no value.
  bool is_needed_everywhere = false;
  /// Its values lie this far from the cells' centres, in cells.
  double x_shift = 0;
  double y_shift = 0;
};

/// A place between two nodes of a file. The file's cells reach half a spacing beyond its outermost
/// nodes, and a velocity on the outer face lies exactly there.
struct Place {
  Place(double position, Index nodes)
      : is_inside(position > -0.5 - snap && position < static_cast<double>(nodes) - 0.5 + snap) {
    position = std::clamp(position, 0.0, static_cast<double>(nodes - 1));
    if (std::abs(position - std::round(position)) < snap) position = std::round(position);
    below = static_cast<Index>(position);
    fraction = position - static_cast<double>(below);
    above = fraction > 0 ? below + 1 : below;
  }

  /// A file on the grid's own nodes is taken exactly, despite the rounding of its header.
  static constexpr double snap = 1e-4;
  bool is_inside;
  Index below;
  Index above;
  double fraction;
};

Box span_of(const std::vector<Place>& columns, const std::vector<Place>& rows) {
  Box box{columns.front().below, 0, rows.front().below, rows.back().above + 1};
  for (const Place& column : columns) {
    box.x0 = std::min(box.x0, column.below);
    box.x1 = std::max(box.x1, column.above + 1);
  }
  return box;
}

/// Interpolates bilinearly, and counts the cells that the file covers.
Patch sample(const Parameters& parameters, const Layer& layer, const io::Lattice& lattice,
             const Box& cells, Index& covered) {
  if (cells.empty()) return {};
  const bool cartesian = is_cartesian(parameters);
  const io::RasterFile file(parameters.path(layer.key), {.validity = {.nan_is_blank = true}}, {},
                            coordinates_of(parameters));
  const io::Lattice& from = file.lattice();
  std::vector<Place> columns;
  std::vector<Place> rows;
  for (Index x = cells.x0; x < cells.x1; ++x) {
    const double lon = lattice.lon(static_cast<double>(x) + layer.x_shift);
    columns.emplace_back(((cartesian ? lon : from.own_longitude(lon)) - from.west) / from.lon_step,
                         from.nodes.x);
  }
  for (Index y = cells.y0; y < cells.y1; ++y) {
    const double lat = lattice.lat(static_cast<double>(y) + layer.y_shift);
    rows.emplace_back((lat - from.south) / from.lat_step, from.nodes.y);
  }
  const Box span = span_of(columns, rows);
  const Patch known{span, file.window().read(span)};
  const auto value = [&](Index x, Index y) -> double {
    const float given = known(x, y);
    if (given >= layer.lowest && given <= layer.highest) return given;
    if (given == io::blank && !layer.is_needed_everywhere) return 0;
    throw InputError(
        {parameters.text(layer.key)},
        fmt::format("the value at ({:g}, {:g}) is {}, but {}", from.lon(x), from.lat(y),
                    given == io::blank ? "missing" : fmt::format("{}", given), layer.reason));
  };
  Patch patch{cells, {}};
  patch.values.reserve(cells.cells());
  for (const Place& row : rows) {
    for (const Place& column : columns) {
      const auto along_row = [&](Index y) {
        return std::lerp(value(column.below, y), value(column.above, y), column.fraction);
      };
      const bool is_inside = row.is_inside && column.is_inside;
      covered += is_inside ? 1 : 0;
      const double mean =
          is_inside ? std::lerp(along_row(row.below), along_row(row.above), row.fraction) : 0;
      // Adding 0 turns −0 into 0, as a step would.
      patch.values.push_back(static_cast<float>(mean) + 0.0F);
    }
  }
  return patch;
}

// These limits lie below the usual no-data values. A surface may lie deep below a dry bed.
constexpr const char* too_fast = "no flow is faster than 200 m/s";
constexpr Layer manning_layer{"model.manning", 0, 1, "Manning's n must be from 0 to 1", true};
constexpr std::array initial_layers{
    Layer{"initial.surface", -990, 990, "it must be within 990 m of the sea level"},
    Layer{"initial.uplift", -500, 500, "the ground moves by at most 500 m"},
    Layer{"initial.east_velocity", -200, 200, too_fast, false, 0.5, 0},
    Layer{"initial.north_velocity", -200, 200, too_fast, false, 0, 0.5}};

/// Reads the layers that a case gives onto this rank's cells.
struct LayerReader {
  /// Collective.
  Patch operator()(const Layer& layer) {
    Patch patch;
    if (!parameters.has(layer.key)) return patch;
    Index covered = 0;
    comm.share_failure([&] { patch = sample(parameters, layer, lattice, cells, covered); });
    covered = comm.sum(covered);
    if (!layer.is_needed_everywhere) {
      has_initial_state = has_initial_state || covered > 0;
    } else if (covered < box_of(lattice.nodes).cells()) {
      parameters.refuse(layer.key,
                        fmt::format("must cover the grid, which has {}",
                                    Geometry{lattice, is_cartesian(parameters)}.limits()));
    }
    return patch;
  }

  const Parameters& parameters;
  const io::Lattice& lattice;
  Box cells;
  const Communicator& comm;
  bool has_initial_state = false;
};

}  // namespace

GridSetup grid_setup(const Parameters& parameters, const io::Lattice& lattice, Patch bed,
                     const Decomposition& mesh) {
  for (float& height : bed.values) height = std::min(height, highest_land);
  GridSetup setup{.lattice = lattice, .bed = std::move(bed)};
  LayerReader read{parameters, lattice, mesh.owned(), mesh.comm};
  if (Model(parameters).has_manning_grid) setup.manning = read(manning_layer);
  const auto& [surface, uplift, east_velocity, north_velocity] = initial_layers;
  setup.surface = read(surface);
  setup.initial_uplifts.push_back(read(uplift));
  setup.east_velocity = read(east_velocity);
  setup.north_velocity = read(north_velocity);
  setup.has_initial_state = read.has_initial_state;
  return setup;
}

bool rehearse_layers(const Parameters& parameters, const io::Lattice& lattice, const Box& cells,
                     const Communicator& comm) {
  LayerReader read{parameters, lattice, cells, comm};
  if (Model(parameters).has_manning_grid) read(manning_layer);
  for (const Layer& layer : initial_layers) read(layer);
  return read.has_initial_state;
}

void check_start(const Parameters& parameters, double step, const Boundaries& boundaries,
                 bool has_initial_state) {
  for (const Layer& layer : initial_layers) {
    if (parameters.has(layer.key) && !has_initial_state) {
      parameters.refuse(layer.key, "lies wholly outside the grid");
    }
  }
  const bool is_driven = std::ranges::any_of(boundaries, &Boundary::is_driven);
  if (std::isinf(step) && !is_driven && !parameters.has("initial.surface")) {
    throw InputError({parameters.text("grid.file")},
                     "the grid has no sea; heights below sea level must be negative");
  }
  if (parameters.has("time.step") && parameters.real("time.step") * wave_courant >= step) {
    parameters.refuse(
        "time.step",
        fmt::format("is unstable: on this grid it must be below {:.4g} s", step / wave_courant));
  }
  if (!is_driven && !has_initial_state && !has_source(parameters)) {
    log::warn("the sea stays at rest: the case has no source, initial state or driven boundary");
  }
}

Patch still_depth(const Model& model, Patch bed) {
  for (float& height : bed.values) height = model.sea_level - height;
  return bed;
}

double still_water_step(const Model& model, const io::Lattice& lattice, const Patch& bed,
                        const Box& cells) {
  const Geometry geometry{lattice, model.cartesian};
  double rate = 0;
  for (Index y = cells.y0; y < cells.y1; ++y) {
    float lowest = model.sea_level;
    for (Index x = cells.x0; x < cells.x1; ++x) lowest = std::min(lowest, bed(x, y));
    if (lowest == model.sea_level) continue;
    const double per_metre =
        std::hypot(1 / geometry.width(static_cast<double>(y)), 1 / geometry.height());
    rate = std::max(rate, std::sqrt(gravity * (model.sea_level - lowest)) * per_metre);
  }
  return wave_courant / rate;
}

}  // namespace miniapp::easywave::coast
