#include "miniapp/detail/balance/workload.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

namespace miniapp::balance {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

/// At most 256² tiles keep the all-reduce of a workload within a megabyte.
Index tile_side(const Extent& cells) {
  return std::max<Index>(ceil_divide<Index>(std::max(cells.x, cells.y), 256), 8);
}

}  // namespace

CostMap::CostMap(const Extent& cells, double cost)
    : CostMap(cells, std::max(cells.x, cells.y),
              {cost * static_cast<double>(box_of(cells).cells())}) {}

CostMap::CostMap(const Extent& cells, Index side, const std::vector<double>& costs)
    : cells_(cells),
      side_(side),
      columns_(ceil_divide(cells.x, side)),
      sums_((columns_ + 1) * (ceil_divide(cells.y, side) + 1)) {
  for (Index j = 0; j < ceil_divide(cells.y, side); ++j) {
    double in_row = 0;
    for (Index i = 0; i < columns_; ++i) {
      in_row += costs[j * columns_ + i];
      sums_[(j + 1) * (columns_ + 1) + i + 1] = sums_[j * (columns_ + 1) + i + 1] + in_row;
    }
  }
}

double CostMap::south_west_of(Index x, Index y) const {
  const auto locate = [&](Index edge, Index cells) {
    const Index tile = std::min(edge, cells - 1) / side_;
    const Index start = tile * side_;
    const Index length = std::min(side_, cells - start);
    return std::pair(tile, static_cast<double>(edge - start) / static_cast<double>(length));
  };
  const auto [i, along_x] = locate(x, cells_.x);
  const auto [j, along_y] = locate(y, cells_.y);
  const double* south = &sums_[j * (columns_ + 1) + i];
  const double* north = south + columns_ + 1;
  return (1 - along_y) * (south[0] + along_x * (south[1] - south[0])) +
         along_y * (north[0] + along_x * (north[1] - north[0]));
}

double CostMap::of(const Box& box) const {
  const Box part = box.clipped_to(box_of(cells_));
  if (part.empty()) return 0;
  return south_west_of(part.x1, part.y1) - south_west_of(part.x0, part.y1) -
         south_west_of(part.x1, part.y0) + south_west_of(part.x0, part.y0);
}

Workload::Workload(const Extent& cells)
    : cells_(cells),
      side_(tile_side(cells)),
      tiles_{ceil_divide(cells.x, side_), ceil_divide(cells.y, side_)},
      active_(tiles_.x * tiles_.y),
      dormant_(active_.size()) {}

void Workload::add(const Box& cells, double cost, State state) {
  std::vector<double>& costs = state == State::active ? active_ : dormant_;
  const Box inside = cells.clipped_to(box_of(cells_));
  if (inside.empty()) return;
  for (Index j = inside.y0 / side_; j * side_ < inside.y1; ++j) {
    for (Index i = inside.x0 / side_; i * side_ < inside.x1; ++i) {
      const Box tile = Box{0, side_, 0, side_}.shifted(i * side_, j * side_);
      costs[j * tiles_.x + i] += cost * static_cast<double>(tile.clipped_to(inside).cells());
    }
  }
}

void Workload::add_up(const Communicator& comm) {
  comm.sum(std::span(active_));
  comm.sum(std::span(dormant_));
}

double Workload::active() const { return std::accumulate(active_.begin(), active_.end(), 0.0); }

/// Runs Dijkstra's algorithm through the tiles that have dormant cells.
std::vector<double> Workload::distances_from_active() const {
  std::vector<double> distances(active_.size(), unreachable);
  using Visit = std::pair<double, Index>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> due;
  for (Index tile = 0; tile < std::ssize(active_); ++tile) {
    if (active_[tile] > 0) due.emplace(distances[tile] = 0, tile);
  }
  while (!due.empty()) {
    const auto [distance, tile] = due.top();
    due.pop();
    if (distance > distances[tile]) continue;
    const Index x = tile % tiles_.x;
    const Index y = tile / tiles_.x;
    const Box around = Box{x, x + 1, y, y + 1}.grown(1).clipped_to(box_of(tiles_));
    for (Index j = around.y0; j < around.y1; ++j) {
      for (Index i = around.x0; i < around.x1; ++i) {
        const Index next = j * tiles_.x + i;
        if (dormant_[next] == 0) continue;
        const double further = distance + std::hypot(i - x, j - y);
        if (further < distances[next]) due.emplace(distances[next] = further, next);
      }
    }
  }
  return distances;
}

CostMap Workload::forecast(double growth, const Workload* earlier) const {
  if (growth <= 0) return {cells_, side_, active_};
  const std::vector<double> distances = distances_from_active();
  const std::vector<double> before =
      earlier != nullptr ? earlier->distances_from_active() : distances;
  std::map<double, std::vector<Index>> fronts;
  for (Index tile = 0; tile < std::ssize(distances); ++tile) {
    if (dormant_[tile] == 0 || distances[tile] == unreachable) continue;
    // A front that has not moved by a whole tile may still be creeping.
    const double advance = before[tile] < unreachable ? before[tile] - distances[tile] : 0;
    fronts[distances[tile] / std::max(advance, 0.5)].push_back(tile);
  }
  std::vector<double> costs = active_;
  double woken = 0;
  for (const auto& [distance, tiles] : fronts) {
    double in_front = 0;
    for (const Index tile : tiles) in_front += dormant_[tile];
    const double time_awake = std::max(1 - (woken + in_front / 2) / growth, 0.0);
    for (const Index tile : tiles) costs[tile] += time_awake * dormant_[tile];
    woken += in_front;
  }
  return {cells_, side_, costs};
}

}  // namespace miniapp::balance
