#include "easywave/ocean/time_step.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <miniapp/plugin.hpp>

#include "easywave/earth.hpp"
#include "easywave/keys.hpp"
#include "easywave/ocean/coefficients.hpp"

namespace miniapp::easywave {
namespace {

/// One of the four faces of a node.
struct Face {
  /// The node beyond it.
  Index x;
  Index y;
  /// The sum of the two nodes' depths, or 0 if it is closed.
  float depth;
  /// Its share of the node's row in the wave operator. Stability needs a sum below 2.
  float stiffness;
  /// Of its flux, in m²/s.
  float unit;
};

std::array<Face, 4> faces_of(const Patch& depth, Index x, Index y, const Row& row) {
  const auto face = [&](Index to_x, Index to_y, float fall, float unit) {
    const bool is_open = depth.box.contains(to_x, to_y) && is_sea(depth(to_x, to_y));
    const float water = is_open ? depth(x, y) + depth(to_x, to_y) : 0;
    return Face{to_x, to_y, water, fall * water, unit};
  };
  return {face(x - 1, y, row.east, row.m_unit), face(x + 1, y, row.east, row.m_unit),
          face(x, y - 1, row.south, row.n_unit), face(x, y + 1, row.north, row.n_unit)};
}

/// The part of a face's flux that easyWave's rule, at an edge node of this depth, takes back in one
/// step. It does so explicitly, so that more than 2 overshoots and grows.
double edge_damping(const Face& face, float depth) {
  return face.depth * face.unit / std::sqrt(gravity * depth);
}

/// Whether easyWave's rule can grow between this inner node and the edge nodes beside it.
bool grows_across_edge(const std::array<Face, 4>& faces, const Patch& depth, const Box& inner) {
  double stiffness = 0;
  for (const Face& face : faces) {
    // A face to the edge counts half, as no water is stored beyond; damping lessens its inertia.
    const bool is_plain = face.depth == 0 || inner.contains(face.x, face.y);
    const double inertia = is_plain ? 1 : 2 - edge_damping(face, depth(face.x, face.y));
    if (inertia <= 0) return true;
    stiffness += face.stiffness / inertia;
  }
  return stiffness >= 2;
}

/// Whether it can grow between this edge node and the fluxes along the edge. It takes their mean
/// with either sign, so it damps and drives them by turns.
bool grows_along_edge(const std::array<Face, 4>& faces, float depth, const Box& inner) {
  double damping = 0;
  for (const Face& face : faces) {
    if (!inner.contains(face.x, face.y)) damping += edge_damping(face, depth) / 2;
  }
  return damping >= 1;
}

/// The first node, counted along the rows, at which easyWave's rule can grow from step to step;
/// infinity if there is none. Collective.
double first_shoal(const Patch& depth, const io::Lattice& lattice, double time_step, bool shift,
                   const Decomposition& mesh) {
  const Box owned = mesh.owned();
  const Box inner = inner_nodes(lattice.nodes, mesh.periodic.x);
  const Box far_from_edges = inner.grown(-1);
  double first = std::numeric_limits<double>::infinity();
  for (Index y = owned.y0; y < owned.y1; ++y) {
    const Row row = row_coefficients(lattice, y, time_step, shift);
    for (Index x = owned.x0; x < owned.x1; ++x) {
      if (far_from_edges.contains(x, y) || !is_sea(depth(x, y))) continue;
      const std::array<Face, 4> faces = faces_of(depth, x, y, row);
      const bool grows = inner.contains(x, y) ? grows_across_edge(faces, depth, inner)
                                              : grows_along_edge(faces, depth(x, y), inner);
      if (grows) first = std::min(first, static_cast<double>(y * lattice.nodes.x + x));
    }
  }
  return mesh.comm.min(first);
}

}  // namespace

StepLimits::StepLimits(Parameters parameters, const io::Lattice& lattice)
    : parameters_(std::move(parameters)), lattice_(lattice) {}

void StepLimits::include(const Patch& depth, const Box& nodes) {
  const bool shift = parameters_.flag("model.latitude_shift");
  for (Index y = nodes.y0; y < nodes.y1; ++y) {
    const Row row = row_coefficients(lattice_, y, 1, shift);
    float deepest = 0;
    float stiffest = 0;
    for (Index x = nodes.x0; x < nodes.x1; ++x) {
      if (!is_sea(depth(x, y))) continue;
      deepest = std::max(deepest, depth(x, y));
      float stiffness = 0;
      for (const Face& face : faces_of(depth, x, y, row)) stiffness += face.stiffness;
      stiffest = std::max(stiffest, stiffness);
    }
    if (deepest == 0) continue;
    const double width = lattice_.lon_step * std::abs(std::cos(radians(lattice_.lat(y))));
    const double shorter_side = metres_per_degree * std::min(width, lattice_.lat_step);
    cfl_ = std::min(cfl_, 0.8 * shorter_side / std::sqrt(gravity * deepest));
    frequency_ = std::max(frequency_, std::sqrt(2 * double{stiffest}));
  }
}

void StepLimits::join(const Communicator& comm) {
  cfl_ = comm.min(cfl_);
  frequency_ = comm.max(frequency_);
}

double StepLimits::stable() const {
  if (!parameters_.flag("model.coriolis")) return 2 / frequency_;
  const double poleward = std::max(-lattice_.south, lattice_.north()) + lattice_.lat_step;
  return 2 / (frequency_ + 2 * earth_rotation * std::sin(radians(std::min(poleward, 90.0))));
}

double StepLimits::wanted() const {
  if (parameters_.has("time.step")) return parameters_.real("time.step");
  for (const double step : {15, 10, 5, 2}) {
    if (step < std::min(cfl_, stable())) return step;
  }
  return 1;
}

double StepLimits::checked() const {
  const Origin grid{parameters_.text("grid.file")};
  if (std::isinf(cfl_)) {
    throw InputError(grid, "the grid has no sea; heights below sea level must be negative");
  }
  if (parameters_.has("time.step")) {
    if (wanted() < stable()) return wanted();
    parameters_.refuse(
        "time.step", fmt::format("is unstable: on this grid it must be below {:.4g} s", stable()));
  }
  const double limit = std::min(cfl_, stable());
  if (wanted() < limit) return wanted();
  throw InputError(grid, fmt::format("the grid needs steps below {:.3g} s; give such a step, thin "
                                     "the grid, or crop it further from the poles",
                                     limit));
}

EdgeRules EdgeRules::choose(const Parameters& parameters, const Patch& depth,
                            const io::Lattice& lattice, double time_step,
                            const Decomposition& mesh) {
  const std::string rule = edge_rule(parameters);
  if (rule == "flather") return {};
  const double shoal =
      first_shoal(depth, lattice, time_step, parameters.flag("model.latitude_shift"), mesh);
  if (rule == "easywave") return {std::numeric_limits<Index>::max(), std::isfinite(shoal)};
  if (std::isfinite(shoal)) {
    const Index x = static_cast<Index>(shoal) % lattice.nodes.x;
    const Index y = static_cast<Index>(shoal) / lattice.nodes.x;
    log::warn(
        fmt::format("the open edges follow Flather's rule, since easyWave's is not stable "
                    "with this step over the shoal near longitude {:g}, latitude {:g}",
                    lattice.lon(x), lattice.lat(y)));
    return {};
  }
  // Over any relief, the fluxes along easyWave's edges can also feed on their own, but slowly: in
  // a survey of real regions that took two days or more. A tsunami crosses any ocean sooner.
  constexpr double trusted_seconds = 36 * 3600;
  return {std::llround(trusted_seconds / time_step) + 1};
}

}  // namespace miniapp::easywave
