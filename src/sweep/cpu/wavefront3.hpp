#pragma once

// The CPU form of a 3-D pass. A thread marches up through the planes of a tile; the levels follow
// each other through rings of a few planes, which stay in cache.

#include <array>
#include <type_traits>

#include "miniapp/detail/sweep/cpu/row.hpp"
#include "miniapp/detail/sweep/histories.hpp"

namespace miniapp::sweep {

template <class Kernel, class Partial>
class Wavefront3 {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  static constexpr int line = 64 / sizeof(Real);

public:
  using Plan = Histories<Kernel, most_depth>;

  /// The workspace holds the planes of all rings, and then a row of terms for each sum.
  static Index workspace_elements(const Plan& plan, const Tile3& tile) {
    const Layout layout(plan, tile);
    return plan.total_rows * layout.plane + (Is::reductions + 1) * layout.pitch;
  }

  Wavefront3(const Pass<Kernel>& pass, const Plan& plan, const Tile3& tile, Real* workspace,
             Partial* partials)
      : pass_(pass),
        plan_(plan),
        layout_(plan, tile),
        tile_(tile),
        width_(tile.x1 - tile.x0),
        workspace_(workspace),
        partials_(partials) {
    begin_maxima<Kernel>(running_, pass.depth * Is::reductions);
  }

  [[gnu::flatten]] void march() {
    // The compiler knows that no store can change a local copy.
    const Kernel kernel = pass_.kernel;
    const auto& schedule = plan_.schedule;
    for (int front = tile_.z0 - schedule.halo.below; front < tile_.z1 + schedule.lag; ++front) {
      for (int sweep = 0; sweep < pass_.depth; ++sweep) {
        unrolled<Is::stages>(
            [&]<int StageNumber>() { compute<StageNumber>(kernel, sweep, front); });
      }
    }
  }

private:
  struct Layout {
    Layout(const Plan& plan, const Tile3& tile)
        : left(round_up(plan.schedule.halo.widest(), block_cells) + block_cells),
          pitch(round_up(tile.x1 - tile.x0, block_cells) + 2 * left),
          plane(pitch * (tile.y1 - tile.y0 + plan.schedule.halo.south + plan.schedule.halo.north)) {
    }

    Index left;
    Index pitch;
    Index plane;
  };

  /// A row's cell in the tile's first column, and the distance to the next row.
  struct Place {
    Real* row;
    Index pitch;
  };

  [[nodiscard]] Place in_memory(Real* origin, int j, int k) const {
    return {origin + (k * pass_.plane_pitch + Index{j} * pass_.pitch + tile_.x0), pass_.pitch};
  }

  /// Nothing reads what the last level makes, so all its rows take the same place.
  [[nodiscard]] Place in_ring(int field, const Version& version, int j, int k) const {
    const auto span = plan_.spans[version.writer + 1][field];
    const int slot = span.first + k - round_down(k, span.rows);
    Real* plane = workspace_ + slot * layout_.plane + layout_.left;
    if (version.writer + 1 == plan_.schedule.level_count) return {plane, 0};
    return {plane + (j - tile_.y0 + plan_.schedule.halo.south) * layout_.pitch, layout_.pitch};
  }

  template <int F>
  [[nodiscard]] Place place_of(const Kernel& kernel, const Version& version, int j, int k) const {
    constexpr Role role = Kernel::roles[F];
    const bool is_in_memory = role == Role::accumulator
                                  ? uses_accumulator(kernel, F)
                                  : role != Role::scratch && version.number == 0;
    return is_in_memory ? in_memory(pass_.inputs[F], j, k) : in_ring(F, version, j, k);
  }

