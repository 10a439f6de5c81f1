#pragma once

// The CPU form of a 2-D pass. A thread marches up a tile; the levels follow each other through
// small rings of rows that stay in cache.

#include <type_traits>

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/cpu/row.hpp"

namespace miniapp::sweep {

template <class Kernel>
using CpuSchedule = Schedule<Kernel, most_depth>;

/// A thread's working memory: two rings for each field, then a row of terms for each sum.
template <class Kernel>
struct RingLayout {
  /// Fewer sweeps leave room in the cache for longer rows, which memory delivers faster.
  static int widest_tile(int depth) {
    return Kernel::tuning.cpu_columns * std::max(Kernel::tuning.cpu_depth / depth, 1);
  }

  explicit RingLayout(const CpuSchedule<Kernel>& schedule)
      : rows(schedule.lag + Traits<Kernel>::radius + Kernel::tuning.cpu_rows),
        left(round_up(schedule.halo.widest(), block_cells) + block_cells),
        pitch(widest_tile(schedule.level_count / Traits<Kernel>::stages) + 2 * left + block_cells) {
  }

  [[nodiscard]] Index ring(int field, int buffer) const {
    return Index{2 * field + buffer} * rows * pitch + left;
  }
  [[nodiscard]] Index terms(int sum) const { return ring(Traits<Kernel>::fields, 0) + sum * pitch; }
  [[nodiscard]] Index elements() const { return terms(Traits<Kernel>::reductions + 1); }

  int rows;
  int left;
  int pitch;
};

template <class Kernel, class Partial>
class Wavefront {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  using Level = typename CpuSchedule<Kernel>::Level;
  static constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  static constexpr int rows_in_turn = Kernel::tuning.cpu_rows;
  static constexpr int line = 64 / sizeof(Real);

public:
  static Index workspace_elements(const CpuSchedule<Kernel>& schedule, const Tile& /*tile*/) {
    return RingLayout<Kernel>(schedule).elements();
  }

  Wavefront(const Pass<Kernel>& pass, const CpuSchedule<Kernel>& schedule, const Tile& tile,
            Real* workspace, Partial* partials)
      : pass_(pass),
        schedule_(schedule),
        layout_(schedule),
        tile_(tile),
        width_(tile.x1 - tile.x0),
        workspace_(workspace),
        partials_(partials) {
    for (int level = 0; level < schedule.level_count; ++level) {
      spans_[level] = span_of(schedule.levels[level].overlap);
    }
    begin_maxima<Kernel>(running_, pass.depth * Is::reductions);
  }

  [[gnu::flatten]] void march() {
    // The compiler knows that no store can change a local copy.
    const Kernel kernel = pass_.kernel;
    for (int first = tile_.y0 - schedule_.halo.south; first < tile_.y1 + schedule_.lag;
         first += rows_in_turn) {
      newest_ = first + rows_in_turn - 1;
      newest_slot_ += rows_in_turn;
      if (newest_slot_ >= layout_.rows) newest_slot_ -= layout_.rows;
      for (int sweep = 0; sweep < pass_.depth; ++sweep) {
        unrolled<Is::stages>([&]<int StageNumber>() {
          prefetch_share(kernel, sweep * Is::stages + StageNumber);
          for (int k = 0; k < rows_in_turn; ++k) compute<StageNumber>(kernel, sweep, first + k);
        });
      }
      for (int front = first; front <= newest_; ++front) {
        store(kernel, front);
        if (front % rows_between_flushes == 0) flush_sums();
      }
    }
    flush_sums();
  }

private:
  /// A level's rows and columns.
  struct Span {
    int y0;
    int y1;
    Columns columns;
  };

  [[nodiscard]] Span span_of(const Widths& overlap) const {
    const Tile& boundary = pass_.frame.boundary;
    return {std::max(tile_.y0 - overlap.south, boundary.y0 - Is::radius),
            std::min(tile_.y1 + overlap.north, boundary.y1 + Is::radius),
            columns_of(tile_, boundary, overlap, Is::radius)};
  }

  [[nodiscard]] Real* in_memory(Real* origin, int j) const {
    return origin + (Index{j} * pass_.pitch + tile_.x0);
  }

  [[nodiscard]] Real* in_ring(int field, const Version& version, int j) const {
    const int slot = newest_slot_ - (newest_ - j);
    return workspace_ + layout_.ring(field, version.buffer) +
           (slot < 0 ? slot + layout_.rows : slot) * layout_.pitch;
  }

  template <int F>
  [[nodiscard]] Real* row(const Kernel& kernel, const Version& version, int j) const {
    if constexpr (Is::is(F, Role::accumulator)) {
      return uses_accumulator(kernel, F) ? in_memory(pass_.inputs[F], j)
                                         : workspace_ + layout_.ring(F, 0);
    } else if constexpr (Is::is(F, Role::scratch)) {
      return in_ring(F, version, j);
    } else if constexpr (Is::is(F, Role::constant)) {
      return in_memory(pass_.inputs[F], j);
    } else if constexpr (borrows_ring<Kernel>(F)) {
      if (version.number == 0) return in_memory(pass_.inputs[F], j);
      constexpr int source = Is::source(0, F);
      return row<source>(kernel, schedule_.levels[version.writer].inputs[source], j);
    } else {
      return version.number == 0 ? in_memory(pass_.inputs[F], j) : in_ring(F, version, j);
    }
  }

