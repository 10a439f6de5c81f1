#pragma once

// A pass of CG in 3-D on a GPU. A team marches up a column of the mesh. Each thread holds a pair of
// cells from three planes in its registers, and sees its neighbours through shared memory.

#include <algorithm>
#include <limits>

#include "miniapp/detail/solve/cg/pass.hpp"
#include "miniapp/detail/solve/operators/gpu_march.hpp"

namespace miniapp::solve {

/// The columns of a subdomain. A team overlaps its neighbours by a pair of cells at both ends of a
/// row, by two rows and planes on the low side, and by one on the high side.
struct PassGrid {
  /// Chooses the shape for which the waves of teams march through the fewest planes.
  PassGrid(const Box3& cells, int threads, Index teams_in_wave) {
    Index least = std::numeric_limits<Index>::max();
    // Rows of fewer pairs would load too few bytes in one piece.
    for (int owned = 24; owned <= 64; ++owned) {
      const Index tiles_x = ceil_divide<Index>(cells.width(), Index{2} * owned);
      const Index tiles_y = ceil_divide<Index>(cells.height(), threads / (owned + 2) - 3);
      for (int height = 1; height <= 128; ++height) {
        const Index teams = tiles_x * tiles_y * ceil_divide<Index>(cells.depth(), height);
        const Index cost = ceil_divide(teams, teams_in_wave) * (height + 4);
        if (cost >= least) continue;
        least = cost;
        pairs = owned + 2;
        rows = threads / pairs;
        planes = height;
        across = static_cast<int>(tiles_x);
        along = static_cast<int>(tiles_y);
        count = static_cast<int>(teams);
      }
    }
  }

  /// A team loads so many pairs and rows, and stores so many planes.
  int pairs;
  int rows;
  int planes;
  int across;
  int along;
  int count;
};

template <bool UsesDiagonal, int Threads>
struct GpuPassKernel {
  using Pair = Packet<double, 2>;

  struct Plane {
    Pair z;
    Pair p;
    Pair c;
    Pair u;
  };

  /// Each of a pair's cells has an array of its own, so that no two lanes meet in a bank.
  struct Shared {
    __device__ void set(int thread, const Pair& pair) {
      cells[0][thread] = pair.values[0];
      cells[1][thread] = pair.values[1];
    }

    double cells[2][Threads];
  };

  /// These threads hold the pairs beside a thread's own. In the overlap, they may be any.
  struct Neighbours {
    [[nodiscard]] __device__ Cross<double, 3> cross(int n, const Shared& plane, const Pair& below,
                                                    const Pair& here, const Pair& above) const {
      return {here.values[n],
              {n == 0 ? plane.cells[1][west] : here.values[0],
               n == 0 ? here.values[1] : plane.cells[0][east], plane.cells[n][south],
               plane.cells[n][north], below.values[n], above.values[n]}};
    }

    int west;
    int east;
    int south;
    int north;
  };

