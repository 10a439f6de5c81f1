#include "easywave/gauges/records.hpp"

#include <algorithm>
#include <utility>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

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
                 Decomposition mesh)
    : pois_(std::move(pois)),
      timetable_(timetable),
      mesh_(std::move(mesh)),
      owned_(mesh_.comm.size()) {
  const std::vector<Poi>& placed = pois_.placed;
  for (Index k = 0; k < std::ssize(placed); ++k) {
    owned_[mesh_.partition.owners(placed[k].node()).front()].push_back(k);
  }
  for (std::vector<Index>& numbers : owned_) {
    std::stable_sort(numbers.begin(), numbers.end(),
                     [&](Index a, Index b) { return placed[a].y < placed[b].y; });
  }
  const double interval = parameters.real("pois.interval");
  if (placed.empty() || interval == 0) return;
  every_ = timetable.steps_in(interval);
  constexpr double most_values = 1 << 30;
  if (static_cast<double>(samples_after(timetable.steps)) * placed.size() > most_values) {
    parameters.refuse("pois.interval",
                      fmt::format("makes more than the limit of {:.0f} values", most_values));
  }
  if (std::abs(seconds_between_samples() / interval - 1) < Timetable::rounding) return;
  log::warn(fmt::format("points are sampled every {:g} s, since {:g} s is no multiple of the step",
                        seconds_between_samples(), interval));
}

void Records::install(OceanSetup& setup) {
  arrival_threshold_ = setup.arrival_threshold;
  const std::vector<Index>& mine = owned_[mesh_.comm.rank()];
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
  if (every_ == 0) return;
  setup.steps_between_samples = every_;
  setup.samples = samples_after(timetable_.steps);
  if (mesh_.comm.is_root()) table_.reserve(setup.samples * pois_.placed.size());
  for (const Index number : mine) {
    const Poi& poi = pois_.placed[number];
    const Box local = poi.node().relative_to(mesh_.owned());
    setup.gauges.push_back(
        {static_cast<int>(local.x0), static_cast<int>(local.y0), static_cast<float>(poi.gain())});
  }
}

Index Records::samples_after(Index steps) const {
  return every_ > 0 ? ceil_divide(steps, every_) : 0;
}

std::span<float> Records::series(const Ocean& ocean, Index samples) {
  const Index count = std::ssize(pois_.placed);
  const bool is_root = mesh_.comm.is_root();
  if (is_root) table_.resize(samples * count);
  device::fence();
  for (const Box& band : bands_of({0, count, gathered_, samples})) {
    io::HostCopy copy(ocean.series(band.y0, band.y1));
    const auto* mine = static_cast<const float*>(copy.slab().first);
    const std::vector<float> by_rank =
        mesh_.comm.gather(std::vector<float>(mine, mine + copy.slab().box.cells()));
    if (!is_root) continue;
    auto value = by_rank.begin();
    for (const std::vector<Index>& numbers : owned_) {
      for (Index sample = band.y0; sample < band.y1; ++sample) {
        for (const Index number : numbers) table_[sample * count + number] = *value++;
      }
    }
  }
  gathered_ = samples;
  return table_;
}

void Records::restore_series(const Ocean& ocean, const SavedState& saved) const {
  for (const Box& band : bands_of({0, std::ssize(pois_.placed), 0, samples_after(saved.step())})) {
    Patch table{band, std::vector<float>(band.cells())};
    saved.read("poi_ssh", Slab::of(band, table.values.data(), band.width()));
    io::HostCopy copy(ocean.series(band.y0, band.y1));
    auto* value = static_cast<float*>(copy.slab().first);
    for (Index sample = band.y0; sample < band.y1; ++sample) {
      for (const Index number : owned_[mesh_.comm.rank()]) *value++ = table(number, sample);
    }
    copy.store();
  }
}

std::vector<Records::Extremes> Records::extremes(const Ocean& ocean) const {
  return gathered(own_extremes(ocean));
}

std::vector<Records::Extremes> Records::final_extremes(const Ocean& ocean,
                                                       const Rupture& rupture) const {
  std::vector<Extremes> mine = own_extremes(ocean);
  if (floors_.empty()) return gathered(mine);
  const Index samples = samples_after(timetable_.steps);
  io::HostCopy copy(ocean.series(0, samples));
  const auto* series = static_cast<const float*>(copy.slab().first);
  for (const auto& [k, uplifts] : floors_) {
    Extremes& point = mine[k];
    point.floor = rupture.uplift_until(timetable_.steps - 1, uplifts);
    const double gain = pois_.placed[owned_[mesh_.comm.rank()][k]].gain();
    for (Index sample = 0; sample < samples; ++sample) {
      const Index step = sample * every_;
      const bool is_still = rupture.next_motion(step) >= timetable_.steps;
      const double height = series[sample * std::ssize(mine) + k] / gain -
                            (is_still ? point.floor : rupture.uplift_until(step, uplifts));
      point.relative_peak = std::fmax(point.relative_peak, gain * height);
      if (std::abs(height) <= arrival_threshold_) continue;
      point.relative_arrival = std::fmin(point.relative_arrival, timetable_.seconds(step));
    }
  }
  return gathered(mine);
}

std::vector<Records::Extremes> Records::own_extremes(const Ocean& ocean) const {
  std::vector<Extremes> mine;
  for (const Index number : owned_[mesh_.comm.rank()]) {
    const Poi& poi = pois_.placed[number];
    mine.push_back({ocean.fetch(Ocean::Quantity::arrival, poi.node()).values[0],
                    ocean.fetch(Ocean::Quantity::peak, poi.node()).values[0] * poi.gain()});
  }
  return mine;
}

std::vector<Records::Extremes> Records::gathered(const std::vector<Extremes>& mine) const {
  const std::vector<Extremes> by_rank = mesh_.comm.gather(mine);
  if (!mesh_.comm.is_root()) return {};
  std::vector<Extremes> all(by_rank.size());
  auto next = by_rank.begin();
  for (const std::vector<Index>& numbers : owned_) {
    for (const Index number : numbers) all[number] = *next++;
  }
  return all;
}

}  // namespace miniapp::easywave
