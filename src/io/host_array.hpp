#pragma once

// Parts of a 2-D array in host memory, and their ways to and from fields and the root.

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp {

/// The values of a box of cells, row by row. Indices are global.
template <class T>
struct HostArray {
  Box box;
  std::vector<T> values;

  static HostArray zeros(const Box& box) { return {box, std::vector<T>(box.cells())}; }

  T& operator()(Index x, Index y) { return values[(y - box.y0) * box.width() + x - box.x0]; }
  const T& operator()(Index x, Index y) const {
    return values[(y - box.y0) * box.width() + x - box.x0];
  }
  [[nodiscard]] Slab slab() { return Slab::of(box, values.data(), box.width()); }
};

/// Cuts a box into bands of whole rows, so that a large field passes through the host in pieces.
inline std::vector<Box> bands_of(const Box& box, Index cells_in_band = Index{1} << 18) {
  std::vector<Box> bands;
  if (box.empty()) return bands;
  const Index rows = ceil_divide(cells_in_band, box.width());
  for (Index y = box.y0; y < box.y1; y += rows) {
    bands.push_back({box.x0, box.x1, y, std::min(y + rows, box.y1)});
  }
  return bands;
}

namespace detail {

template <class T>
T* row_of(const Slab& slab, Index y) {
  if (slab.type != Slab::of<T>({}, nullptr, 0).type) {
    throw std::invalid_argument("a host array and a slab must have the same type of value");
  }
  return static_cast<T*>(slab.first) + (y - slab.box.y0) * slab.pitch;
}

}  // namespace detail

/// Waits for the device, and copies the slab's cells.
template <class T>
HostArray<T> copy_to_host(const Slab& from) {
  if (from.box.empty()) return {};
  device::fence();
  io::HostCopy copy(from);
  HostArray<T> array{from.box, {}};
  array.values.reserve(from.box.cells());
  for (Index y = from.box.y0; y < from.box.y1; ++y) {
    const T* row = detail::row_of<T>(copy.slab(), y);
    array.values.insert(array.values.end(), row, row + from.box.width());
  }
  return array;
}

/// Waits for the device, and sets the cells that the array and the slab have in common.
template <class T>
void copy_from_host(const HostArray<T>& from, const Slab& to) {
  Slab part = to;
  part.box = from.box.clipped_to(to.box);
  if (part.box.empty()) return;
  part.first = detail::row_of<T>(to, part.box.y0) + (part.box.x0 - to.box.x0);
  device::fence();
  io::HostCopy copy(part);
  for (Index y = part.box.y0; y < part.box.y1; ++y) {
    std::copy_n(&from(part.box.x0, y), part.box.width(), detail::row_of<T>(copy.slab(), y));
  }
  copy.store();
}

/// Joins all ranks' parts of a box on the root; the other ranks get an empty array. Cells that no
/// rank has are zero, and those outside the box are dropped. It is collective.
template <class T>
HostArray<T> gather(const Communicator& comm, HostArray<T> mine, const Box& whole) {
  if (comm.size() == 1 && mine.box == whole) return mine;
  const std::vector<Box> boxes = comm.gather(std::vector{mine.box});
  const std::vector<T> by_rank = comm.gather(mine.values);
  if (!comm.is_root()) return {};
  auto joined = HostArray<T>::zeros(whole);
  const T* first = by_rank.data();
  for (const Box& box : boxes) {
    const Box part = box.clipped_to(whole);
    for (Index y = part.y0; y < part.y1 && !part.empty(); ++y) {
      std::copy_n(first + (y - box.y0) * box.width() + (part.x0 - box.x0), part.width(),
                  &joined(part.x0, y));
    }
    first += box.cells();
  }
  return joined;
}

}  // namespace miniapp
