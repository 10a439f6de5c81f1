#pragma once

// A pass of CG in 3-D on a CPU, in place. Each thread has a slab of planes, through which it
// marches a band of rows at a time, with stage 0 one row and one plane ahead of the others.
//
// Beyond a wall, a cell sees its own value. No heat then crosses the face, which needs no mask.

#include <unistd.h>

#include <algorithm>

#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/solve/cg/pass.hpp"
#include "miniapp/detail/solve/operators/cpu_row.hpp"

namespace miniapp::solve {

template <bool UsesDiagonal>
class CpuSlab {
public:
  CpuSlab(const Pass& pass, int slab, int slabs)
      : pass_(pass),
        cg_(pass.state->cg),
        sums_(pass.partials + Index{2} * slab),
        first_(slab == 0 ? low(2, 1) : static_cast<int>(Index{pass.cells[2]} * slab / slabs)),
        end_(static_cast<int>(Index{pass.cells[2]} * (slab + 1) / slabs)) {}

  void begin() {
    const int from = first_ <= 0 ? low(2, 2) : first_;
    // The next pass, which is upside down, reads the second plane of ghost cells at the top.
    const int to = end_ == pass_.cells[2] ? high(2, 2) : end_;
    for (int k = from; k < to; ++k) {
      if (k > first_ && k < end_ - 1) continue;
      for (int j = low(1, 2); j < high(1, 1); ++j) update_direction(j, k);
    }
  }

  void march() {
    const int band = std::max(cells_in_band() / pass_.cells[0], 8);
    for (int first = low(1, 2) - 1; first < pass_.cells[1]; first += band) {
      const int rows = std::min(band, pass_.cells[1] - first);
      for (int k = first_; k < end_; ++k) {
        for (int j = first; j < first + rows; ++j) {
          // A CPU's own prefetching would leave memory idle during stages 1 and 2.
          const Index ahead =
              j + 1 < first + rows ? row_at(j + 1, k + 1) : row_at(first, std::min(k + 2, end_));
          if (k + 1 < end_ - 1 && j + 1 < high(1, 1)) update_direction(j + 1, k + 1);
          prefetch_row(pass_.z + ahead + pass_.pitch);
          prefetch_row(pass_.p + ahead + pass_.pitch);
          if (j >= low(1, 1)) update_residual(j, k);
          prefetch_row(pass_.c + ahead);
          if (cg_.updates_u) prefetch_row(pass_.u + ahead + pass_.pitch);
          if (j >= 0 && k > first_) add_energy(j, k);
        }
      }
    }
    sums_[0] = gamma_.total();
    sums_[1] = delta_.total();
  }

  void finish() {
    for (int j = 0; first_ >= 0 && j < pass_.cells[1]; ++j) add_energy(j, first_);
    sums_[1] += delta_.total();
  }

private:
  /// So few cells stay in the last level of cache, where prefetching only takes time.
  static constexpr Index most_cached_cells = Index{1} << 18;

  /// Three planes of a band of z, p and c then fill less than half of the second level of cache.
  static int cells_in_band() {
    static const auto cells = static_cast<int>(sysconf(_SC_LEVEL2_CACHE_SIZE) / 160);
    return cells;
  }

  /// These bound the owned cells, with so many layers of those ghost cells that lie in the mesh.
  [[nodiscard]] int low(int axis, int layers) const {
    return std::max(-layers, pass_.domain.low[axis]);
  }
  [[nodiscard]] int high(int axis, int layers) const {
    return std::min(pass_.cells[axis] + layers, pass_.domain.high[axis]);
  }
  [[nodiscard]] Index row_at(int j, int k) const {
    return k * pass_.plane_pitch + Index{j} * pass_.pitch;
  }

  void prefetch_row(const double* row) const {
    if (Index{pass_.cells[0]} * pass_.cells[1] * pass_.cells[2] <= most_cached_cells) return;
    constexpr int line = 64 / sizeof(double);
    const int width = pass_.cells[0];
#pragma GCC unroll 4
    for (int i = 0; i < width; i += line) prefetch(row + i);
  }

  [[gnu::flatten]] void update_direction(int j, int k) const {
    const Recurrence cg = cg_;
    const double* z = pass_.z + row_at(j, k);
    double* p = pass_.p + row_at(j, k);
    double* u = pass_.u + row_at(j, k);
    const Index width = pass_.cells[0];
    const auto direction = [&](Index i) { return multiply_add(cg.beta, p[i], z[i]); };
    const int first = low(0, 2);
    for (int i = first; i < 0; ++i) p[i] = direction(i);
    if (cg.updates_u && j >= 0 && j < pass_.cells[1] && k >= 0 && k < pass_.cells[2]) {
      along_split_row(0, width, [&](Index i, bool is_inside) {
        const double next = direction(i);
        const double next_u = multiply_add(cg.alpha, next, multiply_add(cg.last_alpha, p[i], u[i]));
        u[i] = choose(is_inside, next_u, u[i]);
        p[i] = choose(is_inside, next, p[i]);
      });
    } else {
      along_split_row(
          0, width, [&](Index i, bool is_inside) { p[i] = choose(is_inside, direction(i), p[i]); });
    }
    if (first > -2) p[first - 1] = p[first];
    p[width] = high(0, 1) > width ? direction(width) : p[width - 1];
  }

