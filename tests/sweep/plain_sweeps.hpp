#pragma once

#include <cmath>
#include <vector>

#include "miniapp/detail/sweep/pass.hpp"
#include "support/host_field.hpp"

namespace miniapp::test {

inline bool is_in_mesh(const Extent3& cells, const PeriodicityOf<3>& periodic, const Extent3& at) {
  return (periodic.x || (at.x >= 0 && at.x < cells.x)) &&
         (periodic.y || (at.y >= 0 && at.y < cells.y)) &&
         (periodic.z || (at.z >= 0 && at.z < cells.z));
}

/// What a kernel means: each stage over the whole mesh, one after the other. A 2-D mesh is one
/// plane.
template <class Kernel>
class PlainSweeps {
  using Is = sweep::Traits<Kernel>;
  using Real = typename Kernel::Real;

  using Sums = std::array<long double, Is::reductions>;

public:
  /// start(field, {x, y, z}) also gives the values past the boundary.
  template <class Start>
  PlainSweeps(const Extent3& cells, const PeriodicityOf<3>& periodic, const Start& start)
      : cells_(cells),
        periodic_(periodic),
        held_(to_3d(box_of(from_3d<Is::dimensions>(cells)).grown(Is::radius))),
        values_(Is::fields * held_.cells()) {
    for (int f = 0; f < Is::fields - Is::count(sweep::Role::scratch); ++f) {
      visit_cells3(held_, [&](Index x, Index y, Index z) {
        values_[index(f, {x, y, z})] = start(f, {x, y, z});
      });
    }
  }

  Sums run(const Kernel& kernel, Index sweep) {
    Sums sums{};
    for (int s = Is::sums; s < Is::reductions; ++s) sums[s] = -HUGE_VAL;
    sweep::unrolled<Is::stages>([&]<int Number>() { run_stage<Number>(kernel, sweep, sums); });
    return sums;
  }

  Real operator()(int field, const Extent3& at) const { return values_[index(field, at)]; }

private:
  /// It shares no code with the engines' cells.
  struct Cell {
    Real operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
      return plain(field, {x + dx, y + dy, z + dz});
    }
    [[nodiscard]] Real west(int field) const { return (*this)(field, -1, 0, 0); }
    [[nodiscard]] Real east(int field) const { return (*this)(field, 1, 0, 0); }
    [[nodiscard]] Real south(int field) const { return (*this)(field, 0, -1, 0); }
    [[nodiscard]] Real north(int field) const { return (*this)(field, 0, 1, 0); }
    [[nodiscard]] Real below(int field) const { return (*this)(field, 0, 0, -1); }
    [[nodiscard]] Real above(int field) const { return (*this)(field, 0, 0, 1); }
    void set(int field, Real value) { results[field] = value; }
    void add(int sum, Real a, Real b = 1) { sums[sum] += a * b; }
    void maximise(int maximum, Real value) {
      sums[maximum] = std::max<long double>(sums[maximum], value);
    }

    const PlainSweeps& plain;
    Sums& sums;
    int x;
    int y;
    int z;
    Index sweep;
    bool has_west = is_in_mesh(plain.cells_, plain.periodic_, {x - 1, y, z});
    bool has_east = is_in_mesh(plain.cells_, plain.periodic_, {x + 1, y, z});
    bool has_south = is_in_mesh(plain.cells_, plain.periodic_, {x, y - 1, z});
    bool has_north = is_in_mesh(plain.cells_, plain.periodic_, {x, y + 1, z});
    bool has_below = is_in_mesh(plain.cells_, plain.periodic_, {x, y, z - 1});
    bool has_above = is_in_mesh(plain.cells_, plain.periodic_, {x, y, z + 1});
    sweep::RowConstantsOf<Kernel> row{};
    sweep::SweepConstantsOf<Kernel> of_sweep{};
    std::array<Real, Is::fields> results{};
  };

  [[nodiscard]] Index index(int field, Extent3 at) const {
    if (periodic_.x) at.x -= round_down(at.x, cells_.x);
    if (periodic_.y) at.y -= round_down(at.y, cells_.y);
    if (periodic_.z) at.z -= round_down(at.z, cells_.z);
    const Index row = (at.z - held_.z0) * held_.height() + at.y - held_.y0;
    return (row * held_.width() + at.x - held_.x0) * Is::fields + field;
  }

  template <int StageNumber>
  void run_stage(const Kernel& kernel, Index sweep, Sums& sums) {
    std::vector<Real> next = values_;
    visit_cells3(box_of(cells_), [&](Index x, Index y, Index z) {
      Cell cell{*this, sums, static_cast<int>(x), static_cast<int>(y), static_cast<int>(z), sweep};
      if constexpr (sweep::HasRowConstants<Kernel>) cell.row = kernel.row(cell.y);
      cell.of_sweep = sweep::sweep_constants(kernel, sweep);
      for (int f = 0; f < Is::fields; ++f) {
        const int source = Is::source(StageNumber, f);
        cell.results[f] = cell(source < 0 ? f : source);
      }
      kernel.update(sweep::StageTag<StageNumber>(), cell);
      for (int f = 0; f < Is::fields; ++f) {
        const bool is_spared =
            Is::is(f, sweep::Role::accumulator) && !sweep::uses_accumulator(kernel, f);
        if (!is_spared) next[index(f, {x, y, z})] = cell.results[f];
      }
    });
    values_.swap(next);
  }

  Extent3 cells_;
  PeriodicityOf<3> periodic_;
  Box3 held_;
  std::vector<Real> values_;
};

}  // namespace miniapp::test
