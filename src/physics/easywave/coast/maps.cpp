#include "easywave/coast/maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include <miniapp/device.hpp>

#include "easywave/map_axes.hpp"

namespace miniapp::easywave::coast {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double none = -std::numeric_limits<double>::infinity();

double total(ReproducibleSum sum, const Communicator& comm) {
  comm.sum(std::span(&sum, 1));
  return static_cast<double>(sum);
}

/// The highest value and its cell. The indices break ties alike on any ranks.
struct Highest {
  void include(const Highest& other) {
    if (std::tie(other.value, other.y, other.x) > std::tie(value, y, x)) *this = other;
  }
  [[nodiscard]] Highest over(const Communicator& comm) const {
    Highest all;
    for (const Highest& one : comm.all_gather(std::vector{*this})) all.include(one);
    return all;
  }

  double value = none;
  Index x = 0;
  Index y = 0;
};

}  // namespace

Maps::Maps(const Model& model, const Geometry& geometry, std::string prefix, const State& state,
           Decomposition mesh)
    : model_(model),
      geometry_(geometry),
      prefix_(std::move(prefix)),
      state_(&state),
      mesh_(std::move(mesh)),
      is_land_(mesh_.owned().cells()) {
  auto next = is_land_.begin();
  visit(mesh_.owned(), [&](Index, Index, const Cell& cell) { *next++ = std::isnan(cell.peak); });
  first_volume_ = volume();
}

void Maps::visit(const Box& cells, const Visitor& visitor) const {
  const Box owned = mesh_.owned();
  for (const Box& band : bands_of(cells)) {
    const Patch surface = copy_to_host<float>(state_->surface.current.slab(band));
    const Patch bed = copy_to_host<float>(state_->bed.slab(band));
    const Patch peak = copy_to_host<float>(state_->peak.slab(band));
    for (Index y = band.y0; y < band.y1; ++y) {
      for (Index x = band.x0; x < band.x1; ++x) {
        visitor(x, y,
                {surface(x, y), bed(x, y), peak(x, y),
                 is_land_[(y - owned.y0) * owned.width() + x - owned.x0]});
      }
    }
  }
}

std::vector<Axis> Maps::axes() const {
  return map_axes(geometry_.lattice, geometry_.cartesian, prefix_);
}

std::vector<Variable> Maps::stored() const {
  std::vector<Variable> all;
  const auto add = [&](const char* name, const char* units, const char* description,
                       const Field<float>& field, unsigned uses) {
    if (!is_allocated(field)) return;
    all.push_back(
        {prefix_ + name, units, description, axes(), field.slab(), uses | Variable::checkpoint});
  };
  const State& state = *state_;
  constexpr unsigned output = Variable::output;
  add("ssh_max", "m", "Highest water level; NaN where never wet", state.peak, output);
  add("arrival_time", "s", "Arrival of the first wave", state.arrival, output);
  add("ssh_min", "m", "Lowest water level; NaN on land", state.trough, output);
  add("ssh_max_time", "s", "Time of the highest water level", state.peak_time, output);
  add("speed_max", "m s-1", "Greatest speed of the flow", state.speed, output);
  add("momentum_flux_max", "m3 s-2", "Greatest depth times squared speed", state.momentum_flux,
      output);
  add("east_velocity", "m s-1", "Velocity on the cell's east face", state.u.current, output);
  add("north_velocity", "m s-1", "Velocity on the cell's north face", state.v.current, output);
  add("relative_surface", "m", "Surface above the sea level", state.surface.current, 0);
  add("relative_bed", "m", "Bed above the sea level", state.bed, 0);
  return all;
}

std::vector<Variable> Maps::variables() const {
  std::vector<Variable> all;
  const auto add = [&](const char* name, const char* description, auto value_of) {
    all.push_back({prefix_ + name, "m", description, axes(),
                   Slab::of<double>(mesh_.owned(), nullptr, mesh_.owned().width())});
    all.back().make_rows = [this, value_of](const Box& rows, double* values) {
      visit(rows, [&](Index, Index, const Cell& cell) { *values++ = value_of(cell); });
    };
  };
  const double sea_level = model_.sea_level;
  add("ssh", "Water level; NaN where dry",
      [=](const Cell& cell) { return cell.surface > cell.bed ? cell.surface + sea_level : nan; });
  add("bed", "Height of the ground", [=](const Cell& cell) { return cell.bed + sea_level; });
  add("depth", "Depth below the sea level; NaN on land",
      [](const Cell& cell) { return cell.is_land ? nan : -cell.bed; });
  add("flow_depth_max", "Greatest depth of the water; NaN where never wet",
      [=](const Cell& cell) { return std::max(cell.peak - sea_level - cell.bed, 0.0); });
  for (Variable& variable : stored()) all.push_back(std::move(variable));
  return all;
}

void Maps::restore(const SavedState& saved) const {
  for (const Variable& variable : stored()) saved.read(variable.name, variable.slab);
}

double Maps::volume() const {
  ReproducibleSum sum;
  double area = 0;
  visit(mesh_.owned(), [&](Index x, Index y, const Cell& cell) {
    if (x == mesh_.owned().x0) area = geometry_.area(y);
    sum += area * (cell.surface - cell.bed);
  });
  return total(sum, mesh_.comm);
}

Results::Record Maps::summary(double outflow) const {
  Highest crest;
  Highest run_up;
  Highest flow_depth;
  ReproducibleSum flooded;
  visit(mesh_.owned(), [&](Index x, Index y, const Cell& cell) {
    if (std::isnan(cell.peak)) return;
    crest.include({cell.peak, x, y});
    if (!cell.is_land) return;
    run_up.include({cell.peak, x, y});
    flow_depth.include({cell.peak - model_.sea_level - cell.bed, x, y});
    flooded += geometry_.area(y);
  });
  const Communicator& comm = mesh_.comm;
  crest = crest.over(comm);
  run_up = run_up.over(comm);
  flow_depth = flow_depth.over(comm);
  Results::Record record;
  if (crest.value > none) record.emplace_back("ssh_max", crest.value);
  if (run_up.value > none) {
    const io::Lattice& lattice = geometry_.lattice;
    const std::vector<double> position{lattice.lon(static_cast<double>(run_up.x)),
                                       lattice.lat(static_cast<double>(run_up.y))};
    record.insert(record.end(), {{"run_up", run_up.value},
                                 {"run_up_position", position},
                                 {"flow_depth_max", flow_depth.value}});
  }
  const double last_volume = volume();
  const double scale = std::max({first_volume_, last_volume, std::numeric_limits<double>::min()});
  record.insert(record.end(), {{"flooded_area", total(flooded, comm)},
                               {"initial_volume", first_volume_},
                               {"final_volume", last_volume},
                               {"outflow", outflow},
                               {"volume_error", (last_volume + outflow - first_volume_) / scale}});
  return record;
}

}  // namespace miniapp::easywave::coast