  template <class Team>
  __device__ void operator()(const Team& team) const {
    __shared__ Shared shared_p;
    __shared__ Shared shared_c;
    __shared__ Shared shared_z;
    if (pass.state->monitor.has_ended) return;
    const Recurrence cg = pass.state->cg;
    const int thread = team.team_rank();
    const int pair = thread % grid.pairs;
    const int line = thread / grid.pairs;
    const int patch = team.league_rank() / grid.across;
    const int i = 2 * (team.league_rank() % grid.across * (grid.pairs - 2) + pair - 1);
    const int j = patch % grid.along * (grid.rows - 3) + line - 2;
    const int first = patch / grid.along * grid.planes;
    const int end = std::min(first + grid.planes, pass.cells[2]);
    const bool loads = line < grid.rows && i <= pass.cells[0] && j <= pass.cells[1];
    const bool owns = pair > 0 && pair + 1 < grid.pairs && line >= 2 && line + 1 < grid.rows &&
                      i < pass.cells[0] && j < pass.cells[1];
    const bool owns_both = i + 1 < pass.cells[0];
    const Neighbours around{std::max(thread - 1, 0), std::min(thread + 1, Threads - 1),
                            std::max(thread - grid.pairs, 0),
                            std::min(thread + grid.pairs, Threads - 1)};

    const auto place = [&](int k) { return k * pass.plane_pitch + (j * pass.pitch + i); };
    const auto updates_u = [&](int k) { return cg.updates_u && owns && k >= first && k < end; };
    const auto load = [&](int k) {
      const auto from = [&](const double* field) {
        return *reinterpret_cast<const Pair*>(field + place(k));
      };
      Plane plane{};
      if (loads && k <= end) plane = {from(pass.z), from(pass.p), from(pass.c), {}};
      if (updates_u(k)) plane.u = from(pass.u);
      return plane;
    };
    const auto store = [&](double* field, int k, const Pair& values) {
      if (!owns || k < first || k >= end) return;
      if (owns_both) {
        *reinterpret_cast<Pair*>(field + place(k)) = values;
      } else {
        field[place(k)] = values.values[0];
      }
    };
    const auto stage_0 = [&](Plane plane, int k) {
      MINIAPP_UNROLL
      for (int n = 0; n < 2; ++n) {
        double& p = plane.p.values[n];
        const double u = multiply_add(cg.last_alpha, p, plane.u.values[n]);
        p = multiply_add(cg.beta, p, plane.z.values[n]);
        plane.u.values[n] = multiply_add(cg.alpha, p, u);
      }
      store(pass.next_p, k, plane.p);
      if (cg.updates_u) store(pass.u, k, plane.u);
      return plane;
    };

    Plane below = load(first - 2);
    Plane here = load(first - 1);
    Plane coming = load(first);
    below = stage_0(below, first - 2);
    here = stage_0(here, first - 1);
    Pair z_below{};
    Terms<2> sums{};
#pragma unroll 1
    for (int k = first - 1; k < end; ++k) {
      shared_p.set(thread, here.p);
      shared_c.set(thread, here.c);
      const Plane above = stage_0(coming, k + 1);
      // These loads are on their way during the rest of the turn.
      coming = load(k + 2);
      team.team_barrier();
      MatrixRowOf<double, 3> rows[2];
      Pair z;
      MINIAPP_UNROLL
      for (int n = 0; n < 2; ++n) {
        rows[n] = pass.op.row(around.cross(n, shared_c, below.c, here.c, above.c),
                              pass.domain.open(i + n, j, k));
        double m = 0;
        z.values[n] = next_z<UsesDiagonal>(rows[n], cg.alpha,
                                           around.cross(n, shared_p, below.p, here.p, above.p),
                                           here.z.values[n], m);
        const bool counts = owns && k >= first && (n == 0 || owns_both);
        if (counts) sums[0] = multiply_add(m * z.values[n], z.values[n], sums[0]);
      }
      shared_z.set(thread, z);
      store(pass.next_z, k, z);
      team.team_barrier();
      MINIAPP_UNROLL
      for (int n = 0; n < 2; ++n) {
        const Cross<double, 3> v = around.cross(n, shared_z, z_below, z, z);
        const double energy =
            rows[n].energy(v.centre, v.around.west, v.around.south, v.around.down);
        if (owns && k >= first && (n == 0 || owns_both)) sums[1] += energy;
      }
      z_below = z;
      below = here;
      here = above;
    }
    add_over_team<Threads>(team, sums, pass.partials);
  }

  Pass pass;
  PassGrid grid;
};

template <bool UsesDiagonal>
class GpuPass {
public:
  static constexpr bool is_in_place = false;

  explicit GpuPass(const Box3& cells) : grid_(cells, threads, device::multiprocessors()) {}

  [[nodiscard]] int sets_of_sums() const { return grid_.count; }

  void launch(const Pass& pass) const {
    using Teams = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<threads, 1>>;
    Kokkos::parallel_for("solve: cg",
                         without_waiting(Teams(run_stream(), grid_.count, int{threads})),
                         GpuPassKernel<UsesDiagonal, threads>{pass, grid_});
  }

private:
  /// A thread needs 96 registers, so one team of this size fills a multiprocessor's 65,536.
  static constexpr int threads = 640;

  PassGrid grid_;
};

}  // namespace miniapp::solve
