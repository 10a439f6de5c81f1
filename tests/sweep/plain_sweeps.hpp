#pragma once

#include <cmath>
#include <vector>

#include "miniapp/detail/sweep/pass.hpp"
#include "support/host_field.hpp"

namespace miniapp::test {

/// What a kernel means: each stage over the whole mesh, one after the other.
template <class Kernel>
class PlainSweeps {
  using Is = sweep::Traits<Kernel>;
  using Real = typename Kernel::Real;

  using Sums = std::array<long double, Is::reductions>;

public:
  /// start(field, x, y) also gives the values past the boundary.
  template <class Start>
  PlainSweeps(const Extent& cells, Periodicity periodic, const Start& start)
      : cells_(cells),
        periodic_(periodic),
        values_(Is::fields * box_of(cells).grown(Is::radius).cells()) {
    for (int f = 0; f < Is::fields - Is::count(sweep::Role::scratch); ++f) {
      visit_cells(box_of(cells).grown(Is::radius),
                  [&](Index x, Index y) { values_[index(f, x, y)] = start(f, x, y); });
    }
  }

  Sums run(const Kernel& kernel, Index sweep) {
    return run_stages(kernel, sweep, std::make_integer_sequence<int, Is::stages>());
  }

  Real operator()(int field, Index x, Index y) const { return values_[index(field, x, y)]; }

private:
  static Index wrapped(Index i, Index cells, bool periodic) {
    return periodic ? i - round_down(i, cells) : i;
  }

  [[nodiscard]] Index index(int field, Index x, Index y) const {
    return ((y + Is::radius) * (cells_.x + 2 * Is::radius) + x + Is::radius) * Is::fields + field;
  }

  template <int... Stages>
  auto run_stages(const Kernel& kernel, Index sweep,
                  std::integer_sequence<int, Stages...> /*all*/) {
    Sums sums{};
    for (int s = Is::sums; s < Is::reductions; ++s) sums[s] = -HUGE_VAL;
    (run_stage<Stages>(kernel, sweep, sums), ...);
    return sums;
  }

  template <int StageNumber>
  void run_stage(const Kernel& kernel, Index sweep, Sums& sums) {
    std::vector<Real> next = values_;
    visit_cells(box_of(cells_), [&](Index x, Index y) {
      sweep::CellOf<Kernel, false> cell{.x = static_cast<int>(x),
                                        .y = static_cast<int>(y),
                                        .sweep = sweep,
                                        .has_west = periodic_.x || x > 0,
                                        .has_east = periodic_.x || x + 1 < cells_.x,
                                        .has_south = periodic_.y || y > 0,
                                        .has_north = periodic_.y || y + 1 < cells_.y};
      if constexpr (sweep::HasRowConstants<Kernel>) cell.row = kernel.row(cell.y);
      cell.of_sweep = sweep::sweep_constants(kernel, sweep);
      for (int j = 0; j < Is::side; ++j) {
        const Index row = wrapped(y + j - Is::radius, cells_.y, periodic_.y);
        for (int i = 0; i < Is::side; ++i) {
          const Real* first =
              &values_[index(0, wrapped(x + i - Is::radius, cells_.x, periodic_.x), row)];
          for (int f = 0; f < Is::fields; ++f) cell.values[f][j][i] = first[f];
        }
      }
      for (int f = 0; f < Is::fields; ++f) {
        const int source = Is::source(StageNumber, f);
        cell.results[f] = cell(source < 0 ? f : source);
      }
      for (int s = Is::sums; s < Is::reductions; ++s) cell.terms[s] = -HUGE_VALF;
      kernel.update(sweep::StageTag<StageNumber>(), cell);
      for (int f = 0; f < Is::fields; ++f) {
        const bool is_spared =
            Is::is(f, sweep::Role::accumulator) && !sweep::uses_accumulator(kernel, f);
        if (!is_spared) next[index(f, x, y)] = cell.results[f];
      }
      for (int s = 0; s < Is::sums; ++s) sums[s] += cell.terms[s];
      for (int s = Is::sums; s < Is::reductions; ++s)
        sums[s] = std::max<long double>(sums[s], cell.terms[s]);
    });
    values_.swap(next);
  }

  Extent cells_;
  Periodicity periodic_;
  std::vector<Real> values_;
};

}  // namespace miniapp::test
