#pragma once

// A pass of CG in 3-D on a GPU. A warp marches up a column of 28 × `Rows` cells with all three
// stages in its registers. Lanes are neighbours along x, and each holds some rows of a few planes.

#include <algorithm>

#include "miniapp/detail/solve/cg/pass.hpp"
#include "miniapp/detail/solve/operators/march.hpp"

namespace miniapp::solve {

template <bool UsesDiagonal, int Rows, int Warps, int Resident>
struct GpuPassOf {
  /// Two lanes overlap on the low side and one on the high. One more keeps stores in whole sectors.
  static constexpr int width = Warp::lanes - 4;
  /// The warps of a team lie side by side along y, and share their overlap in the nearest cache.
  static constexpr int threads = Warps * Warp::lanes;
  /// A warp loads two rows below its own, and one above.
  static constexpr int loaded = Rows + 3;
  using Teams = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<threads, Resident>>;

  struct Grid {
    /// Chooses the height of the columns. Each loads three planes more than it stores, and the
    /// teams run in waves.
    explicit Grid(const Box3& cells)
        : across(static_cast<int>(ceil_divide<Index>(cells.width(), width))),
          along(static_cast<int>(ceil_divide<Index>(cells.height(), Rows * Warps))) {
      const Index wave = device::multiprocessors() * Resident;
      const auto teams = [&](int height) {
        return Index{across} * along * ceil_divide<Index>(cells.depth(), height);
      };
      const auto cost = [&](int height) { return ceil_divide(teams(height), wave) * (height + 3); };
      for (int height = 2; height <= 64; ++height) {
        if (cost(height) < cost(planes)) planes = height;
      }
      static const int tuned = tuning("SOLVE_PLANES", 0);
      if (tuned > 0) planes = tuned;
      static const int tuned_ahead = tuning("SOLVE_AHEAD", 0);
      ahead = tuned_ahead;
      count = static_cast<int>(teams(planes));
    }

    int across;
    int along;
    int planes = 1;
    int count;
    int ahead;
  };

  static int sets_of_sums(const Box3& cells) { return Grid(cells).count; }

  static void launch(const Pass& pass, const Box3& cells) {
    const Grid grid(cells);
    Kokkos::parallel_for("solve: cg",
                         without_waiting(Teams(run_stream(), grid.count, int{threads})),
                         GpuPassOf{pass, grid});
  }

  /// A lane's cells of one plane, after stage 0.
  struct Plane {
    double z[loaded];
    double p[loaded];
    double c[loaded];
  };

