#pragma once

// A pass of CG in 3-D on a CPU, in place. Each thread has a slab of planes, through which it
// marches a band of rows at a time, with stage 0 one row and one plane ahead of the others.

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
    const int to = end_ == pass_.cells[2] ? high(2, 1) : end_;
    for (int k = from; k < to; ++k) {
      if (k > first_ && k < end_ - 1) continue;
      for (int j = low(1, 2); j < high(1, 1); ++j) update_direction(j, k);
    }
  }

  void march() {
    const int band = std::max(cells_in_band / pass_.cells[0], 8);
    for (int first = low(1, 2) - 1; first < pass_.cells[1]; first += band) {
      const int rows = std::min(band, pass_.cells[1] - first);
      for (int k = first_; k < end_; ++k) {
        for (int j = first; j < first + rows; ++j) {
          // A CPU's own prefetching would leave memory idle during stages 1 and 2.
          const int later = j - first + rows_ahead;
          const Index ahead = row_at(first + later % rows, std::min(k + 1 + later / rows, end_));
          prefetch_row(pass_.z + ahead + pass_.pitch);
          if (k + 1 < end_ - 1 && j + 1 < high(1, 1)) update_direction(j + 1, k + 1);
          prefetch_row(pass_.p + ahead + pass_.pitch);
          prefetch_row(pass_.c + ahead);
          if (j >= low(1, 1)) update_residual(j, k);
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
  /// Three planes of a band of z, p and c then take 600 KB.
  static constexpr int cells_in_band = 8192;
  static constexpr int rows_ahead = 2;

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
    constexpr int line = 64 / sizeof(double);
    for (int i = -line; i < pass_.cells[0] + line; i += line) prefetch(row + i);
  }

  [[gnu::flatten]] void update_direction(int j, int k) const {
    const Recurrence cg = cg_;
    const double* z = pass_.z + row_at(j, k);
    double* p = pass_.p + row_at(j, k);
    double* u = pass_.u + row_at(j, k);
    const int width = pass_.cells[0];
    const auto direction = [&](int i) { return multiply_add(cg.beta, p[i], z[i]); };
    for (int i = low(0, 2); i < 0; ++i) p[i] = direction(i);
    if (high(0, 1) > width) p[width] = direction(width);
    if (cg.updates_u && j >= 0 && j < pass_.cells[1] && k >= 0 && k < pass_.cells[2]) {
      return along_row(0, width, [&](int i, bool is_inside) {
        const double next = direction(i);
        const double next_u = multiply_add(cg.alpha, next, multiply_add(cg.last_alpha, p[i], u[i]));
        u[i] = choose(is_inside, next_u, u[i]);
        p[i] = choose(is_inside, next, p[i]);
      });
    }
    along_row(0, width,
              [&](int i, bool is_inside) { p[i] = choose(is_inside, direction(i), p[i]); });
  }

  static Cross<double, 3> cross(const Pass& pass, const double* v) {
    return {
        *v,
        {v[-1], v[1], v[-pass.pitch], v[pass.pitch], v[-pass.plane_pitch], v[pass.plane_pitch]}};
  }
  static MatrixRowOf<double, 3> row(const Pass& pass, const double* c, int i, int j, int k) {
    return pass.op.row(cross(pass, c + i), pass.domain.open(i, j, k));
  }

  [[gnu::flatten]] void update_residual(int j, int k) {
    // The compiler knows that no store can change these local copies.
    const Pass pass = pass_;
    const double alpha = cg_.alpha;
    const double* c = pass.c + row_at(j, k);
    const double* p = pass.p + row_at(j, k);
    double* z = pass.z + row_at(j, k);
    const auto update = [&](int i, bool is_inside) {
      double m = 0;
      const double next =
          next_z<UsesDiagonal>(row(pass, c, i, j, k), alpha, cross(pass, p + i), z[i], m);
      z[i] = choose(is_inside, next, z[i]);
      return Terms<1>{m * next * next};
    };
    if (low(0, 1) < 0) update(-1, true);
    add_along_row<1>(0, pass.cells[0], update,
                     [&](std::size_t /*sum*/, const double* terms, int count) {
                       if (j >= 0 && k >= 0) gamma_.add(terms, count);
                     });
  }

  [[gnu::flatten]] void add_energy(int j, int k) {
    const Pass pass = pass_;
    const double* c = pass.c + row_at(j, k);
    const double* z = pass.z + row_at(j, k);
    const auto energy = [&](int i, bool /*is_inside*/) {
      const MatrixRowOf<double, 3> faces = row(pass, c, i, j, k);
      return Terms<1>{faces.energy(z[i], z[i - 1], z[i - pass.pitch], z[i - pass.plane_pitch])};
    };
    add_along_row<1>(
        0, pass.cells[0], energy,
        [&](std::size_t /*sum*/, const double* terms, int count) { delta_.add(terms, count); });
  }

  const Pass& pass_;
  Recurrence cg_;
  double* sums_;
  LaneSum gamma_;
  LaneSum delta_;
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
  void launch(const Pass& pass) const {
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
  int slabs_;
};

}  // namespace miniapp::solve
