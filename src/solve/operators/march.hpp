#pragma once

// Loops for stencils. A worker marches along the last axis, and so finds the cells behind it in its
// nearest cache. In 3-D a plain loop would fetch each plane three times from further off.
//
// body(i, j, k) returns a cell's `Value`. Then body.store(put) calls put(field) to store it, or
// put(field, member) to store a member of it. No cell may read what another stores. Some values are
// computed beyond the end of a row, in its padding, and not used. So a body reads through
// `value_at`.

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"
#ifdef MINIAPP_GPU
#include "miniapp/detail/solve/operators/gpu_march.hpp"
#else
#include "miniapp/detail/solve/operators/cpu_row.hpp"
#endif

namespace miniapp::solve {

/// A body's `gpu_shape` gives a thread so many cells along x, and so many layers at once. It leaves
/// registers for so many teams on a multiprocessor.
struct GpuShape {
  int width;
  int batch;
  int teams;
};

template <class Value>
struct PutValue {
  template <class T, int D, class... Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Field<T, D>& field, Member... member) const {
    T& cell = Cells<T, D>(field)(i, j, k);
    cell = choose<T>(is_inside, (value.*....*member), cell);
  }

  const Value& value;
  int i;
  int j;
  int k;
  bool is_inside;
};

/// Makes a plain loop's body of one that marches. It gives the terms, if the value has any.
template <class Body>
struct CellByCell {
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int i, int j, int k, bool is_inside = true) const {
    const typename Body::Value value = body(i, j, k);
    body.store(PutValue<typename Body::Value>{value, i, j, k, is_inside});
    if constexpr (std::is_class_v<typename Body::Value>) return value.terms;
  }

  Body body;
};

#ifndef MINIAPP_GPU

/// Cuts a box along y, so that three planes of a band of several arrays fit the second-level cache.
class Bands {
public:
  explicit Bands(const Box3& box) : box_(box) {
    constexpr Index cells_in_band = 8192;
    const Index wanted = ceil_divide(box.width() * box.height(), cells_in_band);
    count_ = std::min(round_up<Index>(wanted, device::concurrency()), box.height());
  }

  [[nodiscard]] Index count() const { return count_; }
  Box3 operator[](Index band) const {
    return box_.with(1, box_.y0 + box_.height() * band / count_,
                     box_.y0 + box_.height() * (band + 1) / count_);
  }

private:
  Box3 box_;
  Index count_;
};

/// Stores the body's values, and hands any terms to `add`.
template <std::size_t Count, class Body, class Add>
[[gnu::flatten]] void march_through(const Box3& box, const Body& body, const Add& add) {
  // The compiler knows that no store can change a local copy.
  const CellByCell<Body> update{body};
  const auto first = static_cast<int>(box.x0);
  const auto end = static_cast<int>(box.x1);
  for (auto k = static_cast<int>(box.z0); k < box.z1; ++k) {
    for (auto j = static_cast<int>(box.y0); j < box.y1; ++j) {
      const auto in_row = [&](int i, bool is_inside) { return update(i, j, k, is_inside); };
      if constexpr (Count == 0) {
        along_row(first, end, in_row);
      } else {
        add_along_row<Count>(first, end, in_row, add);
      }
    }
  }
}

#endif

/// Stores the body's value in every cell of a box.
template <int D, class Body>
void march(const char* name, const BoxOf<D>& box, const Body& body) {
  if (box.empty()) return;
#ifdef MINIAPP_GPU
  March<D, Body, 0>{{box, Body::gpu_shape.width}, body, nullptr}.launch(name);
#else
  const Bands bands(to_3d(box));
  for_each_index(name, bands.count(), [&](Index band) {
    // Single precision may hold values that are far too small to matter, and slow to work with.
    std::optional<FlushSubnormals> flush;
    if (std::is_same_v<typename Body::Value, float>) flush.emplace();
    march_through<0>(bands[band], body, nullptr);
  });
#endif
}

/// Marches through the owned cells, and adds up the `terms` of the body's values as
/// `GlobalSums::add_cells` does.
template <int D>
class MarchingSums {
public:
  MarchingSums(const DecompositionOf<D>& mesh, int most_sums)
      : mesh_(mesh), sums_(mesh, most_sums) {}

  template <std::size_t Count, class Body, class Consume, class Rider>
  void add(const char* name, const Body& body, const Consume& consume, const Rider& rider) {
    const typename halo::GlobalSumsOf<D>::template AsTerms<Count, Consume> conclude{consume};
#ifdef MINIAPP_GPU
    if (mesh_.options.reproducible) {
      using Totals = detail::Totals<ReproducibleSum, Count>;
      auto* totals = room_for<ReproducibleSum>(Count);
      detail::sum_own_cells<ReproducibleSum, Count>(
          name, mesh_, CellByCell<Body>{body},
          Kokkos::View<Totals, MemorySpace, Kokkos::MemoryUnmanaged>(
              reinterpret_cast<Totals*>(totals)));
      return sums_.add(halo::Partials<ReproducibleSum>{totals, 1, int{Count}}, conclude, rider);
    }
    halo::Partials<double> partials{nullptr, 0, int{Count}};
    if (!mesh_.local().empty()) {
      const Columns<D> columns(mesh_.local(), Body::gpu_shape.width);
      auto* of_teams = room_for<double>(Count * columns.count);
      March<D, Body, Count>{columns, body, of_teams}.launch(name);
      partials = {of_teams, columns.count, int{Count}};
    }
    sums_.add(partials, conclude, rider);
#else
    const Bands bands(to_3d(mesh_.local()));
    const auto sets = static_cast<int>(bands.count());
    const bool is_reproducible = mesh_.options.reproducible;
    std::vector<ReproducibleSum> reproducible(is_reproducible ? Count * sets : 0);
    std::vector<double> plain(Count * sets);
    for_each_index(name, sets, [&](Index band) {
      std::array<ColumnSum, Count> totals;
      march_through<Count>(bands[band], body, [&](std::size_t sum, const double* terms, int count) {
        is_reproducible ? reproducible[Count * band + sum].add(terms, count)
                        : totals[sum].add(terms, count);
      });
      std::ranges::transform(totals, &plain[Count * band], &ColumnSum::total);
    });
    if (is_reproducible) {
      sums_.add(halo::Partials<ReproducibleSum>{reproducible.data(), sets, Count}, conclude, rider);
    } else {
      sums_.add(halo::Partials<double>{plain.data(), sets, Count}, conclude, rider);
    }
#endif
  }

private:
  template <class Sum>
  Sum* room_for(std::size_t count) {
    const std::size_t doubles = ceil_divide<Index>(count * sizeof(Sum), sizeof(double));
    if (partials_.size() < doubles)
      partials_ = Kokkos::View<double*, MemorySpace>("partial sums", doubles);
    return reinterpret_cast<Sum*>(partials_.data());
  }

  DecompositionOf<D> mesh_;
  halo::GlobalSumsOf<D> sums_;
  Kokkos::View<double*, MemorySpace> partials_;
};

}  // namespace miniapp::solve