  __device__ void operator()(const typename Teams::member_type& team) const {
    if (pass.state->monitor.has_ended) return;
    const Recurrence cg = pass.state->cg;
    const int lane = team.team_rank() % Warp::lanes;
    const int patch = team.league_rank() / grid.across;
    const int i = team.league_rank() % grid.across * width - 2 + lane;
    const int j0 = (patch % grid.along * Warps + team.team_rank() / Warp::lanes) * Rows - 2;
    const int first = patch / grid.along * grid.planes;
    const int end = std::min(first + grid.planes, pass.cells[2]);
    const bool owns_column = lane >= 2 && lane < 2 + width && i < pass.cells[0];
    const auto owns = [&](int n) {
      return n >= 2 && n < 2 + Rows && owns_column && j0 + n < pass.cells[1];
    };
    // Where a column sticks out of the subdomain, it repeats the loads of the last ghost cell.
    int at[loaded];
    MINIAPP_UNROLL
    for (int n = 0; n < loaded; ++n) {
      at[n] = std::min(j0 + n, pass.cells[1]) * pass.pitch + std::min(i, pass.cells[0]);
    }

    const auto stage_0 = [&](int k, bool stores) {
      const Index start = k * pass.plane_pitch;
      Plane plane;
      double old_p[loaded];
      double u[loaded];
      MINIAPP_UNROLL
      for (int n = 0; n < loaded; ++n) {
        plane.z[n] = (pass.z + start)[at[n]];
        old_p[n] = (pass.p + start)[at[n]];
        plane.c[n] = (pass.c + start)[at[n]];
        u[n] = stores && cg.updates_u && owns(n) ? (pass.u + start)[at[n]] : 0;
      }
      if (grid.ahead > 0 && k + grid.ahead < end) {
        const Index later = start + grid.ahead * pass.plane_pitch;
        MINIAPP_UNROLL
        for (int n = 2; n < 2 + Rows; ++n) {
          prefetch(pass.z + later + at[n]);
          prefetch(pass.p + later + at[n]);
          prefetch(pass.c + later + at[n]);
          if (cg.updates_u) prefetch(pass.u + later + at[n]);
        }
      }
      MINIAPP_UNROLL
      for (int n = 0; n < loaded; ++n) {
        plane.p[n] = multiply_add(cg.beta, old_p[n], plane.z[n]);
        if (!stores || !owns(n)) continue;
        (pass.next_p + start)[at[n]] = plane.p[n];
        if (!cg.updates_u) continue;
        (pass.u + start)[at[n]] =
            multiply_add(cg.alpha, plane.p[n], multiply_add(cg.last_alpha, old_p[n], u[n]));
      }
      return plane;
    };
    const auto west = [&](double v) { return Warp::from_lane(v, (lane - 1) & (Warp::lanes - 1)); };
    const auto east = [&](double v) { return Warp::from_lane(v, (lane + 1) & (Warp::lanes - 1)); };

    Terms<2> sums{};
    Plane below = stage_0(first - 2, false);
    Plane here = stage_0(first - 1, false);
    double z_below[loaded]{};
#pragma unroll 1
    for (int k = first - 1; k < end; ++k) {
      const Plane above = stage_0(k + 1, k + 1 < end);
      double z_south = 0;
      MINIAPP_UNROLL
      for (int n = 1; n < 2 + Rows; ++n) {
        const double c = here.c[n];
        const double p = here.p[n];
        const MatrixRowOf<double, 3> row = pass.op.row(
            Cross<double, 3>{
                c, {west(c), east(c), here.c[n - 1], here.c[n + 1], below.c[n], above.c[n]}},
            pass.domain.open(i, j0 + n, k));
        double m = 0;
        const double z = next_z<UsesDiagonal>(
            row, cg.alpha,
            {p, {west(p), east(p), here.p[n - 1], here.p[n + 1], below.p[n], above.p[n]}},
            here.z[n], m);
        if (n >= 2) {
          const double energy = row.energy(z, west(z), z_south, z_below[n]);
          if (k >= first && owns(n)) {
            (pass.next_z + k * pass.plane_pitch)[at[n]] = z;
            sums[0] = multiply_add(m * z, z, sums[0]);
            sums[1] += energy;
          }
        }
        z_south = z_below[n] = z;
      }
      below = here;
      here = above;
    }
    add_over_team<threads>(team, sums, pass.partials);
  }

  Pass pass;
  Grid grid;
};

template <bool UsesDiagonal>
struct GpuPass {  // TUNING
  static constexpr bool is_in_place = false;
  template <class Visit>
  static auto visit(const Visit& use) {
    static const int variant = tuning("SOLVE_PASS", 0);
    if constexpr (!UsesDiagonal) {
      if (variant == 1) return use(static_cast<GpuPassOf<UsesDiagonal, 2, 8, 2>*>(nullptr));
      if (variant == 2) return use(static_cast<GpuPassOf<UsesDiagonal, 3, 4, 3>*>(nullptr));
      if (variant == 3) return use(static_cast<GpuPassOf<UsesDiagonal, 5, 4, 2>*>(nullptr));
      if (variant == 4) return use(static_cast<GpuPassOf<UsesDiagonal, 3, 12, 1>*>(nullptr));
    }
    return use(static_cast<GpuPassOf<UsesDiagonal, 4, 4, 3>*>(nullptr));
  }
  static int sets_of_sums(const Box3& cells) {
    return visit(
        [&](auto* kind) { return std::remove_pointer_t<decltype(kind)>::sets_of_sums(cells); });
  }
  static void launch(const Pass& pass, const Box3& cells) {
    visit([&](auto* kind) { std::remove_pointer_t<decltype(kind)>::launch(pass, cells); });
  }
};

}  // namespace miniapp::solve
