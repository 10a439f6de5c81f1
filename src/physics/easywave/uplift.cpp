#include "physics/easywave/uplift.hpp"

#include "core/loop.hpp"
#include "core/partition.hpp"
#include "physics/easywave/okada.hpp"

namespace miniapp::easywave {

std::vector<double> uplift_of(const std::vector<Fault>& faults, const io::Lattice& lattice,
                              const Communicator& comm) {
  const std::vector<Index> cuts = even_cuts(box_of(lattice.nodes).cells(), comm.size());
  const Index first = cuts[comm.rank()];
  const auto patches =
      to_device("easywave: faults", std::vector<Okada>(faults.begin(), faults.end()));
  const Kokkos::View<double*, MemorySpace> share("easywave: uplift", cuts[comm.rank() + 1] - first);
  for_each_index(
      "easywave: Okada", static_cast<Index>(share.size()), KOKKOS_LAMBDA(Index k) {
        const Index row = (first + k) / lattice.nodes.x;
        const double lon = lattice.lon(static_cast<double>((first + k) % lattice.nodes.x));
        const double lat = lattice.lat(static_cast<double>(row));
        double sum = 0;
        for (std::size_t n = 0; n < patches.size(); ++n) sum += patches(n).uplift_at(lon, lat);
        share(k) = sum;
      });
  return comm.all_gather(to_host(share));
}

}  // namespace miniapp::easywave
