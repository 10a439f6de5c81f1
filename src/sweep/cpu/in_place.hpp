#pragma once

// The CPU form of a single sweep whose stages may overwrite the fields. One loop along a row makes
// all stages, each a row behind the one before it. It needs no rings and no second buffers.
//
// Threads take bands of whole rows. At a seam between two bands, each stage stops a row earlier
// than the one before it. The wedge that this leaves is made once both bands are done.

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/cpu/blocks.hpp"

namespace miniapp::sweep {

/// Whether the kernel makes single sweeps over stored fields, within the five-point stencil, and
/// no stage reads the neighbours of a field that it writes.
template <class Kernel>
constexpr bool can_work_in_place() {
  using Is = Traits<Kernel>;
  for (int stage = 0; stage < Is::stages; ++stage) {
    for (int f = 0; f < Is::fields; ++f) {
      const Stencil& reach = Kernel::stages[stage].reach[f];
      if (reach.has_diagonals() || (!reach.empty() && Is::writes(stage, f))) return false;
    }
  }
  return Kernel::tuning.cpu_depth == 1 && Is::radius == 1 && Is::count(Role::scratch) == 0 &&
         !CanTrimTiles<Kernel> && !CanWatch<Kernel>;
}

template <class Kernel, class Partial>
class InPlaceMarch {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  static constexpr Schedule<Kernel, 1> schedule{1};
  using Running = Real[Is::reductions + 1][block_cells];

public:
  /// The workspace has a row that stands in for unused accumulators, and a row of terms for each
  /// stage and sum.
  static Index workspace_elements(const Tile& subdomain) {
    return (Is::stages * Is::reductions + 1) * workspace_pitch(subdomain);
  }

  InPlaceMarch(const Pass<Kernel>& pass, const Tile& subdomain, Real* workspace, Partial* partials)
      : pass_(pass),
        subdomain_(subdomain),
        workspace_(workspace + margin),
        partials_(partials),
        step_(pass.first_sweep % 2 == 0 ? 1 : -1) {
    const Tile& boundary = pass.frame.boundary;
    for (int stage = 0; stage < Is::stages; ++stage) {
      const Widths overlap = schedule.levels[stage].overlap;
      cells_[stage] = {std::max(-overlap.west, boundary.x0),
                       std::min(subdomain.x1 + overlap.east, boundary.x1),
                       std::max(-overlap.south, boundary.y0),
                       std::min(subdomain.y1 + overlap.north, boundary.y1)};
    }
  }

  /// Makes all of a band but the wedges at its seams.
  void make_band(const Tile& band) {
    for (int stage = 0; stage < Is::stages; ++stage) {
      if (band.y0 > 0) cells_[stage].y0 = band.y0 + stage;
      if (band.y1 < subdomain_.y1) cells_[stage].y1 = band.y1 - stage;
    }
    march();
  }

  void make_wedge(int seam) {
    for (int stage = 0; stage < Is::stages; ++stage) {
      cells_[stage].y0 = seam - stage;
      cells_[stage].y1 = seam + stage;
    }
    march();
  }

private:
  static constexpr int margin = round_up(schedule.halo.widest() + 1, block_cells);
  static constexpr int line = 64 / sizeof(Real);

  static Index workspace_pitch(const Tile& subdomain) {
    return round_up(subdomain.x1, block_cells) + 2 * margin;
  }

  [[gnu::flatten, gnu::noinline]] void march() {
    // The compiler knows that no store can change a local copy.
    const Kernel kernel = pass_.kernel;
    const Tile& boundary = pass_.frame.boundary;
    const int interior_from = boundary.x0 < 0 ? 0 : block_cells;
    const int interior_to =
        std::max(round_down(std::min(subdomain_.x1, boundary.x1 - 1), block_cells), interior_from);
    // Here every stage has a row, and it is neither a ghost row nor at a boundary.
    int interior_y0 = std::max(0, boundary.y0 + 1);
    int interior_y1 = std::min(subdomain_.y1, boundary.y1 - 1);
    int y0 = cells_[0].y0;
    int y1 = cells_[0].y1;
    for (const Tile& cells : cells_) {
      interior_y0 = std::max(interior_y0, cells.y0);
      interior_y1 = std::min(interior_y1, cells.y1);
      y0 = std::min(y0, cells.y0);
      y1 = std::max(y1, cells.y1);
    }
    alignas(64) Running running{};
    begin_maxima<Kernel>(running, Is::reductions);
    for (int turn = 0; turn < y1 - y0 + Is::stages - 1; ++turn) {
      const int front = step_ > 0 ? y0 + turn : y1 - 1 - turn;
      const int back = row_of(Is::stages - 1, front);
      if (std::min(front, back) >= interior_y0 && std::max(front, back) < interior_y1) {
        make_at_boundary<Zone::row_end>(kernel, front, -margin, interior_from, running);
        make_interior(kernel, front, interior_from, interior_to, running);
        make_at_boundary<Zone::row_end>(kernel, front, interior_to, cells_[0].x1, running);
      } else {
        make_at_boundary<Zone::boundary_row>(kernel, front, -margin, cells_[0].x1, running);
      }
      if constexpr (reproducible) {
        add_terms(front);
      } else if (turn % rows_between_flushes == 0) {
        flush(running);
      }
    }
    flush(running);
  }

