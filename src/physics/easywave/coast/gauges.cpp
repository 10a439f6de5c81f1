#include "easywave/coast/gauges.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <miniapp/device.hpp>
#include <miniapp/text.hpp>

namespace miniapp::easywave::coast {
namespace {

struct SeriesName {
  const char* name;
  const char* units;
  const char* description;
};

constexpr std::array<SeriesName, Gauges::quantities> series_names{
    {{"poi_ssh", "m", "Water level at the points of interest; NaN while dry"},
     {"poi_flow_depth", "m", "Depth of the water at the points of interest"},
     {"poi_east_velocity", "m s-1", "Eastward current at the points of interest"},
     {"poi_north_velocity", "m s-1", "Northward current at the points of interest"}}};

struct TakeSample {
  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto [i, j, place] = probes[number];
    const bool is_wet = flow.depth(i, j) > wet_depth;
    recorders[Gauges::level].record(sample, place, is_wet ? flow.surface(i, j) + sea_level : dry);
    recorders[Gauges::flow_depth].record(sample, place, larger(flow.depth(i, j), 0.0F));
    recorders[Gauges::east_velocity].record(sample, place,
                                            is_wet ? (flow.u(i - 1, j) + flow.u(i, j)) / 2 : 0);
    recorders[Gauges::north_velocity].record(sample, place,
                                             is_wet ? (flow.v(i, j - 1) + flow.v(i, j)) / 2 : 0);
  }

  const Gauges::Probe* probes;
  GridView flow;
  std::array<Recorder<float>, Gauges::quantities> recorders;
  Index sample;
  float sea_level;
  float wet_depth;
  float dry = std::numeric_limits<float>::quiet_NaN();
};

/// Returns the cell that holds a point, which may lie outside the grid.
Box cell_of(const Poi& poi, const Grid& grid) {
  const io::Lattice& lattice = grid.lattice();
  const auto index = [](double position) {
    return static_cast<Index>(std::floor(std::clamp(position + 0.5, -1.0, 1e15)));
  };
  const double along_x = grid.model().cartesian ? poi.lon : lattice.own_longitude(poi.lon);
  const Index x = index((along_x - lattice.west) / lattice.lon_step);
  const Index y = index((poi.lat - lattice.south) / lattice.lat_step);
  return {x, x + 1, y, y + 1};
}

}  // namespace

Gauges::Gauges(const std::vector<Poi>& pois, std::vector<Grid*> grids, Index capacity,
               double interval, std::string prefix)
    : grids_(std::move(grids)), interval_(interval), prefix_(std::move(prefix)) {
  for (const Poi& poi : pois) place(poi);
  has_series_ = capacity > 0 && !points_.empty();
  // The series span all grids, so they lie on a mesh that has one cell for each rank.
  const Decomposition& outermost = grids_.front()->mesh();
  const int ranks = outermost.comm.size();
  const Decomposition by_rank{outermost.comm, {{ranks, 1}, Split{ranks, 1}}, {}, outermost.options};
  std::vector<SamplePoint> owners;
  owners.reserve(points_.size());
  for (const Point& point : points_) {
    owners.push_back({grids_[point.grid]->mesh().partition.owners(point.cell).front(), 0});
  }
  for (int k = 0; k < quantities; ++k) series_.emplace_back(by_rank, owners, capacity);
  std::vector<std::vector<Probe>> probes(grids_.size());
  int next_place = 0;
  for (const Index number : series_.front().own_points()) {
    const Point& point = points_[number];
    const Box local = point.cell.relative_to(grids_[point.grid]->mesh().owned());
    probes[point.grid].push_back(
        {static_cast<int>(local.x0), static_cast<int>(local.y0), next_place++});
  }
  for (const std::vector<Probe>& mine : probes) probes_.push_back(to_device("coast: probes", mine));
}

void Gauges::place(const Poi& poi) {
  std::string error = poi.index ? "the nonlinear model needs a position, not an index" : poi.error;
  for (std::size_t grid = grids_.size(); error.empty() && grid-- > 0;) {
    const io::Lattice& lattice = grids_[grid]->lattice();
    const Box cell = cell_of(poi, *grids_[grid]);
    if (!box_of(lattice.nodes).contains(cell.x0, cell.y0)) continue;
    points_.push_back({poi.name, grid, cell});
    xs_.push_back(lattice.lon(static_cast<double>(cell.x0)));
    ys_.push_back(lattice.lat(static_cast<double>(cell.y0)));
    return;
  }
  if (error.empty()) {
    error =
        fmt::format("it is outside the grid, which has {}", grids_.front()->geometry().limits());
  }
  log::warn(poi.origin.say(fmt::format("'{:.60}' is dropped: {}", poi.name, error)));
}

