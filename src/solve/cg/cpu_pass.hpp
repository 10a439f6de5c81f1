#pragma once

// A pass of CG in 3-D on a CPU, in place. Each thread has a slab of planes, through which it
// marches a band of rows at a time, with stage 0 one row and one plane ahead of the others.

#include <algorithm>

#include "miniapp/detail/solve/cg/pass.hpp"

namespace miniapp::solve {

template <bool UsesDiagonal>
class CpuPass {
public:
  static constexpr bool is_in_place = true;

  static int sets_of_sums(const Box3& cells) {
    return static_cast<int>(std::min<Index>(device::concurrency(), cells.depth()));
  }

  /// Where slabs meet, stage 0 comes before all threads' marches, and stage 2 after them.
  static void launch(const Pass& pass, const Box3& cells) {
    const int slabs = sets_of_sums(cells);
    const auto for_each_slab = [&](void (CpuPass::*work)() const) {
      for_each_index("solve: cg", slabs,
                     [&](Index slab) { (CpuPass(pass, static_cast<int>(slab), slabs).*work)(); });
    };
    for_each_slab(&CpuPass::begin);
    for_each_slab(&CpuPass::march);
    for_each_slab(&CpuPass::finish);
  }

private:
  /// Three planes of a band of z, p and c then take 300 KB.
  static constexpr int cells_in_band = 4096;

  CpuPass(const Pass& pass, int slab, int slabs)
      : pass_(pass),
        cg_(pass.state->cg),
        sums_(pass.partials + 2 * slab),
        first_(slab == 0 ? low(2, 1) : static_cast<int>(Index{pass.cells[2]} * slab / slabs)),
        end_(static_cast<int>(Index{pass.cells[2]} * (slab + 1) / slabs)) {}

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

  void begin() const {
    sums_[0] = sums_[1] = 0;
    const int from = first_ <= 0 ? low(2, 2) : first_;
    const int to = end_ == pass_.cells[2] ? high(2, 1) : end_;
    for (int k = from; k < to; ++k) {
      if (k > first_ && k < end_ - 1) continue;
      for (int j = low(1, 2); j < high(1, 1); ++j) update_direction(j, k);
    }
  }

  void march() const {
    const int band = std::max(cells_in_band / pass_.cells[0], 8);
    for (int first = low(1, 2) - 1; first < pass_.cells[1]; first += band) {
      for (int k = first_; k < end_; ++k) {
        for (int j = first; j < std::min(first + band, pass_.cells[1]); ++j) {
          if (k + 1 < end_ - 1 && j + 1 < high(1, 1)) update_direction(j + 1, k + 1);
          if (j >= low(1, 1)) update_residual(j, k);
          if (j >= 0 && k > first_) add_energy(j, k);
        }
      }
    }
  }

  void finish() const {
    for (int j = 0; first_ >= 0 && j < pass_.cells[1]; ++j) add_energy(j, first_);
  }

  void update_direction(int j, int k) const {
    const Recurrence cg = cg_;
    const double* z = pass_.z + row_at(j, k);
    double* p = pass_.p + row_at(j, k);
    double* u = pass_.u + row_at(j, k);
    const int width = pass_.cells[0];
    const auto direction = [&](int i) { return multiply_add(cg.beta, p[i], z[i]); };
    for (int i = low(0, 2); i < 0; ++i) p[i] = direction(i);
    if (high(0, 1) > width) p[width] = direction(width);
    if (cg.updates_u && j >= 0 && j < pass_.cells[1] && k >= 0 && k < pass_.cells[2]) {
#pragma omp simd
      for (int i = 0; i < width; ++i) {
        const double next = direction(i);
        u[i] = multiply_add(cg.alpha, next, multiply_add(cg.last_alpha, p[i], u[i]));
        p[i] = next;
      }
      return;
    }
#pragma omp simd
    for (int i = 0; i < width; ++i) p[i] = direction(i);
  }

  static Cross<double, 3> cross(const Pass& pass, const double* v) {
    return {
        *v,
        {v[-1], v[1], v[-pass.pitch], v[pass.pitch], v[-pass.plane_pitch], v[pass.plane_pitch]}};
  }
  static MatrixRowOf<double, 3> row(const Pass& pass, const double* c, int i, int j, int k) {
    return pass.op.row(cross(pass, c + i), pass.domain.open(i, j, k));
  }

  [[gnu::flatten]] void update_residual(int j, int k) const {
    // The compiler knows that no store can change these local copies.
    const Pass pass = pass_;
    const double alpha = cg_.alpha;
    const double* c = pass.c + row_at(j, k);
    const double* p = pass.p + row_at(j, k);
    double* z = pass.z + row_at(j, k);
    const auto update = [&](int i) {
      double m = 0;
      const double next =
          next_z<UsesDiagonal>(row(pass, c, i, j, k), alpha, cross(pass, p + i), z[i], m);
      z[i] = next;
      return m * next * next;
    };
    if (low(0, 1) < 0) update(-1);
    double sum = 0;
    const int width = pass.cells[0];
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < width; ++i) sum += update(i);
    if (j >= 0 && k >= 0) sums_[0] += sum;
  }

  [[gnu::flatten]] void add_energy(int j, int k) const {
    const Pass pass = pass_;
    const double* c = pass.c + row_at(j, k);
    const double* z = pass.z + row_at(j, k);
    const auto energy = [&](int i) {
      return row(pass, c, i, j, k)
          .energy(z[i], z[i - 1], z[i - pass.pitch], z[i - pass.plane_pitch]);
    };
    double sum = 0;
    const int width = pass.cells[0];
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < width; ++i) sum += energy(i);
    sums_[1] += sum;
  }

  const Pass& pass_;
  Recurrence cg_;
  double* sums_;
  /// Stage 1 covers the planes from first_ up to end_.
  int first_;
  int end_;
};

}  // namespace miniapp::solve
