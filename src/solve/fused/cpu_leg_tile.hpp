#pragma once

// A tile of a multigrid leg on a CPU, with wavefront temporal blocking: a front marches up the
// tile, and each sweep lags one row behind the one before, so that the rows in use stay in cache.

#include <algorithm>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/solve/fused/leg.hpp"

namespace miniapp::solve::fused {

class CpuLegTile {
  /// Each sweep invalidates one layer of cells, so tiles overlap by one layer for each.
  static constexpr int overlap = smoothing_sweeps;
  /// Rows are computed in whole cache lines of 64 bytes. What lies beyond the overlap is never
  /// used.
  static constexpr int line = 16;

public:
  /// Long rows come from memory faster, which outweighs that they overflow the nearest cache.
  static constexpr int width = 1024;

  /// Gives each thread one band of rows, but no fewer than 32, to which the overlap of 2 × 4 adds a
  /// quarter. The height is even, so that no coarse cell is split.
  static int height_for(const sweep::Tile& cells) {
    return round_up(std::max(ceil_divide(cells.y1 - cells.y0, device::concurrency()), 32), 2);
  }

private:
  /// A ring buffer holds the latest rows of a quantity. Rounding the overlap to whole lines takes
  /// up to three more of them, and there is a spare line at each end.
  template <int Rows>
  struct Ring {
    alignas(64) float rows[Rows][width + 5 * line];
  };

public:
  struct Buffers {
    /// Stage 0 holds the initial x, and stage k holds x after k more sweeps.
    Ring<3> stages[overlap + 1];
    Ring<overlap + 1> inverse_diagonal;
  };

  CpuLegTile(const Leg& leg, const sweep::Tile& cells, Buffers& buffers)
      : leg_(leg),
        cells_(cells),
        buffers_(buffers),
        x0_(round_down(cells.x0 - overlap, line)),
        x1_(round_up(cells.x1 + overlap, line)) {}

  template <bool Descends>
  void run() const {
    for (int front = cells_.y0 - overlap; front < cells_.y1 + overlap; ++front) {
      start_row<Descends>(front);
      // A stage covers one row of the overlap less than the stage before.
      for (int stage = 1; stage <= overlap && front >= cells_.y0 - overlap + 2 * stage; ++stage) {
        const int j = front - stage;
        if (Descends && stage == overlap) {
          restrict_row(j);
          continue;
        }
        const float weight = leg_.weights[Descends ? stage : stage - 1];
        update_row(stage, j, [weight](const Equation& cell, const Cross<float>& x) {
          return cell.relaxed(weight, x);
        });
        if (stage == (Descends ? overlap - 1 : overlap) && j >= cells_.y0 && j < cells_.y1) {
          const RawField& target = Descends ? leg_.smoothed : leg_.x;
          std::copy(x_row(stage, j) + cells_.x0, x_row(stage, j) + cells_.x1,
                    &target(cells_.x0, j));
        }
      }
    }
  }

private:
  /// Returns row j of a ring, to be indexed by the rank's own column numbers.
  template <int Rows>
  [[nodiscard]] float* row_of(Ring<Rows>& ring, int j) const {
    return ring.rows[(j - cells_.y0 + overlap) % Rows] + line - x0_;
  }
  [[nodiscard]] float* x_row(int stage, int j) const { return row_of(buffers_.stages[stage], j); }

  template <bool Descends>
  void start_row(int j) const {
    // The compiler knows that no store can change these local copies.
    const LevelMatrix matrix = leg_.matrix;
    const float weight = leg_.weights[0];
    const float* b = &leg_.b(0, j);
    float* x = x_row(0, j);
    float* inverse_diagonal = row_of(buffers_.inverse_diagonal, j);
    const auto start = [&](int i) {
      const float inverse = Equation(matrix.row(i, j), b[i]).inverse_diagonal;
      inverse_diagonal[i] = inverse;
      if (Descends) x[i] = weight * inverse * b[i];
    };
    const int x1 = x1_;
    for (int first = x0_; first < x1; first += line) {
      prefetch(&matrix.k_east(first, j + 1));
      prefetch(&matrix.k_north(first, j + 1));
      prefetch(&leg_.b(first, j + 1));
      prefetch(&leg_.smoothed(first, j + 1));
      if (!Descends) prefetch(&leg_.x(first, j - overlap + 1));
#pragma omp simd
      for (int k = 0; k < line; ++k) start(first + k);
    }
    if (Descends) return;
    const int first = cells_.x0 - overlap;
    const int count = cells_.x1 + overlap - first;
    const float* smoothed = &leg_.smoothed(first, j);
    if (leg_.coarse.origin == nullptr) {
      std::copy_n(smoothed, count, x + first);
      return;
    }
    const CoarseMap& coarse_map = leg_.coarse_map;
    (coarse_map.x_shift == 0
         ? prolong_row<1>
         : prolong_row<2>)(smoothed,
                           &leg_.coarse(coarse_map.parent_i(first), coarse_map.parent_j(j)), count,
                           x + first);
  }

