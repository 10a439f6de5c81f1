#pragma once

// Named parallel loops. They return before the device has finished. The body is a KOKKOS_LAMBDA,
// and no call of it may read what another call writes.

#include <algorithm>
#include <cstdint>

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

/// One GPU thread a cell, with every row starting a new warp.
template <class Body>
struct CellThreads {
  KOKKOS_FUNCTION void operator()(Index thread) const {
    const auto number = static_cast<std::uint32_t>(thread);
    const auto column = static_cast<int>(number % threads_in_row);
    if (column < width) body(x0 + column, y0 + static_cast<int>(number / threads_in_row));
  }

  Body body;
  int x0;
  int y0;
  int width;
  std::uint32_t threads_in_row;
};

}  // namespace detail

/// Calls body(i, j) for every cell of a box in local indices: x across threads on a GPU, and
/// in a vectorised inner loop on a CPU.
template <class Body>
void for_each_cell(const char* name, const Box& box, const Body& body) {
  if (box.empty()) return;
  const auto x0 = static_cast<int>(box.x0);
#ifdef MINIAPP_GPU
  // Launches stay small enough for 32-bit division, which is far cheaper on a GPU.
  const auto threads_in_row = round_up<Index>(box.width(), Warp::lanes);
  const Index rows_in_launch = std::max<Index>((Index{1} << 31) / threads_in_row, 1);
  for (Index y0 = box.y0; y0 < box.y1; y0 += rows_in_launch) {
    for_each_index(
        name, std::min(rows_in_launch, box.y1 - y0) * threads_in_row,
        detail::CellThreads<Body>{body, x0, static_cast<int>(y0), static_cast<int>(box.width()),
                                  static_cast<std::uint32_t>(threads_in_row)});
  }
#else
  const auto x1 = static_cast<int>(box.x1);
  for_each_index(name, box.height(), [&](Index row) {
    const auto j = static_cast<int>(box.y0 + row);
#pragma omp simd
    for (int i = x0; i < x1; ++i) body(i, j);
  });
#endif
}

}  // namespace miniapp
