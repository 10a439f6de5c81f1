#include "easywave/nests/two_way/growth_guard.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace miniapp::easywave::nests {
namespace {

constexpr double steps_between_checks = 64;
/// The surface and the velocities are half a step apart, so the measured energy of short waves
/// swings. The floor, a part of the first energy, passes over what rounding leaves of a calm sea.
constexpr double allowed_rise = 1.5;
constexpr double floor_share = 1e-6;

/// Returns the energy in these global cells, for unit density:
///
///     E = Σ A·[½g·(η² − max(z, 0)²) + ½h·(u² + v²)]
double energy_in(const coast::Grid& grid, const Box& cells) {
  const coast::GridView flow = grid.view();
  const Box counted = cells.relative_to(grid.mesh().owned());
  return sum_over_cells<1>(
      "nests: energy", grid.mesh(), KOKKOS_LAMBDA(int i, int j) {
        const double level = flow.surface(i, j);
        const double land = larger(flow.bed(i, j), 0.0F);
        const double speeds = flow.u(i, j) * flow.u(i, j) + flow.v(i, j) * flow.v(i, j);
        const double density =
            gravity * (level - land) * (level + land) + flow.depth(i, j) * speeds;
        return Terms<1>{counted.contains(i, j) ? flow.area(j) * density / 2 : 0};
      })[0];
}

}  // namespace

GrowthGuard::GrowthGuard(Layout layout, std::vector<coast::Grid*> grids)
    : layout_(std::move(layout)), grids_(std::move(grids)), state_(entries) {
  allow_rise();
}

void GrowthGuard::allow_rise() {
  state_[least_energy] = std::numeric_limits<double>::infinity();
  state_[first_energy] = state_[until_check] = 0;
}

void GrowthGuard::before_step(double time) {
  if (state_[until_check] == 0) {
    check(time);
    state_[until_check] = steps_between_checks;
  }
  --state_[until_check];
}

void GrowthGuard::check(double time) {
  const double now = energy();
  if (state_[first_energy] == 0) state_[first_energy] = now;
  state_[least_energy] = std::min(state_[least_energy], now);
  if (now <= allowed_rise * state_[least_energy] + floor_share * state_[first_energy]) return;
  throw CheckError(
      fmt::format("by {:g} s, the waves' energy has grown to {:.3g} times its least, "
                  "so the two-way nesting is unstable here; use model.nesting: one-way",
                  time, now / state_[least_energy]));
}

double GrowthGuard::energy() const {
  double sum = 0;
  for (std::size_t k = 0; k < grids_.size(); ++k) {
    sum += energy_in(*grids_[k], box_of(grids_[k]->mesh().cells()));
    if (k > 0) sum -= energy_in(*grids_[layout_[k].parent], layout_[k].footprint);
  }
  return sum;
}

Variable GrowthGuard::variable() {
  return {"growth_guard",
          "1",
          "The reference energies and the schedule of checks",
          {Axis::counting("guard_entry", entries)},
          Slab::replicated(state_, grids_.front()->mesh().comm.is_root()),
          Variable::checkpoint};
}

void GrowthGuard::restore(const SavedState& saved) {
  state_ = saved.read_list<double>("growth_guard");
}

}  // namespace miniapp::easywave::nests