  template <int StageNumber>
  void compute(const Kernel& kernel, int sweep, int front) {
    const int number = sweep * Is::stages + StageNumber;
    const auto& level = plan_.schedule.levels[number];
    const Frame3 frame = pass_.frame;
    const Tile3& boundary = frame.boundary;
    const int k = front - level.lag;
    if (k < std::max(tile_.z0 - level.overlap.below, boundary.z0 - Is::radius) ||
        k >= std::min(tile_.z1 + level.overlap.above, boundary.z1 + Is::radius)) {
      return;
    }
    const int y0 = std::max(tile_.y0 - level.overlap.south, boundary.y0 - Is::radius);
    const int y1 = std::min(tile_.y1 + level.overlap.north, boundary.y1 + Is::radius);
    const Columns columns = columns_of(tile_, boundary, level.overlap, Is::radius);
    const bool owns_plane = k >= tile_.z0 && k < tile_.z1;

    RowTask<Kernel> task;
    Index output_pitches[Is::fields];
    unrolled<Is::fields>([&]<int F>() {
      constexpr Widths reach = Is::reach(StageNumber, F);
      for (int dz = -Is::radius; dz <= Is::radius; ++dz) {
        const int plane = k + std::clamp(dz, -reach.below, reach.above);
        const Place input = place_of<F>(kernel, level.inputs[F], y0, plane);
        task.inputs[F][dz + Is::radius] = input.row;
        task.pitches[F] = input.pitch;
      }
      const Place output = place_of<F>(kernel, level.outputs[F], y0, k);
      task.outputs[F] = output.row;
      output_pitches[F] = output.pitch;
    });
    for (int s = 0; s < Is::reductions; ++s) {
      task.terms[s] =
          reproducible && !Is::is_maximum(s)
              ? workspace_ + plan_.total_rows * layout_.plane + s * layout_.pitch + layout_.left
              : running_[sweep * Is::reductions + s];
    }
    task.x0 = tile_.x0;
    task.k = k;
    task.sweep = pass_.first_sweep + sweep;
    task.of_sweep = pass_.of_sweeps[sweep];

    for (int j = y0; j < y1; ++j) {
      task.j = j;
      task.owned_columns = owns_plane && j >= tile_.y0 && j < tile_.y1 ? width_ : 0;
      const bool is_inside =
          j >= boundary.y0 && j < boundary.y1 && k >= boundary.z0 && k < boundary.z1;
      task.columns_inside = is_inside ? 0U + boundary.x1 - boundary.x0 : 0U;
      const bool at_boundary =
          j <= boundary.y0 || j + 1 >= boundary.y1 || k <= boundary.z0 || k + 1 >= boundary.z1;
      prefetch_share(kernel, number, j, front + 1);
      update_row<StageNumber>(kernel, frame, task, columns, at_boundary,
                              partials_ + sweep * Is::reductions);
      if (task.owned_columns > 0) store(task, number);
      if (j % rows_between_flushes == 0 || j + 1 == y1) flush_sums(sweep);
      unrolled<Is::fields>([&]<int F>() {
        for (const Real*& row : task.inputs[F]) row += task.pitches[F];
        task.outputs[F] += output_pitches[F];
      });
    }
  }

  /// Only the first level and the last touch memory. Each level asks for a part of what they need
  /// next, so that memory is busy all the while.
  void prefetch_share(const Kernel& kernel, int level, int j, int k) const {
    if (k >= tile_.z1 || plan_.schedule.level_count == 1) return;
    const int from = level * share_;
    const int to = std::min(from + share_, width_);
    unrolled<Is::fields>([&]<int F>() {
      if (Is::is(F, Role::scratch) ||
          (Is::is(F, Role::accumulator) && !uses_accumulator(kernel, F)))
        return;
      const Real* input = in_memory(pass_.inputs[F], j, k).row;
      const int stored = std::max(k - 1 - plan_.schedule.outputs[F].lag, tile_.z0);
      const Real* output = in_memory(pass_.outputs[F], j, stored).row;
      for (int column = from; column < to; column += line) {
        prefetch(input + column);
        if (Is::is(F, Role::evolving)) prefetch(output + column);
      }
    });
  }

  void store(const RowTask<Kernel>& task, int level) const {
    unrolled<Is::fields>([&]<int F>() {
      if (!Is::is(F, Role::evolving) || level != plan_.schedule.outputs[F].writer) return;
      const Real* source = task.outputs[F];
      Real* target = in_memory(pass_.outputs[F], task.j, task.k).row;
#pragma omp simd
      for (int column = 0; column < width_; ++column) target[column] = source[column];
    });
  }

  void flush_sums([[maybe_unused]] int sweep) {
    for (int s = 0; s < Is::reductions; ++s) {
      const int k = sweep * Is::reductions + s;
      flush_into<Kernel>(partials_[k], s, running_[k]);
    }
  }

  const Pass<Kernel>& pass_;
  const Plan& plan_;
  Layout layout_;
  Tile3 tile_;
  int width_;
  int share_ = round_up(ceil_divide(width_, plan_.schedule.level_count), line);
  Real* workspace_;
  Partial* partials_;
  alignas(64) Real running_[most_depth * Is::reductions + 1][block_cells]{};
};

}  // namespace miniapp::sweep