  /// Sets the stage's x to next(equation, the x before it in the cell and its neighbours).
  template <class Update>
  void update_row(int stage, int j, const Update& next) const {
    const LevelMatrix matrix = leg_.matrix;
    const float* b = &leg_.b(0, j);
    const float* inverse_diagonal = row_of(buffers_.inverse_diagonal, j);
    const float* south = x_row(stage - 1, j - 1);
    const float* x = x_row(stage - 1, j);
    const float* north = x_row(stage - 1, j + 1);
    float* target = x_row(stage, j);
    // GCC does not vectorise a loop whose own body makes objects.
    const auto update = [&](int i) {
      target[i] = next(Equation(matrix.row(i, j), b[i], inverse_diagonal[i]),
                       Cross<float>{x[i], {x[i - 1], x[i + 1], south[i], north[i]}});
    };
    const int x1 = x1_;
#pragma omp simd
    for (int i = x0_; i < x1; ++i) update(i);
  }

  /// Restriction: coarse b = Σ (b − A x) over the children. The last stage holds the residual.
  void restrict_row(int j) const {
    if (leg_.coarse.origin == nullptr) return;
    update_row(overlap, j, [](const Equation& cell, const Cross<float>& x) {
      return cell.row.residual(cell.b, x);
    });
    const CoarseMap& coarse_map = leg_.coarse_map;
    const int parent_j = coarse_map.parent_j(j);
    const bool is_last_child = coarse_map.parent_j(j + 1) != parent_j;
    if (!is_last_child || parent_j < leg_.parents.y0 || parent_j >= leg_.parents.y1) return;
    if (coarse_map.x_shift == 0) return sum_children<1, 2>(j);
    if (coarse_map.y_shift == 0) return sum_children<2, 1>(j);
    sum_children<2, 2>(j);
  }

  /// Prolongation along one row, in which a parent has X children: x = smoothed + the parent's x.
  template <int X>
  static void prolong_row(const float* smoothed, const float* coarse, int count, float* x) {
    // Whole vectors are quicker than a remainder, and both rows have room for them.
    const int parents = round_up(ceil_divide(count, X), line);
#pragma omp simd
    for (int parent = 0; parent < parents; ++parent) {
      x[X * parent] = smoothed[X * parent] + coarse[parent];
      if (X == 2) x[X * parent + 1] = smoothed[X * parent + 1] + coarse[parent];
    }
  }

  /// A parent has X by Y children, of which the last are in row j.
  template <int X, int Y>
  void sum_children(int j) const {
    const CoarseMap& coarse_map = leg_.coarse_map;
    const int first = std::max(coarse_map.parent_i(cells_.x0), leg_.parents.x0);
    const int end = std::min(coarse_map.parent_i(cells_.x1), leg_.parents.x1);
    const float* lower = x_row(overlap, j + 1 - Y) + coarse_map.first_i;
    const float* upper = x_row(overlap, j) + coarse_map.first_i;
    float* coarse = &leg_.coarse(0, coarse_map.parent_j(j));
#pragma omp simd
    for (int parent = first; parent < end; ++parent) {
      float sum = lower[X * parent];
      if (X == 2) sum += lower[X * parent + 1];
      if (Y == 2) sum += upper[X * parent];
      if (X == 2 && Y == 2) sum += upper[X * parent + 1];
      coarse[parent] = sum;
    }
  }

  const Leg& leg_;
  sweep::Tile cells_;
  Buffers& buffers_;
  /// The tile computes the columns from x0_ up to x1_.
  int x0_;
  int x1_;
};

}  // namespace miniapp::solve::fused
