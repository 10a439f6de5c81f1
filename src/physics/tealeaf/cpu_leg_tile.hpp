#pragma once

// A tile of a multigrid leg on a CPU. Its x takes turns in two buffers, and each sweep covers one
// layer of the overlap less than the sweep before.

#include <algorithm>
#include <utility>

#include "physics/tealeaf/leg.hpp"

namespace miniapp::tealeaf {

class CpuLegTile {
  static constexpr int overlap = smoothing_sweeps;
  /// Rows are whole cache lines, and are kept out of step with the cache's sets.
  static constexpr int pitch = 512 + 16;

public:
  /// The two buffers and the tile's equations come to 400 KiB, which a core's L2 cache holds.
  static constexpr int width = 512 - 2 * overlap;
  static constexpr int height = 32;

  struct Buffers {
    alignas(64) float values[2][(height + 2 * overlap) * pitch];
  };

  CpuLegTile(const Leg& leg, const sweep::Tile& cells, Buffers& buffers)
      : leg_(leg), cells_(cells), x_(buffers.values[0]), spare_(buffers.values[1]) {}

  template <class Start>
  void start(const Start& value_of) {
    fill(x_, [&](const Equation& cell, int /*place*/) { return value_of(cell); });
  }

  void load_with_correction() {
    const Parentage& parentage = leg_.parentage;
    const int first = cells_.x0 - overlap;
    const int count = cells_.x1 + overlap - first;
    for (int j = cells_.y0 - overlap; j < cells_.y1 + overlap; ++j) {
      float* x = x_ + place(first, j);
      const float* smoothed = &leg_.smoothed(first, j);
      if (leg_.coarse.origin == nullptr) {
        std::copy_n(smoothed, count, x);
        continue;
      }
      const float* coarse = &leg_.coarse(parentage.parent_i(first), parentage.parent_j(j));
      (parentage.x_shift == 0 ? add_parents<1> : add_parents<2>)(smoothed, coarse, count, x);
    }
  }

  template <class Update>
  void update(const Update& next) {
    --layers_;
    const float* x = x_;
    fill(spare_, [&](const Equation& cell, int at) {
      return next(cell, Cross<float>{x[at], {x[at - 1], x[at + 1], x[at - pitch], x[at + pitch]}});
    });
    std::swap(x_, spare_);
  }

  void store(const Values& target) const {
    for (int j = cells_.y0; j < cells_.y1; ++j) {
      std::copy_n(x_ + place(cells_.x0, j), cells_.x1 - cells_.x0, &target(cells_.x0, j));
    }
  }

  void restrict_to_parents() const {
    if (leg_.parentage.x_shift == 0) return add_children<1, 2>();
    if (leg_.parentage.y_shift == 0) return add_children<2, 1>();
    add_children<2, 2>();
  }

private:
  [[nodiscard]] int place(int i, int j) const {
    return (j - cells_.y0 + overlap) * pitch + (i - cells_.x0 + overlap);
  }

  /// Sets target[place] = value_of(equation, place) in the cells that are not yet spoilt.
  template <class Value>
  void fill(float* target, const Value& value_of) const {
    // Local copies, which the compiler knows that no store can change.
    const LevelMatrix matrix = leg_.matrix;
    const Values b = leg_.b;
    const int x0 = cells_.x0 - layers_;
    const int x1 = cells_.x1 + layers_;
    for (int j = cells_.y0 - layers_; j < cells_.y1 + layers_; ++j) {
      const int row = place(0, j);
      const auto set = [&](int i) {
        target[row + i] = value_of(Equation(matrix.row(i, j), b(i, j)), row + i);
      };
      // The last vector of a row repeats some cells, which is quicker than a scalar remainder.
      constexpr int vector = 16;
      if (x1 - x0 < vector) {
        for (int i = x0; i < x1; ++i) set(i);
        continue;
      }
      const int whole = x0 + round_down(x1 - x0, vector);
#pragma omp simd
      for (int i = x0; i < whole; ++i) set(i);
#pragma omp simd
      for (int k = 0; k < vector; ++k) set(x1 - vector + k);
    }
  }

  /// Along one row, in which a parent has X children.
  template <int X>
  static void add_parents(const float* smoothed, const float* coarse, int count, float* x) {
#pragma omp simd
    for (int parent = 0; parent < (count + X - 1) / X; ++parent) {
      x[X * parent] = smoothed[X * parent] + coarse[parent];
      if (X == 2) x[X * parent + 1] = smoothed[X * parent + 1] + coarse[parent];
    }
  }

  /// A parent has X by Y children.
  template <int X, int Y>
  void add_children() const {
    const Parentage& parentage = leg_.parentage;
    const int first = std::max(parentage.parent_i(cells_.x0), leg_.parents.x0);
    const int end = std::min(parentage.parent_i(cells_.x1), leg_.parents.x1);
    for (int j = std::max(parentage.parent_j(cells_.y0), leg_.parents.y0);
         j < std::min(parentage.parent_j(cells_.y1), leg_.parents.y1); ++j) {
      const float* x = x_ + place(parentage.first_i + X * first, parentage.first_j + Y * j);
      float* coarse = &leg_.coarse(first, j);
#pragma omp simd
      for (int parent = 0; parent < end - first; ++parent) {
        float sum = x[X * parent];
        if (X == 2) sum += x[X * parent + 1];
        if (Y == 2) sum += x[X * parent + pitch];
        if (X == 2 && Y == 2) sum += x[X * parent + pitch + 1];
        coarse[parent] = sum;
      }
    }
  }

  const Leg& leg_;
  sweep::Tile cells_;
  float* x_;
  float* spare_;
  /// The layers of the overlap that are still right.
  int layers_ = overlap;
};

}  // namespace miniapp::tealeaf
