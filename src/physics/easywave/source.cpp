#include "physics/easywave/source.hpp"

#include <algorithm>
#include <limits>

#include "core/log.hpp"
#include "physics/easywave/earth.hpp"
#include "physics/easywave/lines.hpp"
#include "physics/easywave/uplift.hpp"

namespace miniapp::easywave {
namespace {

constexpr double most_source_nodes = 1 << 27;
constexpr double infinity = std::numeric_limits<double>::infinity();

void require_few_nodes(double columns, double rows, const Origin& origin) {
  if (columns * rows <= most_source_nodes) return;
  throw InputError(
      origin, fmt::format("the source needs {:.0f} × {:.0f} nodes; the limit is {:.0f}", columns,
                          rows, most_source_nodes));
}

/// Whole degrees around all that the faults move, at the grid's own spacing.
io::Lattice lattice_around(const std::vector<Fault>& faults, const io::Lattice& grid) {
  double west = infinity;
  double east = -infinity;
  double south = infinity;
  double north = -infinity;
  for (const Fault& fault : faults) {
    const double sin_strike = std::sin(radians(fault.strike));
    const double cos_strike = std::cos(radians(fault.strike));
    const double breadth = fault.width * std::cos(radians(fault.dip));
    // Seen from above, a steep fault is narrow, but its uplift is not.
    const double reach =
        5 * std::max(std::abs(breadth), fault.width * std::sin(radians(fault.dip)));
    for (const double ahead : {-2 * fault.length, 2 * fault.length}) {
      for (const double aside : {-reach, reach}) {
        const double x = ahead + (0.5 - fault.along) * fault.length;
        const double y = aside + (0.5 - fault.up) * breadth;
        const double lon = fault.lon + (x * sin_strike - y * cos_strike) /
                                           (metres_per_degree * std::cos(radians(fault.lat)));
        const double lat = fault.lat + (x * cos_strike + y * sin_strike) / metres_per_degree;
        west = std::min(west, std::floor(lon));
        east = std::max(east, std::ceil(lon));
        south = std::min(south, std::floor(lat));
        north = std::max(north, std::ceil(lat));
      }
    }
  }
  const double columns = std::floor((east - west) / grid.lon_step + 1e-10) + 1;
  const double rows = std::floor((north - south) / grid.lat_step + 1e-10) + 1;
  require_few_nodes(columns, rows, faults.front().origin);
  return {{std::llround(columns), std::llround(rows)}, west, south, grid.lon_step, grid.lat_step};
}

double great_circle_distance(double lon0, double lat0, double lon1, double lat1) {
  constexpr double equatorial_radius = 6'378'137;
  const auto haversine = [](double degrees) { return std::pow(std::sin(radians(degrees) / 2), 2); };
  const double sum = haversine(lat1 - lat0) +
                     std::cos(radians(lat0)) * std::cos(radians(lat1)) * haversine(lon1 - lon0);
  return 2 * equatorial_radius * std::asin(std::sqrt(std::min(sum, 1.0)));
}

/// A node of the grid, along one axis of the source's lattice.
struct Between {
  Between(double position, Index nodes)
      : is_inside(position > -1e-9 && position < static_cast<double>(nodes - 1)),
        cell(is_inside ? static_cast<Index>(position) : 0),
        fraction(position - static_cast<double>(cell)) {}

