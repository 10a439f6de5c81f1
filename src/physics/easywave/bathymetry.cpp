#include "physics/easywave/bathymetry.hpp"

#include <algorithm>
#include <limits>

#include "physics/easywave/coefficients.hpp"
#include "physics/easywave/earth.hpp"

namespace miniapp::easywave {
namespace {

constexpr float land = std::numeric_limits<float>::quiet_NaN();

/// The longest steps, in seconds.
struct StepLimits {
  /// easyWave's rule: the fastest wave crosses 0.8 of a cell.
  double customary = std::numeric_limits<double>::infinity();
  /// No wave can grow below this: it bounds the eigenvalues by the sums of the operator's rows.
  double stable = std::numeric_limits<double>::infinity();
};

StepLimits step_limits(const Patch& depth, const Box& owned, const io::Lattice& lattice,
                       bool latitude_shift) {
  const auto face = [&](float here, Index x, Index y) {
    const float sum = depth.box.contains(x, y) ? here + depth(x, y) : land;
    return is_sea(sum) ? sum : 0;
  };
  StepLimits limits;
  for (Index y = owned.y0; y < owned.y1; ++y) {
    const Row row = row_coefficients(lattice, y, 1, latitude_shift);
    float deepest = 0;
    float stiffest = 0;
    for (Index x = owned.x0; x < owned.x1; ++x) {
      const float here = depth(x, y);
      if (!is_sea(here)) continue;
      deepest = std::max(deepest, here);
      stiffest = std::max(stiffest, row.east * (face(here, x - 1, y) + face(here, x + 1, y)) +
                                        row.north * face(here, x, y + 1) +
                                        row.south * face(here, x, y - 1));
    }
    if (deepest == 0) continue;
    const double shorter_side =
        metres_per_degree *
        std::min(lattice.lon_step * std::abs(std::cos(radians(lattice.lat(y)))), lattice.lat_step);
    limits.customary =
        std::min(limits.customary, 0.8 * shorter_side / std::sqrt(gravity * deepest));
    limits.stable = std::min(limits.stable, std::sqrt(2 / double{stiffest}));
  }
  return limits;
}

double choose_step(const Parameters& parameters, const StepLimits& limits) {
  if (std::isinf(limits.customary)) {
    throw InputError({parameters.text("grid.file")},
                     "the grid has no sea; heights below sea level must be negative");
  }
  if (parameters.has("time.step")) {
    if (parameters.real("time.step") < limits.stable) return parameters.real("time.step");
    parameters.refuse(
        "time.step",
        fmt::format("is unstable: on this grid it must be below {:.4g} s", limits.stable));
  }
  const double limit = std::min(limits.customary, limits.stable);
  for (const double step : {15, 10, 5, 2, 1}) {
    if (step < limit) return step;
  }
  throw InputError({parameters.text("grid.file")},
                   fmt::format("the grid needs steps below {:.3g} s; give such a step, thin the "
                               "grid, or crop it further from the poles",
                               limit));
}

/// An open edge needs water behind it.
void close_edges_behind_land(Patch& depth, const Extent& nodes, bool is_periodic) {
  const auto close = [&](Index x, Index y, Index dx, Index dy) {
    if (!depth.box.contains(x, y) || !depth.box.contains(x + dx, y + dy)) return;
    if (!is_sea(depth(x + dx, y + dy))) depth(x, y) = land;
  };
  for (Index x = depth.box.x0; x < depth.box.x1; ++x) {
    close(x, 0, 0, 1);
    close(x, nodes.y - 1, 0, -1);
  }
  for (Index y = depth.box.y0; y < depth.box.y1 && !is_periodic; ++y) {
    close(0, y, 1, 0);
    close(nodes.x - 1, y, -1, 0);
  }
}

}  // namespace

Partition split_by_sea(const Parameters& parameters, const Extent& nodes, const Split& split,
                       const Communicator& comm) {
  if (split == Split{}) return {nodes, split};
  // Land is not free: it shares tiles with the sea, and takes memory.
  constexpr double land_cost = 0.25;
  constexpr Index rows_sampled = 512;
  const std::vector<Index> bands = even_cuts(nodes.y, std::min(nodes.y, rows_sampled));
  const std::vector<Index> shares = even_cuts(std::ssize(bands) - 1, comm.size());
  std::vector<double> columns(nodes.x);
  std::vector<double> rows(nodes.y);
  comm.share_failure([&] {
    const Relief relief(parameters);
    for (Index band = shares[comm.rank()]; band < shares[comm.rank() + 1]; ++band) {
      const Index y = (bands[band] + bands[band + 1]) / 2;
      const std::vector<float> heights = relief.window().read({0, nodes.x, y, y + 1});
      double row = 0;
      for (Index x = 0; x < nodes.x; ++x) {
        const double cost = heights[x] > 0 ? land_cost : 1;
        columns[x] += cost;
        row += cost;
      }
      std::fill(rows.begin() + bands[band], rows.begin() + bands[band + 1], row);
    }
  });
  comm.sum(std::span(columns));
  comm.sum(std::span(rows));
  return {weighted_cuts(columns, split.x), weighted_cuts(rows, split.y)};
}

Bathymetry::Bathymetry(const Parameters& parameters, const Decomposition& mesh) {
  const Communicator& comm = mesh.comm;
  const Box owned = mesh.owned();
  const Index beyond = mesh.periodic.x ? 1 : 0;
  const Box all{-beyond, mesh.cells().x + beyond, 0, mesh.cells().y};
  if (!owned.empty()) depth.box = owned.grown(1).clipped_to(all);
  comm.share_failure([&] {
    const Relief relief(parameters);
    lattice = relief.window().lattice();
    depth.values = relief.window().read(depth.box);
  });
  review_markers(parameters, depth, owned, comm);
  const auto least = static_cast<float>(parameters.real("grid.min_depth"));
  for (float& value : depth.values) value = value > 0 ? land : std::max(-value, least);

  const StepLimits mine =
      step_limits(depth, owned, lattice, parameters.flag("model.latitude_shift"));
  time_step = choose_step(parameters, {comm.min(mine.customary), comm.min(mine.stable)});
  close_edges_behind_land(depth, mesh.cells(), mesh.periodic.x);
}

}  // namespace miniapp::easywave
