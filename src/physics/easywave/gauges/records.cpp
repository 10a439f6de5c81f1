#include "easywave/gauges/records.hpp"

#include <algorithm>
#include <utility>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {
namespace {

/// Returns 0 for a case without a time series.
Index steps_between_samples(const Parameters& parameters, const Timetable& timetable,
                            Index points) {
  const double interval = parameters.real("pois.interval");
  if (points == 0 || interval == 0) return 0;
  const Index every = timetable.steps_in(interval);
  // The root gathers all the series, and this many floats take 4 GiB.
  constexpr Index most_values = Index{1} << 30;
  if (ceil_divide(timetable.steps, every) * points > most_values) {
    parameters.refuse("pois.interval",
                      fmt::format("makes more than the limit of {} values", most_values));
  }
  return every;
}

std::vector<SamplePoint> sample_points(const std::vector<Poi>& pois) {
  std::vector<SamplePoint> points;
  points.reserve(pois.size());
  for (const Poi& poi : pois) points.push_back({poi.x, poi.y, poi.gain()});
  return points;
}

}  // namespace

double Records::series_bytes(const Inputs& inputs, const Timetable& timetable) {
  const double interval = inputs.parameters().real("pois.interval");
  if (interval == 0) return 0;
  const io::Lattice& grid = inputs.grid();
  double points = 0;
  for (const Poi& poi : inputs.pois()) {
    const double lon = grid.own_longitude(poi.lon);
    const bool is_on_grid =
        lon >= grid.west && lon <= grid.east() && poi.lat >= grid.south && poi.lat <= grid.north();
    if (poi.error.empty() && (poi.index || is_on_grid)) ++points;
  }
  return points * sizeof(float) * ceil_divide(timetable.steps, timetable.steps_in(interval));
}

Records::Records(const Parameters& parameters, Pois pois, const Timetable& timetable,
                 const Decomposition& mesh)
    : pois_(std::move(pois)),
      timetable_(timetable),
      every_(steps_between_samples(parameters, timetable, std::ssize(pois_.placed))),
      series_(mesh, sample_points(pois_.placed), samples_after(timetable.steps),
              std::max<Index>(every_, 1)) {
  if (every_ == 0) return;
  const double interval = parameters.real("pois.interval");
  if (std::abs(seconds_between_samples() / interval - 1) < Timetable::rounding) return;
  log::warn(fmt::format("points are sampled every {:g} s, since {:g} s is no multiple of the step",
                        seconds_between_samples(), interval));
}

void Records::install(OceanSetup& setup) {
  arrival_threshold_ = setup.arrival_threshold;
  const std::vector<Index>& mine = series_.own_points();
  for (Index k = 0; k < std::ssize(mine); ++k) {
    const Poi& poi = pois_.placed[mine[k]];
    std::vector<float> floor;
    floor.reserve(setup.uplifts.size());
    for (const Patch& uplift : setup.uplifts) {
      floor.push_back(uplift.box.contains(poi.x, poi.y) && poi.depth > 0 ? uplift(poi.x, poi.y)
                                                                         : 0);
    }
    if (std::count(floor.begin(), floor.end(), 0) < std::ssize(floor)) floors_[k] = floor;
  }
  if (every_ > 0) setup.series = &series_;
}

Index Records::samples_after(Index steps) const {
  return every_ > 0 ? ceil_divide(steps, every_) : 0;
}

std::vector<Records::Extremes> Records::extremes(const Ocean& ocean) const {
  return series_.in_point_order(own_extremes(ocean));
}

std::vector<Records::Extremes> Records::final_extremes(const Ocean& ocean,
                                                       const Rupture& rupture) const {
  std::vector<Extremes> mine = own_extremes(ocean);
  if (floors_.empty()) return series_.in_point_order(mine);
  const Index samples = samples_after(timetable_.steps);
  const HostArray<float> series = series_.own_samples(0, samples);
  for (const auto& [k, uplifts] : floors_) {
    Extremes& point = mine[k];
    point.floor = rupture.uplift_until(timetable_.steps - 1, uplifts);
    const double gain = pois_.placed[series_.own_points()[k]].gain();
    for (Index sample = 0; sample < samples; ++sample) {
      const Index step = sample * every_;
      const bool is_still = rupture.next_motion(step) >= timetable_.steps;
      const double height =
          series(k, sample) / gain - (is_still ? point.floor : rupture.uplift_until(step, uplifts));
      point.relative_peak = std::fmax(point.relative_peak, gain * height);
      if (std::abs(height) <= arrival_threshold_) continue;
      point.relative_arrival = std::fmin(point.relative_arrival, timetable_.seconds(step));
    }
  }
  return series_.in_point_order(mine);
}

std::vector<Records::Extremes> Records::own_extremes(const Ocean& ocean) const {
  // One copy from a GPU takes as long as some ten thousand further values do, so many points are
  // fetched as their bounding box.
  constexpr Index values_worth_a_copy = 10'000;
  Box around;
  for (const Index number : series_.own_points()) {
    const Box node = pois_.placed[number].node();
    around = around.empty() ? node
                            : Box{std::min(around.x0, node.x0), std::max(around.x1, node.x1),
                                  std::min(around.y0, node.y0), std::max(around.y1, node.y1)};
  }
  const bool fetches_box =
      device::is_gpu() && around.cells() < values_worth_a_copy * std::ssize(series_.own_points());
  Patch arrivals;
  Patch peaks;
  std::vector<Extremes> mine;
  for (const Index number : series_.own_points()) {
    const Poi& poi = pois_.placed[number];
    if (!peaks.box.contains(poi.x, poi.y)) {
      arrivals = ocean.fetch(Ocean::Quantity::arrival, fetches_box ? around : poi.node());
      peaks = ocean.fetch(Ocean::Quantity::peak, arrivals.box);
    }
    mine.push_back({arrivals(poi.x, poi.y), peaks(poi.x, poi.y) * poi.gain()});
  }
  return mine;
}

}  // namespace miniapp::easywave