  bool is_inside;
  Index cell;
  double fraction;
};

/// From the first that is inside to past the last.
std::pair<Index, Index> span_inside(const std::vector<Between>& nodes) {
  const auto inside = [](const Between& node) { return node.is_inside; };
  return {std::find_if(nodes.begin(), nodes.end(), inside) - nodes.begin(),
          nodes.rend() - std::find_if(nodes.rbegin(), nodes.rend(), inside)};
}

}  // namespace

std::vector<Fault> read_faults(const Parameters& parameters, const Communicator& comm) {
  const bool adjust_top = parameters.flag("source.adjust_top");
  std::vector<Fault> faults;
  for (const Parameters& keys : parameters.records("source.faults")) {
    faults.push_back(complete_fault(keys, adjust_top));
  }
  if (faults.empty() != parameters.has("source.file")) {
    throw InputError(parameters.origin(), "give either source.file or source.faults");
  }
  if (faults.empty()) {
    const std::string& name = parameters.text("source.file");
    bool holds_faults = false;
    comm.on_root([&] { holds_faults = is_fault_file(io::MappedFile(name).bytes()); });
    if (!comm.any(holds_faults)) return {};
    faults = parse_faults(read_text(comm, name, list_file_limit), name, adjust_top);
  }
  for (const Fault& fault : faults) {
    if (fault.has_strike || faults.size() == 1) continue;
    throw InputError(fault.origin, "each of several faults needs a strike");
  }
  return faults;
}

Source::Source(const Parameters& parameters, const Bathymetry& bathymetry,
               const Decomposition& mesh)
    : comm_(mesh.comm),
      grid_(bathymetry.lattice),
      owned_(mesh.owned()),
      faults_(read_faults(parameters, comm_)) {
  if (faults_.empty()) {
    read_grid(parameters);
  } else {
    evaluate_faults();
  }
  cut_off(parameters);
  require_effect(parameters, bathymetry);
}

void Source::read_grid(const Parameters& parameters) {
  const std::string& name = parameters.text("source.file");
  std::vector<float> band;
  comm_.share_failure([&] {
    const io::MappedFile file(name);
    const auto raster = io::parse_raster(file.bytes(), name);
    const io::Window window(*raster, uplift_selection(parameters));
    lattice_ = window.lattice();
    // The cell across the seam needs the first column again.
    if (window.circles_globe()) ++lattice_.nodes.x;
    require_few_nodes(lattice_.nodes.x, lattice_.nodes.y, {name});
    band = window.read(Partition(lattice_.nodes, {1, comm_.size()}).box(comm_.rank()));
  });
  const std::vector<float> values = comm_.all_gather(band);
  total_.assign(values.begin(), values.end());
  const auto blanks = std::count(values.begin(), values.end(), io::blank);
  if (blanks == 0) return;
  std::replace(total_.begin(), total_.end(), double{io::blank}, 0.0);
  log::warn(fmt::format("{}: {} blank node(s) are taken as no uplift", name, blanks));
}

void Source::evaluate_faults() {
  // All faults are numbered alike, also where they lie on both sides of a global grid's seam.
  const io::Lattice first{.nodes = {1, 1}, .west = grid_.own_longitude(faults_.front().lon)};
  for (Fault& fault : faults_) fault.lon = first.own_longitude(fault.lon);
  lattice_ = lattice_around(faults_, grid_);
  total_ = uplift_of(faults_, lattice_, comm_);
  if (!faults_.front().has_strike) round_into_hump();
}

/// The hump's size follows from the fault's length and the energy of its uplift.
void Source::round_into_hump() {
  using std::numbers::pi;
  const Fault& fault = faults_.front();
  const auto [columns, rows] = lattice_.nodes;
  const double cell_area = std::pow(metres_per_degree, 2) * lattice_.lon_step * lattice_.lat_step;
  double energy = 0;
  for (Index y = 0; y < rows; ++y) {
    const double area = cell_area * std::max(std::cos(radians(lattice_.lat(y))), 0.0);
    for (Index x = 0; x < columns; ++x) energy += std::pow(total_[y * columns + x], 2) * area;
  }
  const double radius = fault.length / std::sqrt(2 * pi);
  const double height = std::sqrt(2 * energy / pi) / radius;
  for (Index y = 0; y < rows; ++y) {
    for (Index x = 0; x < columns; ++x) {
      const double s =
          great_circle_distance(fault.lon, fault.lat, lattice_.lon(x), lattice_.lat(y));
      total_[y * columns + x] = s < radius ? height * std::cos(pi * s / (2 * radius)) : 0;
    }
  }
}

void Source::cut_off(const Parameters& parameters) {
  for (const double value : total_) greatest_ = std::max(greatest_, std::abs(value));
  const double relative = parameters.real("source.cutoff_fraction") * greatest_;
  const double absolute = parameters.real("source.cutoff");
  const double least =
      relative > 0 && absolute > 0 ? std::min(relative, absolute) : std::max(relative, absolute);
  std::replace_if(
      total_.begin(), total_.end(), [&](double value) { return std::abs(value) < least; }, 0.0);
}

void Source::require_effect(const Parameters& parameters, const Bathymetry& bathymetry) const {
  const auto least = static_cast<float>(std::max(parameters.real("ssh.disturbed"), 0.0));
  const Patch uplift = interpolate(total_, 1);
  bool moves_grid = false;
  bool moves_sea = false;
  for (Index y = uplift.box.y0; y < uplift.box.y1; ++y) {
    for (Index x = uplift.box.x0; x < uplift.box.x1; ++x) {
      if (std::abs(uplift(x, y)) <= least) continue;
      moves_grid = true;
      moves_sea |= is_sea(bathymetry.depth(x, y));
    }
  }
  if (comm_.any(moves_sea)) return;
  const Origin origin =
      faults_.empty() ? Origin{parameters.text("source.file")} : faults_.front().origin;
  if (comm_.any(moves_grid)) throw InputError(origin, "the source is on land: it moves no water");
  const bool is_weak = greatest_ <= std::max<double>(least, parameters.real("source.cutoff"));
  throw InputError(
      origin, is_weak
                  ? fmt::format("the source is too weak: it moves the ground {:.3g} m", greatest_)
                  : fmt::format("the source is outside the grid, which has {}", grid_.limits()));
}

Index Source::next_motion(Index step, double time_step) const {
  Index next = std::numeric_limits<Index>::max();
  for (const Fault& fault : faults_) {
    if (fault.slipped(static_cast<double>(step) * time_step) == 1) continue;
    next = std::min(next, std::max(step + 1, static_cast<Index>(fault.start / time_step)));
  }
  return next;
}

Patch Source::uplift_between(double after, double until) const {
  if (faults_.empty()) return after < 0 ? interpolate(total_, 1) : Patch{};
  const auto share = [&](const Fault& fault) {
    return fault.slipped(until) - fault.slipped(after);
  };
  const double first_share = share(faults_.front());
  if (std::all_of(faults_.begin(), faults_.end(),
                  [&](const Fault& fault) { return share(fault) == first_share; })) {
    return first_share > 0 ? interpolate(total_, first_share) : Patch{};
  }
  std::vector<Fault> moving;
  for (const Fault& fault : faults_) {
    if (share(fault) > 0) moving.emplace_back(fault).slip *= share(fault);
  }
  // The cut-off is that of the total, so that the parts add up to it.
  std::vector<double> part = uplift_of(moving, lattice_, comm_);
  for (std::size_t k = 0; k < part.size(); ++k) {
    if (total_[k] == 0) part[k] = 0;
  }
  return interpolate(part, 1);
}

Patch Source::interpolate(const std::vector<double>& values, double scale) const {
  std::vector<Between> columns;
  std::vector<Between> rows;
  for (Index x = owned_.x0; x < owned_.x1; ++x) {
    const double lon = lattice_.own_longitude(grid_.lon(x));
    columns.emplace_back((lon - lattice_.west) / lattice_.lon_step, lattice_.nodes.x);
  }
  for (Index y = owned_.y0; y < owned_.y1; ++y) {
    rows.emplace_back((grid_.lat(y) - lattice_.south) / lattice_.lat_step, lattice_.nodes.y);
  }
  const auto [i0, i1] = span_inside(columns);
  const auto [j0, j1] = span_inside(rows);
  Patch patch{Box{i0, i1, j0, j1}.shifted(owned_.x0, owned_.y0), {}};
  patch.values.reserve(patch.box.cells());
  for (Index j = j0; j < j1; ++j) {
    for (Index i = i0; i < i1; ++i) {
      const auto along_row = [&](Index row) {
        const double* west = &values[row * lattice_.nodes.x + columns[i].cell];
        return std::lerp(west[0], west[1], columns[i].fraction);
      };
      const double value =
          std::lerp(along_row(rows[j].cell), along_row(rows[j].cell + 1), rows[j].fraction);
      patch.values.push_back(columns[i].is_inside ? static_cast<float>(scale * value) : 0);
    }
  }
  return patch;
}

}  // namespace miniapp::easywave
