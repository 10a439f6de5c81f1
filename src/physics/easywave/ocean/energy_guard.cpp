#include "easywave/ocean/energy_guard.hpp"

#include <algorithm>
#include <utility>

#include <miniapp/device.hpp>

namespace miniapp::easywave {
namespace {

/// A doubling is far more than rounding can cause, yet exponential growth reaches it early.
constexpr double most_growth = 2;
/// Changes below this fraction of the source's energy are ignored. In a nearly calm sea, `ssh.zero`
/// and the jumps of easyWave's boundary condition make the energy fluctuate.
constexpr double noise_floor = 1e-3;

constexpr const char* lowest_name = "lowest_energy";

/// A check costs two steps on a CPU, so one in 256 steps adds under 1 %. On a GPU it also drains
/// the stream, and is made a quarter as often. Only a boundary that may blow up within a few steps
/// justifies frequent checks.
Index steps_between_checks(const BoundarySchedule& boundaries) {
  if (boundaries.may_blow_up) return 16;
  return device::is_gpu() ? 1024 : 256;
}

/// Bounds the energy that the source supplies. √E is a norm, so by the triangle inequality √E ≤ Σ
/// √E(uplift), summed over the steps of the rupture.
double energy_bound(const Bathymetry& bathymetry, const Rupture& rupture,
                    const std::vector<Patch>& uplifts, const Communicator& comm) {
  std::vector<ReproducibleSum> energies(uplifts.size());
  for (std::size_t k = 0; k < uplifts.size(); ++k) {
    const Patch& uplift = uplifts[k];
    std::vector<double> terms(uplift.box.width());
    for (Index y = uplift.box.y0; y < uplift.box.y1; ++y) {
      const double area = row_coefficients(bathymetry.lattice, y, 1, false).area();
      for (Index x = uplift.box.x0; x < uplift.box.x1; ++x) {
        const double height = is_sea(bathymetry.depth(x, y)) ? uplift(x, y) : 0;
        terms[x - uplift.box.x0] = area * height * height;
      }
      energies[k].add(terms.data(), static_cast<int>(terms.size()));
    }
  }
  comm.sum(std::span(energies));
  double norm = 0;
  for (std::size_t k = 0; k < energies.size(); ++k) {
    const auto [first, end] = rupture.phases()[k];
    norm += static_cast<double>(end - first) * std::sqrt(static_cast<double>(energies[k]));
  }
  return norm * norm;
}

}  // namespace

EnergyGuard::EnergyGuard(const Bathymetry& bathymetry, Decomposition mesh, const Rupture& rupture,
                         const std::vector<Patch>& uplifts)
    : grid_(bathymetry.lattice),
      mesh_(std::move(mesh)),
      supplied_(energy_bound(bathymetry, rupture, uplifts, mesh_.comm)),
      easywave_steps_(bathymetry.boundaries.easywave_steps),
      interval_(steps_between_checks(bathymetry.boundaries)),
      lowest_{supplied_} {}

double EnergyGuard::check(Ocean& ocean, Index done, double seconds) {
  const double energy = ocean.energy();
  if (std::abs(energy) <= most_growth * lowest_[0] + noise_floor * supplied_) {
    lowest_[0] = std::min(lowest_[0], std::abs(energy));
    return supplied_ > 0 ? energy / supplied_ : 0;
  }
  const Box node = ocean.most_energetic_node();
  const double growth = std::abs(energy) / lowest_[0];
  const Patch depth = ocean.fetch(Ocean::Quantity::depth, node);
  const double water = mesh_.comm.max(depth.values.empty() ? 0 : depth.values.front());
  const bool has_used_easywaves_condition = easywave_steps_ > std::max<Index>(done - interval_, 0);
  throw RunError(fmt::format(
      "the run is unstable: by minute {:.0f} the waves' energy has grown {}, most of all at "
      "longitude {:g}, latitude {:g}, in {:g} m of water. {}",
      seconds / 60, std::isfinite(growth) ? fmt::format("{:.3g} times", growth) : "without bound",
      grid_.lon(node.x0), grid_.lat(node.y0), water,
      has_used_easywaves_condition
          ? "The cause is easyWave's open boundary condition; start again with --set "
            "model.edge=flather"
          : "Either ssh.zero is too large for these waves, or they had grown already in the "
            "checkpoint from which the run was resumed"));
}

Variable EnergyGuard::variable() {
  return {lowest_name,
          "m2",
          "Least energy since the sea floor moved, scaled",
          {Axis::counting("one", 1)},
          Slab::replicated(lowest_, mesh_.comm.is_root()),
          Variable::checkpoint};
}

void EnergyGuard::restore(const SavedState& saved) {
  try {
    lowest_ = saved.read_list<double>(lowest_name);
  } catch (const InputError&) {
    // A checkpoint may lack this variable, and the source's bound then takes its place.
    allow_rise();
  }
}

}  // namespace miniapp::easywave
