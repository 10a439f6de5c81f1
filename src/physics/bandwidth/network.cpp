#include <miniapp/mesh.hpp>

#include "bandwidth/teams.hpp"

namespace miniapp::bandwidth {

Reading halo_exchange(const Bench& bench, Index values) {
  const Communicator& comm = bench.ranks.comm;
  const int rank = comm.rank();
  const int ranks = comm.size();
  const Decomposition ring{
      comm, Partition(Extent{values, ranks}, {1, ranks}), {.y = true}, bench.ranks.options};
  const Field<double> row("row", ring, 1);
  for_each_cell(
      "bandwidth: fill", ring.local(),
      KOKKOS_LAMBDA(int i, int j) { row(i, j) = 1.0 + rank * values + i; });
  halo::Exchange<double> exchange(ring, 1, halo::Corners::without);
  const Timing timing = bench.time([&] { exchange({row}); });
  const Index wrong = count_wrong(
      values, KOKKOS_LAMBDA(Index k) {
        const auto i = static_cast<int>(k);
        return row(i, -1) != 1.0 + (rank + ranks - 1) % ranks * values + i ||
               row(i, 1) != 1.0 + (rank + 1) % ranks * values + i;
      });
  return {2.0 * sizeof(double) * values, timing, wrong};
}

Reading all_reduce(const Bench& bench, Index values) {
  const Communicator& comm = bench.ranks.comm;
  // The timed sums add zeros, since any other value would grow with every repeat.
  std::vector<double> terms(values);
  const Timing timing = bench.time([&] { comm.sum(std::span(terms)); });
  for (Index k = 0; k < values; ++k) terms[k] = k + 2.0 * comm.rank();
  comm.sum(std::span(terms));
  Index wrong = 0;
  for (Index k = 0; k < values; ++k) wrong += terms[k] != comm.size() * (k + comm.size() - 1.0);
  return {1.0 * sizeof(double) * values, timing, wrong};
}

}  // namespace miniapp::bandwidth
