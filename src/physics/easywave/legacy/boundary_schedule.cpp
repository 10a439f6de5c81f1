#include "easywave/legacy/boundary_schedule.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include "easywave/earth.hpp"
#include "easywave/keys.hpp"
#include "easywave/ocean/faces.hpp"

namespace miniapp::easywave {
namespace {

/// Returns the fraction of a face's flux that easyWave's condition removes in one step, at a
/// boundary node of this depth. The damping is explicit, so a value above 2 overshoots and grows.
double boundary_damping(const Face& face, float depth) {
  return face.depth * face.unit / std::sqrt(gravity * depth);
}

/// Tests whether a mode can grow between this interior node and the boundary nodes beside it.
bool grows_across_boundary(const std::array<Face, 4>& faces, const Patch& depth,
                           const Box& interior) {
  double stiffness = 0;
  for (const Face& face : faces) {
    // A face to the boundary counts half, since no water is stored beyond it, and the damping
    // lowers its effective inertia.
    const bool is_ordinary = face.depth == 0 || interior.contains(face.x, face.y);
    const double inertia = is_ordinary ? 1 : 2 - boundary_damping(face, depth(face.x, face.y));
    if (inertia <= 0) return true;
    stiffness += face.stiffness / inertia;
  }
  return stiffness >= 2;
}

/// Tests whether a mode can grow between this boundary node and the fluxes along the boundary. The
/// condition takes their mean with either sign, so it damps and drives them by turns.
bool grows_along_boundary(const std::array<Face, 4>& faces, float depth, const Box& interior) {
  double damping = 0;
  for (const Face& face : faces) {
    if (!interior.contains(face.x, face.y)) damping += boundary_damping(face, depth) / 2;
  }
  return damping >= 1;
}

/// Returns the row-major index of the first node at which easyWave's condition can grow from step
/// to step, or infinity if there is none. Collective.
double first_shoal(const Patch& depth, const io::Lattice& lattice, double time_step, bool shift,
                   const Decomposition& mesh) {
  const Box owned = mesh.owned();
  const Box interior = interior_nodes(lattice.nodes, mesh.periodic.x);
  const Box far_from_boundaries = interior.grown(-1);
  double first = std::numeric_limits<double>::infinity();
  for (Index y = owned.y0; y < owned.y1; ++y) {
    const RowCoefficients row = row_coefficients(lattice, y, time_step, shift);
    for (Index x = owned.x0; x < owned.x1; ++x) {
      if (far_from_boundaries.contains(x, y) || !is_sea(depth(x, y))) continue;
      const std::array<Face, 4> faces = faces_of(depth, x, y, row);
      const bool grows = interior.contains(x, y)
                             ? grows_across_boundary(faces, depth, interior)
                             : grows_along_boundary(faces, depth(x, y), interior);
      if (grows) first = std::min(first, static_cast<double>(y * lattice.nodes.x + x));
    }
  }
  return mesh.comm.min(first);
}

}  // namespace

BoundarySchedule BoundarySchedule::choose(const Parameters& parameters, const Patch& depth,
                                          const io::Lattice& lattice, double time_step,
                                          const Decomposition& mesh) {
  const std::string condition = boundary_condition(parameters);
  if (condition == "flather") return {};
  const double shoal =
      first_shoal(depth, lattice, time_step, parameters.flag("model.latitude_shift"), mesh);
  if (condition == "easywave") return {std::numeric_limits<Index>::max(), std::isfinite(shoal)};
  if (std::isfinite(shoal)) {
    const Index x = static_cast<Index>(shoal) % lattice.nodes.x;
    const Index y = static_cast<Index>(shoal) / lattice.nodes.x;
    log::warn(fmt::format(
        "the open boundaries follow Flather's condition, since easyWave's is not stable "
        "with this step over the shoal near longitude {:g}, latitude {:g}",
        lattice.lon(x), lattice.lat(y)));
    return {};
  }
  // Over any relief, the fluxes along easyWave's boundaries can also grow by themselves, but
  // slowly: in a survey of real regions that took two days or more. A tsunami crosses any ocean
  // sooner.
  constexpr double trusted_seconds = 36 * 3600;
  return {std::llround(trusted_seconds / time_step) + 1};
}

}  // namespace miniapp::easywave
