#pragma once

// Parts of a 2-D or 3-D array in host memory, and their ways to and from fields and the root.

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp {

/// The values of a box of cells, row by row. Indices are global, and in 2-D z is ignored.
template <class T, int D = 2>
struct HostArray {
  BoxOf<D> box;
  std::vector<T> values;

  static HostArray zeros(const BoxOf<D>& box) { return {box, std::vector<T>(box.cells())}; }

  T& operator()(Index x, Index y, Index z) { return values[place_of(x, y, z)]; }
  const T& operator()(Index x, Index y, Index z) const { return values[place_of(x, y, z)]; }
  T& operator()(Index x, Index y) requires(D == 2) { return values[place_of(x, y, 0)]; }
  const T& operator()(Index x, Index y) const requires(D == 2) { return values[place_of(x, y, 0)]; }
  [[nodiscard]] Slab slab() {
    return Slab::of(to_3d(box), values.data(), box.width(), box.width() * box.height());
  }

  [[nodiscard]] Index place_of(Index x, Index y, [[maybe_unused]] Index z) const {
    Index row = y - box.y0;
    if constexpr (D == 3) row += (z - box.z0) * box.height();
    return row * box.width() + x - box.x0;
  }
};

/// Cuts a box into bands of whole rows, or in 3-D of whole planes, so that a large field passes
/// through the host in pieces.
template <int D = 2>
std::vector<BoxOf<D>> bands_of(const BoxOf<D>& box, Index cells_in_band = Index{1} << 18) {
  std::vector<BoxOf<D>> bands;
  if (box.empty()) return bands;
  constexpr int axis = D - 1;
  const Index layers = ceil_divide(cells_in_band, box.with(axis, 0, 1).cells());
  for (Index first = box.low(axis); first < box.high(axis); first += layers) {
    bands.push_back(box.with(axis, first, std::min(first + layers, box.high(axis))));
  }
  return bands;
}

namespace detail {

template <class T>
T* row_of(const Slab& slab, Index y, Index z) {
  if (slab.type != Slab::of<T>(Box{}, nullptr, 0).type) {
    throw std::invalid_argument("a host array and a slab must have the same type of value");
  }
  return static_cast<T*>(slab.address_of(slab.box.x0, y, z));
}

}  // namespace detail

/// Waits for the device, and copies the slab's cells. With D = 2 it must be a single plane.
template <class T, int D = 2>
HostArray<T, D> copy_to_host(const Slab& from) {
  if (from.box.empty()) return {};
  if (D == 2 && from.cells().depth() > 1) {
    throw std::invalid_argument("a slab of several planes needs copy_to_host<T, 3>");
  }
  device::fence();
  io::HostCopy copy(from);
  const Slab on_host = copy.slab();
  HostArray<T, D> array{from_3d<D>(from.cells()), {}};
  array.values.reserve(array.box.cells());
  for_each_row(from.cells(), [&](Index y, Index z) {
    const T* row = detail::row_of<T>(on_host, y, z);
    array.values.insert(array.values.end(), row, row + from.box.width());
  });
  return array;
}

/// Waits for the device, and sets the cells that the array and the slab have in common.
template <class T, int D = 2>
void copy_from_host(const HostArray<T, D>& from, const Slab& to) {
  const Slab part = to.clipped_to(to_3d(from.box));
  if (part.box.empty()) return;
  device::fence();
  io::HostCopy copy(part);
  const Slab on_host = copy.slab();
  for_each_row(part.cells(), [&](Index y, Index z) {
    std::copy_n(&from(part.box.x0, y, z), part.box.width(), detail::row_of<T>(on_host, y, z));
  });
  copy.store();
}

/// Joins all ranks' parts of a box on the root; the other ranks get an empty array. Cells that no
/// rank has are zero, and those outside the box are dropped. It is collective.
template <class T, int D = 2>
HostArray<T, D> gather(const Communicator& comm, HostArray<T, D> mine, const BoxOf<D>& whole) {
  if (comm.size() == 1 && mine.box == whole) return mine;
  const std::vector<BoxOf<D>> boxes = comm.gather(std::vector{mine.box});
  const std::vector<T> by_rank = comm.gather(mine.values);
  if (!comm.is_root()) return {};
  auto joined = HostArray<T, D>::zeros(whole);
  const T* first = by_rank.data();
  for (const BoxOf<D>& box : boxes) {
    const HostArray<T, D> theirs{box, {}};
    const BoxOf<D> part = box.clipped_to(whole);
    for_each_row(to_3d(part), [&](Index y, Index z) {
      std::copy_n(first + theirs.place_of(part.x0, y, z), part.width(), &joined(part.x0, y, z));
    });
    first += box.cells();
  }
  return joined;
}

}  // namespace miniapp