  [[nodiscard]] int row_of(int stage, int front) const { return front - step_ * stage; }
  [[nodiscard]] bool has_row(int stage, int j) const {
    return j >= cells_[stage].y0 && j < cells_[stage].y1;
  }
  [[nodiscard]] int owned_columns(int j) const {
    return j >= 0 && j < subdomain_.y1 ? subdomain_.x1 : 0;
  }
  [[nodiscard]] Real* terms(int stage, int sum) const {
    return workspace_ + (stage * Is::reductions + sum + 1) * workspace_pitch(subdomain_);
  }

  template <int F>
  [[nodiscard]] Real* row(const Kernel& kernel, int j) const {
    if (Is::is(F, Role::accumulator) && !uses_accumulator(kernel, F)) return workspace_;
    return pass_.inputs[F] + Index{j} * pass_.pitch;
  }

  [[nodiscard]] RowTask<Kernel> task_of(const Kernel& kernel, int stage, int j) const {
    RowTask<Kernel> task;
    unrolled<Is::fields>([&]<int F>() {
      for (int dy = -1; dy <= 1; ++dy) task.inputs[F][dy + 1] = row<F>(kernel, j + dy);
      task.outputs[F] = row<F>(kernel, j);
    });
    for (int s = 0; s < Is::reductions; ++s) task.terms[s] = terms(stage, s);
    task.x0 = 0;
    task.owned_columns = owned_columns(j);
    task.writable_from = cells_[stage].x0;
    task.writable_to = cells_[stage].x1;
    task.j = j;
    task.sweep = pass_.first_sweep;
    task.of_sweep = pass_.of_sweeps[0];
    task.row = row_constants(kernel, pass_.frame, j);
    return task;
  }

  /// Asks for a little of the next row in each block, so that memory is busy all the while.
  void prefetch_block(const Kernel& kernel, int front, int block) const {
    unrolled<Is::fields>([&]<int F>() {
      for (int place = 0; place < block_cells; place += line) {
        prefetch(row<F>(kernel, front + step_) + block + place);
      }
    });
  }

  void make_interior(const Kernel& kernel, int front, int from, int to, Running& running) const {
    const Frame frame = pass_.frame;
    RowTask<Kernel> tasks[Is::stages];
    unrolled<Is::stages>([&]<int S>() { tasks[S] = task_of(kernel, S, row_of(S, front)); });
    for (int block = from; block < to; block += block_cells) {
      prefetch_block(kernel, front, block);
      unrolled<Is::stages>([&]<int S>() {
        update_block<S, Zone::owned, reproducible, true>(kernel, frame, tasks[S], block, running);
      });
    }
  }

  template <Zone InZone>
  void make_at_boundary(const Kernel& kernel, int front, int from, int to, Running& running) const {
    const Frame frame = pass_.frame;
    for (int block = from; block < to; block += block_cells) prefetch_block(kernel, front, block);
    unrolled<Is::stages>([&]<int S>() {
      const int j = row_of(S, front);
      if (InZone == Zone::boundary_row && !has_row(S, j)) return;
      const RowTask<Kernel> task = task_of(kernel, S, j);
      const int end = std::min(to, task.writable_to);
      for (int block = std::max(from, round_down(task.writable_from, block_cells)); block < end;
           block += block_cells) {
        update_block<S, InZone, reproducible, true>(kernel, frame, task, block, running);
      }
    });
  }

  void add_terms(int front) {
    unrolled<Is::stages * Is::reductions>([&]<int N>() {
      constexpr int stage = N / Is::reductions;
      constexpr int sum = N % Is::reductions;
      const int j = row_of(stage, front);
      if (Is::adds_to(stage, sum) && has_row(stage, j)) {
        sum_in(partials_[sum]).add(terms(stage, sum), owned_columns(j));
      }
    });
  }

  void flush(Running& running) {
    for (int s = 0; s < Is::reductions; ++s) flush_into<Kernel>(partials_[s], s, running[s]);
  }

  const Pass<Kernel>& pass_;
  Tile subdomain_;
  Real* workspace_;
  Partial* partials_;
  /// Sweeps go up and down in turn: each starts among the rows that the last one left in cache.
  int step_;
  std::array<Tile, Is::stages> cells_;
};

}  // namespace miniapp::sweep
