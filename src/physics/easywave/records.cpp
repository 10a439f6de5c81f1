#include "physics/easywave/records.hpp"

#include <algorithm>
#include <utility>

#include "core/log.hpp"
#include "io/host_copy.hpp"

namespace miniapp::easywave {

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

void Records::install(OceanSetup& setup) const {
  if (every_ == 0) return;
  setup.steps_between_samples = every_;
  setup.samples = samples_after(timetable_.steps);
  for (const Index number : owned_[mesh_.comm.rank()]) {
    const Poi& poi = pois_.placed[number];
    const Box local = poi.node().relative_to(mesh_.owned());
    setup.gauges.push_back(
        {static_cast<int>(local.x0), static_cast<int>(local.y0), static_cast<float>(poi.gain())});
  }
}

Index Records::samples_after(Index steps) const {
  return every_ > 0 ? ceil_divide(steps, every_) : 0;
}

std::vector<float> Records::series(const Ocean& ocean, Index samples) const {
  if (samples == 0) return {};
  device::fence();
  io::HostCopy copy(ocean.series(samples));
  const auto* mine = static_cast<const float*>(copy.slab().first);
  const std::vector<float> by_rank =
      mesh_.comm.gather(std::vector<float>(mine, mine + copy.slab().box.cells()));
  if (!mesh_.comm.is_root()) return {};
  std::vector<float> table(by_rank.size());
  auto value = by_rank.begin();
  for (const std::vector<Index>& numbers : owned_) {
    for (Index sample = 0; sample < samples; ++sample) {
      for (const Index number : numbers)
        table[sample * std::ssize(pois_.placed) + number] = *value++;
    }
  }
  return table;
}

void Records::restore_series(const Ocean& ocean, const SavedState& saved) const {
  const Box all{0, std::ssize(pois_.placed), 0, samples_after(saved.step())};
  if (all.empty()) return;
  std::vector<float> table(all.cells());
  saved.read("poi_ssh", Slab::of(all, table.data(), all.width()));
  io::HostCopy copy(ocean.series(all.height()));
  auto* value = static_cast<float*>(copy.slab().first);
  for (Index sample = 0; sample < all.height(); ++sample) {
    for (const Index number : owned_[mesh_.comm.rank()]) {
      *value++ = table[sample * all.width() + number];
    }
  }
  copy.store();
}

std::vector<Records::Extremes> Records::extremes(const Ocean& ocean) const {
  std::vector<Extremes> mine;
  for (const Index number : owned_[mesh_.comm.rank()]) {
    const Poi& poi = pois_.placed[number];
    mine.push_back({ocean.fetch(Ocean::Quantity::arrival, poi.node()).values[0],
                    ocean.fetch(Ocean::Quantity::peak, poi.node()).values[0] * poi.gain()});
  }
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
