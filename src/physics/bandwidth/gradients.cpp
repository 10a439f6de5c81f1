#include <miniapp/mesh.hpp>

#include "bandwidth/teams.hpp"

namespace miniapp::bandwidth {

/// A gradient reads its stencil from global memory, from a tile in scratch memory, or from such a
/// tile that is padded with a halo of one cell.
enum class Source { memory, tile, padded_tile };

/// Takes central differences at unit spacing, with one team for each tile:
///
///     ∂f/∂x = [f(i + 1, j) − f(i − 1, j)] / 2        ∂f/∂y = [f(i, j + 1) − f(i, j − 1)] / 2
template <Source From>
struct Gradient {
  static constexpr int padding = From == Source::padded_tile ? 1 : 0;

  [[nodiscard]] KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return From == Source::memory
               ? 0
               : sizeof(double) * (tile.x + 2 * padding) * (tile.y + 2 * padding);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto tiles_in_row = static_cast<int>(ceil_divide(cells.x, tile.x));
    const auto x0 = static_cast<int>(team.league_rank() % tiles_in_row * tile.x);
    const auto y0 = static_cast<int>(team.league_rank() / tiles_in_row * tile.y);
    const auto width = static_cast<int>(std::min(tile.x, cells.x - x0));
    const auto height = static_cast<int>(std::min(tile.y, cells.y - y0));
    const int pitch = width + 2 * padding;
    double* scratch = nullptr;
    if constexpr (From != Source::memory) {
      scratch = static_cast<double*>(team.team_scratch(0).get_shmem(scratch_bytes()));
      for_each_in_tile(team, pitch, height + 2 * padding, [&](int i, int j) {
        scratch[j * pitch + i] = f(x0 + i - padding, y0 + j - padding);
      });
      team.team_barrier();
    }
    const auto at = [&](int i, int j) {
      const bool in_scratch = From == Source::padded_tile ||
                              (From == Source::tile && i >= 0 && i < width && j >= 0 && j < height);
      return in_scratch ? scratch[(j + padding) * pitch + i + padding] : f(x0 + i, y0 + j);
    };
    for_each_in_tile(team, width, height, [&](int i, int j) {
      df_dx(x0 + i, y0 + j) = 0.5 * (at(i + 1, j) - at(i - 1, j));
      df_dy(x0 + i, y0 + j) = 0.5 * (at(i, j + 1) - at(i, j - 1));
    });
  }

  Extent cells;
  Extent tile;
  Field<double> f;
  Field<double> df_dx;
  Field<double> df_dy;
};

/// Centred differences of a quadratic are exact, so the check needs no tolerance.
template <Source From>
Reading measure_gradient(const Bench& bench) {
  const Extent cells = bench.parameters.extent("gradient.cells");
  const Extent tile = bench.parameters.extent("gradient.tile");
  const Decomposition mesh{Communicator::self(), Partition(cells, {1, 1})};
  const Field<double> f("f", mesh, 1);
  const Field<double> df_dx("df/dx", mesh, 0);
  const Field<double> df_dy("df/dy", mesh, 0);
  for_each_cell(
      "bandwidth: fill", mesh.local().grown(1),
      KOKKOS_LAMBDA(int i, int j) { f(i, j) = 1.0 * i * i + 3.0 * i * j + 2.0 * j * j + i + j; });

  const Gradient<From> gradient{cells, tile, f, df_dx, df_dy};
  Teams teams = make_teams(bench, ceil_divide(cells.x, tile.x) * ceil_divide(cells.y, tile.y));
  teams.set_scratch_size(0, Kokkos::PerTeam(gradient.scratch_bytes()));
  const Timing timing =
      bench.time([&] { Kokkos::parallel_for("bandwidth: gradient", teams, gradient); });
  const Index wrong = count_wrong(
      cells.x * cells.y, KOKKOS_LAMBDA(Index k) {
        const auto i = static_cast<int>(k % cells.x);
        const auto j = static_cast<int>(k / cells.x);
        return df_dx(i, j) != 2.0 * i + 3.0 * j + 1 || df_dy(i, j) != 3.0 * i + 4.0 * j + 1;
      });
  return {3.0 * sizeof(double) * cells.x * cells.y, timing, wrong};
}

Reading direct_gradient(const Bench& bench) { return measure_gradient<Source::memory>(bench); }

Reading tiled_gradient(const Bench& bench, int padding) {
  return padding == 0 ? measure_gradient<Source::tile>(bench)
                      : measure_gradient<Source::padded_tile>(bench);
}

}  // namespace miniapp::bandwidth
