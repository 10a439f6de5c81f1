#include "easywave/source/uplift.hpp"

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/source/okada.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {
namespace {

struct PlacedFault : Okada {
  PlacedFault() = default;
  explicit PlacedFault(const Fault& fault)
      : Okada(fault), region(region_around({fault}, own_region_margin)) {}

  Region region;
};

/// A GPU's thread takes one node. A CPU's takes a group, and gathers its quadrature points to
/// evaluate two vectors of them at a time.
constexpr int group_size = on_gpu ? 1 : 64;
constexpr int batch_size = on_gpu ? 1 : 16;

using GroupValues = Kokkos::Array<double, group_size>;

/// Sums weighted uplifts for each node of a group, in the order in which they are given.
class Quadrature {
public:
  KOKKOS_FUNCTION explicit Quadrature(const Okada& okada) : okada_(okada) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(int node, double lon, double lat, double weight) {
    node_[waiting_] = node;
    lon_[waiting_] = lon;
    lat_[waiting_] = lat;
    weight_[waiting_] = weight;
    if (++waiting_ == batch_size) evaluate();
  }

  KOKKOS_FUNCTION GroupValues sums() {
    if (waiting_ > 0) evaluate();
    return sums_;
  }

private:
  KOKKOS_FUNCTION void evaluate() {
    for (int k = 0; k < batch_size; ++k) weight_[k] *= okada_.uplift_at(lon_[k], lat_[k]);
    for (int k = 0; k < waiting_; ++k) sums_[node_[k]] += weight_[k];
    waiting_ = 0;
  }

  Okada okada_;
  Kokkos::Array<int, batch_size> node_{};
  Kokkos::Array<double, batch_size> lon_{};
  Kokkos::Array<double, batch_size> lat_{};
  Kokkos::Array<double, batch_size> weight_{};
  int waiting_ = 0;
  GroupValues sums_{};
};

/// Some of a list of nodes, which are counted along the lattice's rows.
struct Group {
  /// `node(k)` gives the kth of the `nodes` in the list.
  template <class Node>
  KOKKOS_FUNCTION Group(const io::Lattice& lattice, Index number, Index nodes, const Node& node)
      : first(number * group_size),
        size(nodes - first < group_size ? static_cast<int>(nodes - first) : group_size) {
    for (int k = 0; k < size; ++k) {
      const Index row = node(first + k) / lattice.nodes.x;
      lon[k] = lattice.lon(static_cast<double>(node(first + k) % lattice.nodes.x));
      lat[k] = lattice.lat(static_cast<double>(row));
    }
  }

  Index first;
  int size;
  GroupValues lon{};
  GroupValues lat{};
};

/// The half-space is linear, so the faults superpose: uplift(node) = Σ u_z(fault, node).
struct FaultsAtNodes {
  [[nodiscard]] KOKKOS_FUNCTION GroupValues uplift(Index number, const Group& group) const {
    const PlacedFault& fault = faults[number];
    Quadrature quadrature(fault);
    for (int k = 0; k < group.size; ++k) {
      const GridCell cell{group.lon[k], group.lat[k], sampling.lattice.lon_step,
                          sampling.lattice.lat_step};
      if (sampling.own_regions && !fault.region.contains(cell.lon, cell.lat)) continue;
      const int pieces = sampling.cell_means ? fault.pieces_of(cell) : 0;
      if (pieces == 0) {
        quadrature.add(k, cell.lon, cell.lat, 1);
        continue;
      }
      const double weight = 0.25 / (pieces * pieces);
      for_each_gauss_point(cell, pieces, pieces,
                           [&](double lon, double lat) { quadrature.add(k, lon, lat, weight); });
    }
    return quadrature.sums();
  }

  /// Adds to one group of the totals, which belong to the `nodes` nodes from `first` on.
  KOKKOS_FUNCTION void add_totals(Index number, Index first, Index nodes, double* totals) const {
    const Group group(sampling.lattice, number, nodes, [=](Index k) { return first + k; });
    for (Index fault = 0; fault < count; ++fault) {
      const GroupValues values = uplift(fault, group);
      for (int k = 0; k < group.size; ++k) totals[group.first + k] += values[k];
    }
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
      "easywave: Okada", ceil_divide<Index>(count, group_size),
      KOKKOS_LAMBDA(Index group) { field.add_totals(group, first, count, totals.data()); });
  return to_host(totals);
}

/// Computes table(phase, node) = Σ share(fault, phase)·u_z(fault, node), with a row for each phase.
std::vector<double> phases_at(const std::vector<Index>& nodes, Index phases,
                              const FaultsAtNodes& field, const Rupture::Slip* slips) {
  const auto numbers = to_device("easywave: moved nodes", nodes);
  const Index count = std::ssize(nodes);
  const Kokkos::View<double*, MemorySpace> table("easywave: phases", phases * count);
  for_each_index(
      "easywave: Okada by phase", ceil_divide<Index>(count, group_size),
      KOKKOS_LAMBDA(Index number) {
        const Group group(field.sampling.lattice, number, count, numbers);
        for (Index fault = 0; fault < field.count; ++fault) {
          const Rupture::Slip slip = slips[fault];
          const GroupValues values = field.uplift(fault, group);
          for (Index phase = slip.first; phase <= slip.last && phase < phases; ++phase) {
            for (int k = 0; k < group.size; ++k) {
              table(phase * count + group.first + k) += slip.share(phase) * values[k];
            }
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
  for (Index group = 0; group * group_size < count; ++group) {
    field.add_totals(group, first, count, totals.data());
  }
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
