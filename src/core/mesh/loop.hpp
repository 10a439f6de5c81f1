#pragma once

// Named parallel loops. They return before the device has finished. The body is a KOKKOS_LAMBDA,
// and no call of it may read what another call writes.

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp {

using IndexRange = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Index>, LoopBounds>;

/// Calls body(k) for k = 0 … count − 1.
template <class Body>
void for_each_index(const char* name, Index count, const Body& body,
                    const ExecutionSpace& stream = run_stream()) {
  if (count > 0) Kokkos::parallel_for(name, without_waiting(IndexRange(stream, 0, count)), body);
}

namespace detail {

/// A body may take (i, j, k) in 2-D too, so that one kernel can serve both dimensions.
template <int D, class Body>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) call_at(const Body& body, int i, int j,
                                                   [[maybe_unused]] int k) {
  if constexpr (D == 2 && std::is_invocable_v<const Body&, int, int>) {
    return body(i, j);
  } else {
    return body(i, j, k);
  }
}

/// The rows of a box, numbered through all of its planes.
template <int D>
struct Rows {
  explicit Rows(const Box3& box)
      : y0(static_cast<int>(box.y0)),
        z0(static_cast<int>(box.z0)),
        height(static_cast<std::uint32_t>(box.height())) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int j(std::uint32_t row) const {
    return y0 + static_cast<int>(D == 3 ? row % height : row);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int k(std::uint32_t row) const {
    return D == 3 ? z0 + static_cast<int>(row / height) : 0;
  }

  int y0;
  int z0;
  std::uint32_t height;
};

/// One GPU thread a cell, with every row starting a new warp.
template <int D, class Body>
struct CellThreads {
  KOKKOS_FUNCTION void operator()(Index thread) const {
    const auto number = static_cast<std::uint32_t>(thread);
    const auto column = static_cast<int>(number % threads_in_row);
    const std::uint32_t row = first_row + number / threads_in_row;
    if (column < width) call_at<D>(body, x0 + column, rows.j(row), rows.k(row));
  }

  Body body;
  Rows<D> rows;
  int x0;
  int width;
  std::uint32_t first_row;
  std::uint32_t threads_in_row;
};

}  // namespace detail

/// Calls body(i, j) or body(i, j, k) for every cell of a box in local indices: x across threads on
/// a GPU, and in a vectorised inner loop on a CPU.
template <class Body, int D = 2>
void for_each_cell(const char* name, const BoxOf<D>& box, const Body& body) {
  if (box.empty()) return;
  const auto x0 = static_cast<int>(box.x0);
  const detail::Rows<D> rows(to_3d(box));
  const Index row_count = box.height() * box.depth();
#ifdef MINIAPP_GPU
  // Launches stay small enough for 32-bit division, which is far cheaper on a GPU.
  const auto threads_in_row = round_up<Index>(box.width(), Warp::lanes);
  const Index rows_in_launch = std::max<Index>((Index{1} << 31) / threads_in_row, 1);
  for (Index first = 0; first < row_count; first += rows_in_launch) {
    for_each_index(name, std::min(rows_in_launch, row_count - first) * threads_in_row,
                   detail::CellThreads<D, Body>{body, rows, x0, static_cast<int>(box.width()),
                                                static_cast<std::uint32_t>(first),
                                                static_cast<std::uint32_t>(threads_in_row)});
  }
#else
  const auto x1 = static_cast<int>(box.x1);
  for_each_index(name, row_count, [&](Index row) {
    const int j = rows.j(static_cast<std::uint32_t>(row));
    const int k = rows.k(static_cast<std::uint32_t>(row));
#pragma omp simd
    for (int i = x0; i < x1; ++i) detail::call_at<D>(body, i, j, k);
  });
#endif
}

}  // namespace miniapp