  template <int StageNumber>
  [[nodiscard]] RowTask<Kernel> task_of(const Kernel& kernel, const Level& level, int sweep,
                                        int j) {
    RowTask<Kernel> task;
    unrolled<Is::fields>([&]<int F>() {
      const Version& version = level.inputs[F];
      for (int k = 0; k < Is::side; ++k)
        task.inputs[F][k] = row<F>(kernel, version, j + k - Is::radius);
      task.outputs[F] = row<F>(kernel, level.outputs[F], j);
    });
    for (int s = 0; s < Is::reductions; ++s) {
      task.terms[s] = reproducible && !Is::is_maximum(s) ? workspace_ + layout_.terms(s)
                                                         : running_[sweep * Is::reductions + s];
    }
    task.x0 = tile_.x0;
    task.owned_columns = j >= tile_.y0 && j < tile_.y1 ? width_ : 0;
    task.j = j;
    task.sweep = pass_.first_sweep + sweep;
    task.of_sweep = pass_.of_sweeps[sweep];
    task.row = row_constants(kernel, pass_.frame, j);
    return task;
  }

  template <int StageNumber>
  void compute(const Kernel& kernel, int sweep, int front) {
    const int number = sweep * Is::stages + StageNumber;
    const Level& level = schedule_.levels[number];
    const Span span = spans_[number];
    const int j = front - level.lag;
    if (j < span.y0 || j >= span.y1) return;
    const RowTask<Kernel> task = task_of<StageNumber>(kernel, level, sweep, j);
    const Frame frame = pass_.frame;
    const bool at_boundary = j <= frame.boundary.y0 || j + 1 >= frame.boundary.y1;
    update_row<StageNumber>(kernel, frame, task, span.columns, at_boundary,
                            partials_ + sweep * Is::reductions);
    if constexpr (CanWatch<Kernel> && StageNumber + 1 == Is::stages) {
      const Real* watched =
          Is::writes(StageNumber, 0) ? task.outputs[0] : task.inputs[0][Is::radius];
      if (task.owned_columns > 0)
        kernel.watch(task.sweep, j, tile_.x0, tile_.x1, watched - tile_.x0);
    }
  }

  /// A tile's rows are too short for the hardware to foresee. Each level asks for a part of the
  /// next ones, so that memory is busy all the while.
  void prefetch_share(const Kernel& kernel, int level) const {
    const int j = newest_ + 1 + level % rows_in_turn;
    if (j >= tile_.y1) return;
    const int from = level / rows_in_turn * share_ - line;
    const int to = std::min(from + share_, width_ + line);
    unrolled<Is::fields>([&]<int F>() {
      if (Is::is(F, Role::scratch) ||
          (Is::is(F, Role::accumulator) && !uses_accumulator(kernel, F)))
        return;
      const Real* input = in_memory(pass_.inputs[F], j);
      const Real* output = in_memory(pass_.outputs[F], std::max(j - schedule_.outputs[F].lag, 0));
      for (int column = from; column < to; column += line) {
        prefetch(input + column);
        if (Is::is(F, Role::evolving)) prefetch(output + column);
      }
    });
  }

  void store(const Kernel& kernel, int front) const {
    unrolled<Is::fields>([&]<int F>() {
      const Version& last = schedule_.outputs[F];
      const int j = front - last.lag;
      if (!Is::is(F, Role::evolving) || j < tile_.y0 || j >= tile_.y1) return;
      const Real* source = row<F>(kernel, last, j);
      Real* target = in_memory(pass_.outputs[F], j);
#pragma omp simd
      for (int column = 0; column < width_; ++column) target[column] = source[column];
    });
  }

  void flush_sums() {
    if constexpr (Is::reductions > 0) {
      for (int k = 0; k < pass_.depth * Is::reductions; ++k)
        flush_into<Kernel>(partials_[k], k % Is::reductions, running_[k]);
    }
  }

  const Pass<Kernel>& pass_;
  const CpuSchedule<Kernel>& schedule_;
  RingLayout<Kernel> layout_;
  Tile tile_;
  int width_;
  int share_ =
      round_up(ceil_divide((width_ + 2 * line) * rows_in_turn, schedule_.level_count), line);
  Real* workspace_;
  Partial* partials_;
  /// The last row that a level without a lag would compute in this turn, and its place in the
  /// rings.
  int newest_ = 0;
  int newest_slot_ = 0;
  std::array<Span, most_depth * Is::stages> spans_;
  alignas(64) Real running_[most_depth * Is::reductions + 1][block_cells]{};
};

}  // namespace miniapp::sweep