  /// The stencil along one row. The compiler knows that no store can change a local copy of it.
  struct RowStencil {
    [[nodiscard]] Cross<double, 3> cross(const double* v) const {
      return {*v, {v[-1], v[1], v[south], v[north], v[down], v[up]}};
    }
    [[nodiscard]] MatrixRowOf<double, 3> row(Index i, const Sides<bool, 3>& open) const {
      return op.row(cross(c + i), open);
    }

    OperatorOf<double, 3> op;
    const double* c;
    Index south;
    Index north;
    Index down;
    Index up;
  };
  static constexpr Sides<bool, 3> all_open{true, true, true, true, true, true};

  [[nodiscard]] RowStencil stencil_at(int j, int k) const {
    const Sides<bool, 3> open = pass_.domain.open(0, j, k);
    return {pass_.op,
            pass_.c + row_at(j, k),
            open.south ? -pass_.pitch : 0,
            open.north ? pass_.pitch : 0,
            open.down ? -pass_.plane_pitch : 0,
            open.up ? pass_.plane_pitch : 0};
  }

  [[gnu::flatten]] void update_residual(int j, int k) {
    const RowStencil stencil = stencil_at(j, k);
    const Domain<3> domain = pass_.domain;
    const double alpha = cg_.alpha;
    const double* p = pass_.p + row_at(j, k);
    double* z = pass_.z + row_at(j, k);
    const auto update = [&](Index i, bool is_inside) {
      // Only the diagonal has to know the walls.
      const auto open = UsesDiagonal ? domain.open(static_cast<int>(i), j, k) : all_open;
      double m = 0;
      const double next =
          next_z<UsesDiagonal>(stencil.row(i, open), alpha, stencil.cross(p + i), z[i], m);
      z[i] = choose(is_inside, next, z[i]);
      return m * next * next;
    };
    if (low(0, 1) < 0) update(-1, true);
    (j >= 0 && k >= 0 ? gamma_ : of_ghosts_).add_row(pass_.cells[0], update);
    if (low(0, 1) == 0) z[-1] = z[0];
  }

  [[gnu::flatten]] void add_energy(int j, int k) {
    const RowStencil stencil = stencil_at(j, k);
    const double* z = pass_.z + row_at(j, k);
    delta_.add_row(pass_.cells[0], [&](Index i, bool /*is_inside*/) {
      const auto [centre, around] = stencil.cross(z + i);
      return stencil.row(i, all_open).energy(centre, around.west, around.south, around.down);
    });
  }

  const Pass& pass_;
  Recurrence cg_;
  double* sums_;
  ColumnSum gamma_;
  ColumnSum delta_;
  /// It takes the terms of γ′ that belong to other ranks.
  ColumnSum of_ghosts_;
  /// Stage 1 covers the planes from first_ up to end_.
  int first_;
  int end_;
};

template <bool UsesDiagonal>
class CpuPass {
public:
  static constexpr bool is_in_place = true;

  explicit CpuPass(const Box3& cells)
      : slabs_(static_cast<int>(std::min<Index>(device::concurrency(), cells.depth()))) {}

  [[nodiscard]] int sets_of_sums() const { return slabs_; }

  /// Where slabs meet, stage 0 comes before all threads' marches, and stage 2 after them.
  void launch(const Pass& given) const {
    // Each pass starts with the planes that the last one has left in cache.
    const Pass pass = given.state->cg.updates_u ? upside_down(given) : given;
    using Slab = CpuSlab<UsesDiagonal>;
    for (const auto work : {&Slab::begin, &Slab::march, &Slab::finish}) {
      for_each_index("solve: cg", slabs_, [&](Index slab) {
        // Ahead of a front, the residual and its square fall through the subnormal numbers.
        [[maybe_unused]] const FlushSubnormals flush;
        (Slab(pass, static_cast<int>(slab), slabs_).*work)();
      });
    }
  }

private:
  static Pass upside_down(Pass pass) {
    const int planes = pass.cells[2];
    const Index top = (planes - 1) * pass.plane_pitch;
    pass.c += top;
    for (double** field : {&pass.z, &pass.p, &pass.u}) *field += top;
    pass.plane_pitch = -pass.plane_pitch;
    const int low = pass.domain.low[2];
    pass.domain.low[2] = planes - pass.domain.high[2];
    pass.domain.high[2] = planes - low;
    return pass;
  }

  int slabs_;
};

}  // namespace miniapp::solve
