#pragma once

// A tile of a multigrid leg on a GPU. Each thread keeps the equations and x of a short column of
// cells in registers, and sees its neighbours' x through shared memory.

#include "miniapp/detail/solve/fused/leg.hpp"

namespace miniapp::solve::fused {

class GpuLegTile {
  static constexpr int columns = 64;
  static constexpr int rows_of_thread = 8;
  static constexpr int rows = 4 * rows_of_thread;
  static constexpr int overlap = smoothing_sweeps;
  /// The outermost rows read one row beyond the tile. Its values do not matter, since those rows
  /// lie in the overlap and are discarded.
  static constexpr int buffer_values = (rows + 2) * columns;

public:
  static constexpr int width = columns - 2 * overlap;
  static constexpr int height_for(const sweep::Tile& /*cells*/) { return rows - 2 * overlap; }
  static constexpr int threads = columns * rows / rows_of_thread;
  /// Two buffers take turns, so that a sweep needs one barrier.
  static constexpr int shared_values = 2 * buffer_values;
  /// Three teams of 256 threads share 65,536 registers, so a thread has 80: seven for each of its
  /// eight cells, and the rest for addresses.
  using Teams = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<threads, 3>>;
  using Team = Teams::member_type;

  KOKKOS_FORCEINLINE_FUNCTION GpuLegTile(const Leg& leg, const sweep::Tile& cells, const Team& team,
                                         float* shared)
      : leg_(leg), cells_(cells), team_(team) {
    const int column = team.team_rank() % columns;
    const int first_row = team.team_rank() / columns * rows_of_thread;
    i_ = cells.x0 - overlap + column;
    j_ = cells.y0 - overlap + first_row;
    shared_ = shared + (1 + first_row) * columns + column;
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) {
      LevelRow row = leg.matrix.row(source_i(), source_j(k));
      if (k > 0) row.k.south = equations_[k - 1].row.k.north;
      equations_[k] = {row, leg.b(source_i(), source_j(k))};
    }
  }

  template <bool Descends>
  KOKKOS_FORCEINLINE_FUNCTION void run() {
    if constexpr (Descends) {
      MINIAPP_UNROLL
      for (int k = 0; k < rows_of_thread; ++k) {
        x_[k] = leg_.weights[0] * equations_[k].inverse_diagonal * equations_[k].b;
      }
    } else {
      load_with_correction();
    }
    MINIAPP_UNROLL
    for (int k = Descends ? 1 : 0; k < smoothing_sweeps; ++k) {
      update([weight = leg_.weights[k]](const Equation& cell, const Cross<float>& x) {
        return cell.relaxed(weight, x);
      });
    }
    store(Descends ? leg_.smoothed : leg_.x);
    if (!Descends || leg_.coarse.origin == nullptr) return;
    update(
        [](const Equation& cell, const Cross<float>& x) { return cell.row.residual(cell.b, x); });
    restrict_to_parents();
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void load_with_correction() {
    const CoarseMap& coarse_map = leg_.coarse_map;
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) x_[k] = leg_.smoothed(source_i(), source_j(k));
    if (leg_.coarse.origin == nullptr) return;
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) {
      x_[k] += leg_.coarse(coarse_map.parent_i(source_i()), coarse_map.parent_j(source_j(k)));
    }
  }

  /// Replaces x by next(equation, x in the cell and its neighbours).
  template <class Update>
  KOKKOS_FORCEINLINE_FUNCTION void update(const Update& next) {
    const float* all = publish();
    float south = all[-columns];
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) {
      const float* at = all + k * columns;
      const float centre = x_[k];
      const float north = k + 1 < rows_of_thread ? x_[k + 1] : at[columns];
      x_[k] = next(equations_[k], Cross<float>{centre, {at[-1], at[1], south, north}});
      south = centre;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const RawField& target) const {
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) {
      if (contains(cells_, i_, j_ + k)) target(i_, j_ + k) = x_[k];
    }
  }

  /// Restriction: coarse b = Σ (b − A x) over the children. The thread that holds a parent's lower
  /// left child makes the sum. A thread's first row always holds lower children.
  KOKKOS_FORCEINLINE_FUNCTION void restrict_to_parents() {
    const float* all = publish();
    const CoarseMap& coarse_map = leg_.coarse_map;
    if (((i_ - coarse_map.first_i) & coarse_map.x_shift) != 0) return;
    const int parent_i = coarse_map.parent_i(i_);
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) {
      const int parent_j = coarse_map.parent_j(j_ + k);
      if ((k & coarse_map.y_shift) != 0 || !contains(cells_, i_, j_ + k) ||
          !contains(leg_.parents, parent_i, parent_j)) {
        continue;
      }
      float sum = x_[k];
      if (coarse_map.x_shift != 0) sum += all[k * columns + 1];
      if (k % 2 == 0 && coarse_map.y_shift != 0) {
        sum += x_[k | 1];
        if (coarse_map.x_shift != 0) sum += all[(k + 1) * columns + 1];
      }
      leg_.coarse(parent_i, parent_j) = sum;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool contains(const sweep::Tile& box, int i, int j) {
    return i >= box.x0 && i < box.x1 && j >= box.y0 && j < box.y1;
  }

  /// In a tile that is cut short, the spare threads repeat its last loads.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int source_i() const {
    return std::min(i_, cells_.x1 + overlap - 1);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int source_j(int k) const {
    return std::min(j_ + k, cells_.y1 + overlap - 1);
  }

  /// Stores this thread's x in shared memory, waits for the team, and returns where it lies.
  KOKKOS_FORCEINLINE_FUNCTION const float* publish() {
    float* own = shared_ + (turn_++ % 2) * buffer_values;
    MINIAPP_UNROLL
    for (int k = 0; k < rows_of_thread; ++k) own[k * columns] = x_[k];
    team_.team_barrier();
    return own;
  }

  const Leg& leg_;
  sweep::Tile cells_;
  const Team& team_;
  int i_;
  int j_;
  float* shared_;
  int turn_ = 0;
  Equation equations_[rows_of_thread];
  float x_[rows_of_thread];
};

}  // namespace miniapp::solve::fused