void Gauges::record(Index sample) {
  if (!has_series_) return;
  std::array<Recorder<float>, quantities> recorders;
  std::ranges::transform(series_, recorders.begin(), &TimeSeries<float>::recorder);
  for (std::size_t k = 0; k < grids_.size(); ++k) {
    if (std::ranges::find(points_, k, &Point::grid) == points_.end()) continue;
    Grid& grid = *grids_[k];
    grid.fill_ghosts();
    for_each_index("coast: sample", static_cast<Index>(probes_[k].size()),
                   TakeSample{probes_[k].data(), grid.view(), recorders, sample,
                              grid.model().sea_level, grid.model().wet_depth});
  }
}

std::vector<Variable> Gauges::variables(Index samples) {
  if (points_.empty()) return {};
  std::vector<std::string> names;
  names.reserve(points_.size());
  for (const Point& point : points_) names.push_back(point.name);
  Axis pois = Axis::labelled(prefix_ + "poi", names);
  pois.attributes = {{"long_name", "Point of interest"}, {"names", join(names, " ")}};
  const Axis time{.name = prefix_ + "poi_time",
                  .units = "s",
                  .size = samples,
                  .centre = [step = interval_](Index k) { return step * static_cast<double>(k); },
                  .attributes = {{"long_name", "Time since the start"}}};
  const bool cartesian = grids_.front()->model().cartesian;
  const bool is_root = grids_.front()->mesh().comm.is_root();
  const auto list = [&](const char* name, const char* units, const char* description,
                        std::vector<double>& values) {
    return Variable{prefix_ + name,  units, description, {pois}, Slab::replicated(values, is_root),
                    Variable::result};
  };
  const char* const centre = "Centre of the point's cell";
  std::vector<Variable> all{
      cartesian ? list("poi_x", "m", centre, xs_) : list("poi_lon", "degrees_east", centre, xs_),
      cartesian ? list("poi_y", "m", centre, ys_) : list("poi_lat", "degrees_north", centre, ys_)};
  for (int k = 0; k < quantities && has_series_; ++k) {
    const auto [name, units, description] = series_names.at(k);
    all.push_back(series_[k].variable(prefix_ + name, units, description, time, pois));
    all.back().attributes = {{"coordinates", all[0].name + " " + all[1].name}};
  }
  if (has_extremes_) {
    all.push_back(list("poi_ssh_max", "m", "Highest water level", peaks_));
    all.push_back(list("poi_arrival_time", "s", "Arrival of the first wave", arrivals_));
  }
  return all;
}

void Gauges::restore(const SavedState& saved) {
  for (int k = 0; k < quantities && has_series_; ++k) {
    series_[k].restore(saved, prefix_ + series_names.at(k).name);
  }
}

std::vector<Results::Record> Gauges::table(Index samples) {
  struct Extremes {
    double bed;
    double arrival;
    double peak;
    double speed;
  };
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  const HostArray<float> u = series_[east_velocity].own_samples(0, samples);
  const HostArray<float> v = series_[north_velocity].own_samples(0, samples);
  std::vector<Extremes> mine;
  for (const Index number : series_.front().own_points()) {
    const Point& point = points_[number];
    const Grid& grid = *grids_[point.grid];
    const auto value = [&](const Field<float>& field) {
      return is_allocated(field) ? copy_to_host<float>(field.slab(point.cell)).values[0] : unknown;
    };
    double speed = unknown;
    for (Index sample = 0, place = std::ssize(mine); sample < samples; ++sample) {
      speed = std::fmax(speed, std::hypot(u(place, sample), v(place, sample)));
    }
    const State& state = grid.state();
    mine.push_back({value(state.bed) + grid.model().sea_level, value(state.arrival),
                    value(state.peak), speed});
  }
  const bool cartesian = grids_.front()->model().cartesian;
  std::vector<Results::Record> rows;
  has_extremes_ = true;
  for (const Extremes& extremes : series_.front().in_point_order(mine)) {
    const std::size_t k = rows.size();
    peaks_.push_back(extremes.peak);
    arrivals_.push_back(extremes.arrival);
    rows.push_back({{"name", points_[k].name},
                    {cartesian ? "x" : "lon", xs_[k]},
                    {cartesian ? "y" : "lat", ys_[k]},
                    {"bed", extremes.bed},
                    {"arrival_time", extremes.arrival},
                    {"ssh_max", extremes.peak},
                    {"speed_max", extremes.speed}});
    if (!grids_.back()->name().empty())
      rows.back().emplace_back("grid", grids_[points_[k].grid]->name());
  }
  return rows;
}

}  // namespace miniapp::easywave::coast
