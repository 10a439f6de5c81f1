#include "easywave/source/uplift.hpp"

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/source/okada.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {
namespace {

struct PlacedFault : Okada {
  PlacedFault() = default;
  explicit PlacedFault(const Fault& fault) : Okada(fault), region(region_around({fault})) {}

  Region region;
};

/// The half-space is linear, so the faults superpose: uplift(node) = Σ u_z(fault, node).
struct FaultsAtNodes {
  /// Nodes are counted along the rows.
  [[nodiscard]] KOKKOS_FUNCTION double uplift(Index fault, Index node) const {
    const io::Lattice& lattice = sampling.lattice;
    const Index row = node / lattice.nodes.x;
    const double lon = lattice.lon(static_cast<double>(node % lattice.nodes.x));
    const double lat = lattice.lat(static_cast<double>(row));
    if (sampling.own_regions && !faults[fault].region.contains(lon, lat)) return 0;
    if (!sampling.cell_means) return faults[fault].uplift_at(lon, lat);
    return faults[fault].mean_uplift({lon, lat, lattice.lon_step, lattice.lat_step});
  }

  [[nodiscard]] KOKKOS_FUNCTION double total(Index node) const {
    double sum = 0;
    for (Index fault = 0; fault < count; ++fault) sum += uplift(fault, node);
    return sum;
  }

  const PlacedFault* faults;
  Index count;
  Sampling sampling;
};

std::vector<double> totals_on_device(const std::vector<PlacedFault>& faults,
                                     const Sampling& sampling, Index first, Index count) {
  const auto stored = to_device("easywave: faults", faults);
  const FaultsAtNodes field{stored.data(), std::ssize(faults), sampling};
  const Kokkos::View<double*, MemorySpace> totals("easywave: uplift", count);
  for_each_index(
      "easywave: Okada", count, KOKKOS_LAMBDA(Index k) { totals(k) = field.total(first + k); });
  return to_host(totals);
}

/// Computes table(phase, node) = Σ share(fault, phase)·u_z(fault, node), with a row for each phase.
std::vector<double> phases_at(const std::vector<Index>& nodes, Index phases,
                              const FaultsAtNodes& field, const Rupture::Slip* slips) {
  const auto numbers = to_device("easywave: moved nodes", nodes);
  const Index count = std::ssize(nodes);
  const Kokkos::View<double*, MemorySpace> table("easywave: phases", phases * count);
  for_each_index(
      "easywave: Okada by phase", count, KOKKOS_LAMBDA(Index k) {
        for (Index fault = 0; fault < field.count; ++fault) {
          const Rupture::Slip slip = slips[fault];
          const double uplift = field.uplift(fault, numbers(k));
          for (Index phase = slip.first; phase <= slip.last && phase < phases; ++phase) {
            table(phase * count + k) += slip.share(phase) * uplift;
          }
        }
      });
  return to_host(table);
}

}  // namespace

std::vector<double> uplift_of(const std::vector<Fault>& faults, const Sampling& sampling,
                              const Communicator& comm, Processor processor) {
  const std::vector<Index> cuts = even_cuts(box_of(sampling.lattice.nodes).cells(), comm.size());
  const Index first = cuts[comm.rank()];
  const Index count = cuts[comm.rank() + 1] - first;
  const std::vector<PlacedFault> okadas(faults.begin(), faults.end());
  if (processor == Processor::device) {
    return comm.all_gather(totals_on_device(okadas, sampling, first, count));
  }
  const FaultsAtNodes field{okadas.data(), std::ssize(okadas), sampling};
  std::vector<double> totals(count);
  for (Index k = 0; k < count; ++k) totals[k] = field.total(first + k);
  return comm.all_gather(totals);
}

std::vector<Patch> uplift_by_phase(const std::vector<Fault>& faults, const Rupture& rupture,
                                   const Sampling& sampling, const std::vector<double>& total,
                                   const Box& nodes) {
  const auto okadas =
      to_device("easywave: faults", std::vector<PlacedFault>(faults.begin(), faults.end()));
  const auto slips = to_device("easywave: slips", rupture.slips());
  const Index phases = std::ssize(rupture.phases());
  const Index columns = sampling.lattice.nodes.x;
  std::vector<Patch> patches(phases, {nodes, std::vector<float>(nodes.cells())});
  // A GPU needs a large table (64 MiB) to fill its threads, while a CPU's (2 MiB) should stay in
  // cache.
  constexpr Index values_in_band = Index{1} << (on_gpu ? 23 : 18);
  for (const Box& band : bands_of(nodes, 1 + values_in_band / (phases + 1))) {
    std::vector<Index> moved;
    for (Index y = band.y0; y < band.y1; ++y) {
      for (Index x = band.x0; x < band.x1; ++x) {
        if (total[y * columns + x] != 0) moved.push_back(y * columns + x);
      }
    }
    const std::vector<double> table =
        phases_at(moved, phases, {okadas.data(), std::ssize(faults), sampling}, slips.data());
    auto value = table.begin();
    for (Patch& patch : patches) {
      for (const Index node : moved) {
        patch(node % columns, node / columns) = static_cast<float>(*value++);
      }
    }
  }
  return patches;
}

}  // namespace miniapp::easywave
